// The library's root. Its macros exist only at build time: programs see the expanded declarations.
//
// Each declaration is parsed alone, when a program first looks its name up, so order does not matter and every
// overload of a name costs a little in each compile that uses the name. A class's friends are cut out of it, and each
// is parsed when its own name is looked up.

// Compiled and optimised once a process, and then copied into callers. The name cannot be overloaded with another such.
#define ROUTINE [[ws::library]]
// A path that few inputs take. It stays a call, to keep kernels small.
#define SLOW_PATH [[ws::library]] __noinline__

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#define JOIN3(a, b, c) JOIN(JOIN(a, b), c)

#include "types.h"
#include "runtime.h"
#include "heap.h"
#include "integers.h"
#include "packed_integers.h"
#include "atomics.h"
#include "warp.h"
#include "clusters.h"
#include "memory.h"
#include "c_headers.h"

#include "maths/maths.h"

#include "half/half.h"
#include "fp8.h"
#include "complex.h"
#include "matrices.h"
#include "groups.h"

#include "vendor_names/libdevice.h"
#include "vendor_names/rocm.h"
#include "vendor_names/clang.h"
#include "hip/hip.h"
#include "opencl/opencl.h"
