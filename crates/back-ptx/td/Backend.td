// How IR becomes PTX. Where a processor lacks an instruction, a pattern with lesser needs builds it from others.

include "Selection.td"
include "PTX.td"
include "Intrinsics.td"
include "IntrinsicsNvvm.td"

include "Operands.td"
include "SelectInteger.td"
include "SelectConversion.td"
include "SelectFloat.td"
include "SelectMemory.td"
include "SelectControl.td"
include "SelectNvvm.td"
