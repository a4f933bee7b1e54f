// Instruction selection for the R600 family, from the word form of `warpsmith-codegen`.
// An i1 is a word of all ones or all zeros.

include "R600.td"
include "Selection.td"
include "Intrinsics.td"
include "IntrinsicsGraphics.td"

include "SelectInteger.td"
include "SelectFloat.td"
include "SelectSystem.td"
