// AMD's intermediate language, version 2: a stream of 32-bit tokens that the driver compiles for its GPU.

include "Target.td"
include "Encoding.td"

def Version2 : Generation;
def : Enumeration<"Generation">;

include "Tokens.td"
include "Opcodes.td"
