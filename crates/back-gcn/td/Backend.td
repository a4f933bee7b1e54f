// Instruction selection for GCN, CDNA and RDNA. What has no pattern here is expanded in `src/legalize` first.

include "GCN.td"
include "Selection.td"
include "Intrinsics.td"
include "IntrinsicsAmd.td"
include "IntrinsicsGraphics.td"

include "Values.td"
include "SelectMask.td"
include "SelectInteger.td"
include "SelectWide.td"
include "SelectFloat.td"
include "SelectSystem.td"
include "SelectIntrinsics.td"
include "SelectShader.td"
