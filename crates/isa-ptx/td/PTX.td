// NVIDIA's PTX: what exists, how it is spelled, and which processor and language version it needs.

include "Target.td"

include "Processors.td"
include "Registers.td"
include "Syntax.td"
include "Integer.td"
include "Float.td"
include "Memory.td"
include "Control.td"
include "Matrix.td"
include "LaterUses.td"
