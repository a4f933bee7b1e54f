// The VLIW instruction sets of the Radeon HD 2000 to HD 6000.

include "Target.td"
include "Encoding.td"

include "Processors.td"
include "Words.td"
include "Instructions.td"
include "Arithmetic.td"
include "Control.td"
include "Memory.td"
