// All of the IR's description.

include "Builtins.td"
include "BuiltinsNvvm.td"
include "Intrinsics.td"
include "IntrinsicsAmd.td"
include "IntrinsicsGraphics.td"
include "IntrinsicsNvvm.td"
