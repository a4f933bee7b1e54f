// AMD's GCN, CDNA and RDNA instruction sets, as far as kernels and shaders use them.

include "Target.td"
include "Encoding.td"

include "Processors.td"
include "Operands.td"
include "Formats.td"
include "Spellings.td"
include "Scalar.td"
include "Vector.td"
include "Matrix.td"
include "Memory.td"
include "Graphics.td"
include "Hazards.td"
