// The instructions of ALU clauses, but for those of LDS.

class Alu<int sources, Moved numbers, Domain reads, bit givesFloat, Unit vliw5, Unit vliw4 = VectorSlot>
    : Machine<!if(!eq(sources, 3), InTernary, InBinary), numbers.Numbers> {
  let Sources = sources;
  let Reads = reads;
  let IsFloatResult = givesFloat;
  let UnitOnR600 = vliw5;
  let UnitOnR700 = vliw5;
  let UnitOnVliw5 = vliw5;
  let UnitOnVliw4 = vliw4;
}
class FloatAlu<int sources, Moved numbers, Unit unit = AnySlot> : Alu<sources, numbers, AsFloat, true, unit>;
class IntAlu<int sources, Moved numbers, Unit unit = AnySlot> : Alu<sources, numbers, AsUnsigned, false, unit>;
class VectorInt<int sources, int number> : IntAlu<sources, New<number>, VectorSlot>;
class Transcendental<int old> : Alu<1, Moved<old, !add(old, !if(!ge(old, 0x6e), 0x1f, 0x20))>, AsFloat, true,
                                    TransSlot, ThreeSlots>;
class AcrossSlots<int sources, Moved numbers> : Alu<sources, numbers, AsFloat, true, Reduction, Reduction>;

//===--- Floats ---------------------------------------------------------------------------------------------------===//
// Without `Ieee`, zero times anything is zero. No multiply-add but `Fma` is fused.

def Add : FloatAlu<2, Kept<0x00>>;
def Mul : FloatAlu<2, Kept<0x01>>;
def MulIeee : FloatAlu<2, Kept<0x02>>;
def Max : FloatAlu<2, Kept<0x03>>;
def Min : FloatAlu<2, Kept<0x04>>;
def MaxDx10 : FloatAlu<2, Kept<0x05>>;
def MinDx10 : FloatAlu<2, Kept<0x06>>;
defvar Rounders = ["Fract", "Trunc", "Ceil", "Rndne", "Floor"];
foreach index = !range(Rounders) in def !cast<string>(Rounders[index]) : FloatAlu<1, Kept<!add(0x10, index)>>;
def Muladd : FloatAlu<3, Moved<0x10, 0x14>>;
def MuladdIeee : FloatAlu<3, Moved<0x14, 0x18>>;
let Needs = [FusedMultiplyAdd] in def Fma : FloatAlu<3, New<0x07>, VectorSlot>;
def MulLit : FloatAlu<3, Moved<0x0c, 0x1f>, TransSlot>;

def ExpIeee : Transcendental<0x61>;
def LogClamped : Transcendental<0x62>;
def LogIeee : Transcendental<0x63>;
def RecipClamped : Transcendental<0x64>;
def RecipFf : Transcendental<0x65>;
def RecipIeee : Transcendental<0x66>;
def RecipsqrtClamped : Transcendental<0x67>;
def RecipsqrtFf : Transcendental<0x68>;
def RecipsqrtIeee : Transcendental<0x69>;
def SqrtIeee : Transcendental<0x6a>;
def Sin : Transcendental<0x6e>;
def Cos : Transcendental<0x6f>;

def Dot4 : AcrossSlots<2, Moved<0x50, 0xbe>>;
def Dot4Ieee : AcrossSlots<2, Moved<0x51, 0xbf>>;
def Cube : AcrossSlots<2, Moved<0x52, 0xc0>>;
def Max4 : AcrossSlots<1, Moved<0x53, 0xc1>>;

//===--- Moves and conversions ------------------------------------------------------------------------------------===//

def Mov : IntAlu<1, Kept<0x19>>;
def AluNop : IntAlu<0, Kept<0x1a>>;
// Sets the index that relative operands add, until the end of the clause.
def MovaInt : IntAlu<1, Moved<0x18, 0xcc>, VectorSlot>;
def GroupBarrier : IntAlu<0, New<0x54>>;

def FltToInt : Alu<1, Moved<0x6b, 0x50>, AsFloat, false, TransSlot> { let UnitOnVliw5 = AnySlot; }
def FltToUint : Alu<1, Moved<0x79, 0x9a>, AsFloat, false, TransSlot>;
def FltToIntFloor : Alu<1, New<0xb1>, AsFloat, false, VectorSlot>;
def IntToFlt : Alu<1, Moved<0x6c, 0x9b>, AsSigned, true, TransSlot>;
def UintToFlt : Alu<1, Moved<0x6d, 0x9c>, AsUnsigned, true, TransSlot>;
def Flt32ToFlt16 : Alu<1, New<0xa2>, AsFloat, false, VectorSlot>;
def Flt16ToFlt32 : Alu<1, New<0xa3>, AsUnsigned, true, VectorSlot>;
foreach byte = 0...3 in def Ubyte#byte#Flt : Alu<1, New<!add(0xa4, byte)>, AsUnsigned, true, VectorSlot>;

//===--- Integers -------------------------------------------------------------------------------------------------===//

defvar Simple = ["AndInt", "OrInt", "XorInt", "NotInt", "AddInt", "SubInt", "MaxInt", "MinInt", "MaxUint", "MinUint"];
foreach index = !range(Simple) in
  def !cast<string>(Simple[index]) : IntAlu<!if(!eq(Simple[index], "NotInt"), 1, 2), Kept<!add(0x30, index)>>;

// The first generation shifts only in the transcendental slot.
defvar Shifts = ["AshrInt", "LshrInt", "LshlInt"];
foreach index = !range(Shifts) in
  def !cast<string>(Shifts[index])
      : IntAlu<2, Moved<!add(0x70, index), !add(0x15, index)>> { let UnitOnR600 = TransSlot; }

defvar Products = ["MulloInt", "MulhiInt", "MulloUint", "MulhiUint"];
foreach index = !range(Products) in
  def !cast<string>(Products[index])
      : Alu<2, Moved<!add(0x73, index), !add(0x8f, index)>, AsUnsigned, false, TransSlot, FourSlots>;
// 2^32 over its source.
def RecipUint : IntAlu<1, Moved<0x78, 0x94>, TransSlot> { let Numbers = [0x78, 0x78, 0x94, __]; }

def BfrevInt : IntAlu<1, New<0x51>>;
def AddcUint : IntAlu<2, New<0x52>>;
def SubbUint : IntAlu<2, New<0x53>>;
def BfmInt : VectorInt<2, 0xa0>;
def BcntInt : VectorInt<1, 0xaa>;
def FfbhUint : VectorInt<1, 0xab>;
def FfblInt : VectorInt<1, 0xac>;
def FfbhInt : VectorInt<1, 0xad>;
def MulhiUint24 : VectorInt<2, 0xb2>;
def MulUint24 : VectorInt<2, 0xb5>;
def BfeUint : VectorInt<3, 0x04>;
def BfeInt : VectorInt<3, 0x05>;
def BfiInt : VectorInt<3, 0x06>;
def BitAlignInt : VectorInt<3, 0x0c>;
def ByteAlignInt : VectorInt<3, 0x0d>;
def MuladdUint24 : VectorInt<3, 0x10>;
// The set bits of a mask's half that are below this lane. The low half's count adds that of the slot after it.
def Mbcnt32hiInt : VectorInt<1, 0xb3>;
def Mbcnt32loAccumPrevInt : VectorInt<1, 0xb7>;

class CaymanInt<int sources, int number> : VectorInt<sources, number> {
  let Numbers = [__, __, __, number];
  let Needs = [Vliw4];
}
def MulInt24 : CaymanInt<2, 0x5b>;
def MulhiInt24 : CaymanInt<2, 0x5c>;
def MuladdInt24 : CaymanInt<3, 0x08>;

//===--- Comparisons ----------------------------------------------------------------------------------------------===//

class Comparison<Use purpose, Relation relation, Domain reads, Moved numbers>
    : Alu<!if(!eq(purpose, Chooses), 3, 2), numbers, reads, !eq(purpose, GivesFloat), AnySlot> {
  let Purpose = purpose;
  let Condition = relation;
}
// One for each relation, numbered in a row.
multiclass Comparisons<Use purpose, Domain reads, string suffix, int old, int new = old,
                       list<Relation> relations = [Equal, Greater, AtLeast, Unequal]> {
  foreach index = !range(relations) in
    def NAME # relations[index].Suffix # suffix
        : Comparison<purpose, relations[index], reads, Moved<!add(old, index), !add(new, index)>>;
}
defvar Orders = [Greater, AtLeast];
defm Set : Comparisons<GivesFloat, AsFloat, "", 0x08>;
defm Set : Comparisons<GivesMask, AsFloat, "Dx10", 0x0c>;
defm Set : Comparisons<GivesMask, AsSigned, "Int", 0x3a>;
defm Set : Comparisons<GivesMask, AsUnsigned, "Uint", 0x3e, relations = Orders>;
defm PredSet : Comparisons<Predicates, AsFloat, "", 0x20>;
defm PredSet : Comparisons<Predicates, AsSigned, "Int", 0x42>;
defm PredSet : Comparisons<Predicates, AsUnsigned, "Uint", 0x1e, relations = Orders>;
defm Kill : Comparisons<Kills, AsFloat, "", 0x2c>;
defm Kill : Comparisons<Kills, AsSigned, "Int", 0x46>;
defm Kill : Comparisons<Kills, AsUnsigned, "Uint", 0x40, relations = Orders>;
defm Cnd : Comparisons<Chooses, AsFloat, "", 0x18, 0x19, [Equal] # Orders>;
defm Cnd : Comparisons<Chooses, AsSigned, "Int", 0x1c, relations = [Equal] # Orders>;
