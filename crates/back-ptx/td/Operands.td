// Where values live, and the short ways to write an instruction.
//
// Register 0 of each class (%p0, %h0, %r0, %d0) is scratch: any instruction may use it within itself.

// The high byte of an i8's register is undefined.
def InPred : Storage<Pred, [i1]>;
def InB16 : Storage<B16, [i8, i16, f16, bf16]>;
def InB32 : Storage<B32, [i32, f32, f16x2, bf16x2, shared_ptr, local_ptr, param_ptr]>;
def InB64 : Storage<B64, [i64, f64, ptr, global_ptr, constant_ptr]>;

// An opcode and then its result, if it has one, and its operands.
class Plain<RegisterClass result, string opcode> : Instruction<opcode # " $*;", result>;
class Effect<string opcode> : Instruction<opcode # " $*;">;
// Any one statement, or several on separate lines.
class Text<RegisterClass result, string text> : Instruction<text # ";", result>;
class Statement<string text> : Instruction<text # ";">;
// Statements with names of their own. Their braces make a scope.
class Scoped<RegisterClass result, string text> : Instruction<"{" # text # "}", result>;

// The hook writes all of it.
class Custom<Hook hook> : Instruction<"", NoResult, hook>;

// `instruction` applied to `arguments`, for where either is a variable.
class Apply<Instruction instruction, list<dag> arguments> {
  dag Dag = !dag(instruction, arguments, ?);
}

// Instructions on 16-bit floats take no constants: this moves them into registers first.
def InRegisters : Hook;
class OnHalves<RegisterClass result, string opcode> : Instruction<opcode # " $*;", result, InRegisters>;

def complement : PatFrag<(ops $a), [(xor $a, -1)]>;
let IsFree = true in
def negated : PatFrag<(ops $a), [(i1 (xor $a, -1))]>;
