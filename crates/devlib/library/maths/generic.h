// The files that are read once for each precision.

#include "wide.h"
#include "representation.h"
#include "remainder.h"
#include "roots.h"
#include "exponential.h"
#include "logarithm.h"
#include "power.h"
#include "trigonometric.h"
#include "inverse_trigonometric.h"
#include "hyperbolic.h"
#include "error_function.h"
#include "gamma.h"
