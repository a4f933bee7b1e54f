// Inheritance, late resolution and encodings.
deftype Byte = bits<8>;
defvar Base = 0x10;

class Named;
class Unit<int size, int align = size, string note = "none"> : Named {
  int Size = size;
  int Bits = !mul(Size, 8);
  int Align = align;
  string Note = note;
  Named Self = !cast<Named>(NAME);
  assert !le(Align, Size), "over-aligned";
}

class Encoded<Byte opcode> {
  field bits<12> Inst;
  bits<3> dst;
  bit negate;
  let Inst{11...4} = opcode;
  let Inst{3...0} = { negate, dst };
}

def Plain : Unit<4>;
let Size = 16 in
def Widened : Unit<4, note = "late">, Encoded<!add(Base, 3)> {
  let dst{0} = 1;
  field int Open = !add(Size, negate);
  dag Operands = (Plain:$unit dst:$d, $rest);
}

defset list<Unit> Small = {
  def Half : Unit<2>;
}

def Questions {
  list<Unit> Set = Small;
  list<Unit> Found = !instances<Unit>("^(Plain|Half)");
  list<bit> Answers = [!isa<Encoded>(Plain), !exists<Unit>("Half"), !exists<Unit>("Later"), !initialized(Plain.Note)];
}
