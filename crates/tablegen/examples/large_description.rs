//! Prints a description of any number of instructions with 64-bit encodings, for measuring how cost grows.

/// Each `defm` of `Family` makes this many instructions.
const FAMILY_SIZE: usize = 20;

const TEMPLATES: &str = r#"
class Operand<int width> { int Width = width; }
def outs;
def ins;
foreach width = [8, 16, 32, 64, 128] in
  def reg # width : Operand<width>;

class Profile<Operand operand, int sources> {
  dag Ins = !dag(ins, !listsplat(operand, sources), !foreach(i, !range(sources), "src" # i));
  string Syntax = !interleave(!listconcat(["$dst"], !foreach(i, !range(sources), "$src" # i)), ", ");
}

class Instruction<string mnemonic, Operand operand, int sources> {
  dag Outs = (outs operand:$dst);
  dag Ins = Profile<operand, sources>.Ins;
  string Syntax = mnemonic # " " # Profile<operand, sources>.Syntax;
  int Latency = !cond(!le(operand.Width, 32) : 4, true : !div(operand.Width, 4));
  bit Commutes = false;
}

class Encoding<bits<24> opcode, bits<3> size, bits<2> form> {
  field bits<64> Inst;
  bits<8> dst;
  bits<9> src0;
  bits<9> src1;
  bits<9> src2;
  let Inst{63...35} = { opcode, size, form };
  let Inst{34...0} = { src2, src1, src0, dst };
}

multiclass Forms<string mnemonic, int opcode, int size, Operand operand> {
  foreach sources = 1...3 in
    def _ # sources : Instruction<mnemonic, operand, sources>, Encoding<opcode, size, sources>;
  let Commutes = true in
  def _swap : Instruction<mnemonic # ".swap", operand, 2>, Encoding<opcode, size, 0>;
}

multiclass Sizes<string mnemonic, int opcode, list<int> widths> {
  foreach width = widths in
    defm _B # width : Forms<mnemonic # ".b" # width, opcode, !logtwo(width), !cast<Operand>("reg" # width)>;
}

multiclass Family<int opcode> {
  defm _NARROW : Sizes<!tolower(NAME), opcode, [8, 16]>;
  defm _WIDE : Sizes<!tolower(NAME), opcode, [32, 64, 128]>;
}
"#;

fn main() -> Result<(), std::num::ParseIntError> {
    let instructions: usize = std::env::args().nth(1).map_or(Ok(50_000), |count| count.parse())?;
    println!("{TEMPLATES}");
    for opcode in 0..instructions.div_ceil(FAMILY_SIZE) {
        println!("defm OP{opcode} : Family<{opcode}>;");
    }
    Ok(())
}
