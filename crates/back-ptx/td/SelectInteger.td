// Integers, predicates and pointer arithmetic.

//===--- The integer types: i8 is computed in 16 bits -------------------------------------------------------------===//

// These skip their instruction where the high byte is known to be right already.
def UnlessZeroExtended : Hook;
def UnlessSignExtended : Hook;
def ZeroExtendByte : Instruction<"and.b16 $0, $1, 255;", B16, UnlessZeroExtended>;
def SignExtendByte : Instruction<"cvt.s16.s8 $*;", B16, UnlessSignExtended>;

class Integer<ValueType type, RegisterClass registers> {
  ValueType Type = type;
  RegisterClass Registers = registers;
  int Size = type.Size;
  int Width = registers.Bits;
}
def Byte : Integer<i8, B16>;
def Short : Integer<i16, B16>;
def Int : Integer<i32, B32>;
def Long : Integer<i64, B64>;
defvar Integers = [Byte, Short, Int, Long];
defvar Wide = [Int, Long];

def Narrow : TypeSet<[i8, i16]>;

// A way to read an integer, and the operations that read it so.
class Signedness<string letter, Instruction byte, Op extend, Op quotient, Op remainder, Op least, Op most, Op high,
                 Op shift, Op toFloat, Op fromFloat> {
  string Letter = letter;
  Instruction ExtendByte = byte;
  Op Extend = extend;
  Op Quotient = quotient;
  Op Remainder = remainder;
  Op Least = least;
  Op Most = most;
  Op HighProduct = high;
  Op ShiftRight = shift;
  Op ToFloat = toFloat;
  Op FromFloat = fromFloat;
}
def AsSigned : Signedness<"s", SignExtendByte, sext, sdiv, srem, smin, smax, smulhi, ashr, stof, ftos>;
def AsUnsigned : Signedness<"u", ZeroExtendByte, zext, udiv, urem, umin, umax, umulhi, lshr, utof, ftou>;
defvar Signs = [AsSigned, AsUnsigned];

//===--- Arithmetic and logic -------------------------------------------------------------------------------------===//

// The low bits of these depend only on the operands' low bits.
multiclass Wrapping<Op op, string opcode> {
  def : Pat<(Narrow (op $a, $b)), (Plain<B16, opcode # "16"> $a, $b)>;
  foreach n = Wide in
    def : Pat<(n.Type (op $a, $b)), (Plain<n.Registers, opcode # n.Width> $a, $b)>;
}
defm : Wrapping<add, "add.s">;
defm : Wrapping<sub, "sub.s">;
defm : Wrapping<mul, "mul.lo.s">;
defm : Wrapping<and, "and.b">;
defm : Wrapping<or, "or.b">;
defm : Wrapping<xor, "xor.b">;
defm : Wrapping<shl, "shl.b">;

multiclass Ordered<Signedness s, Op op, string opcode> {
  defvar prefix = opcode # "." # s.Letter;
  def : Pat<(i8 (op $a, $b)), (Plain<B16, prefix # "16"> (s.ExtendByte $a), (s.ExtendByte $b))>;
  foreach n = [Short, Int, Long] in
    def : Pat<(n.Type (op $a, $b)), (Plain<n.Registers, prefix # n.Width> $a, $b)>;
}

foreach s = Signs in {
  defm : Ordered<s, s.Quotient, "div">;
  defm : Ordered<s, s.Remainder, "rem">;
  defm : Ordered<s, s.Least, "min">;
  defm : Ordered<s, s.Most, "max">;
  def : Pat<(i8 (s.ShiftRight $a, $n)), (Plain<B16, "shr." # s.Letter # "16"> (s.ExtendByte $a), $n)>;
  def : Pat<(i8 (s.HighProduct $a, $b)),
            (Plain<B16, "shr.u16"> (Plain<B16, "mul.lo.s16"> (s.ExtendByte $a), (s.ExtendByte $b)), 8)>;
  foreach n = [Short, Int, Long] in {
    def : Pat<(n.Type (s.ShiftRight $a, $n)), (Plain<n.Registers, "shr." # s.Letter # n.Width> $a, $n)>;
    def : Pat<(n.Type (s.HighProduct $a, $b)), (Plain<n.Registers, "mul.hi." # s.Letter # n.Width> $a, $b)>;
  }
}

def LowShort : Plain<B16, "cvt.u16.u32">;

foreach n = Wide in {
  def : Pat<(n.Type (sub 0, $a)), (Plain<n.Registers, "neg.s" # n.Width> $a)>;
  def : Pat<(n.Type (abs $a)), (Plain<n.Registers, "abs.s" # n.Width> $a)>;
  def : Pat<(n.Type (complement $a)), (Plain<n.Registers, "not.b" # n.Width> $a)>;
}
// ptxas negates 16 bits in 32 and can then forget to wrap, so that -(-32768) compares as positive.
def : Pat<(i16 (sub 0, $a)), (LowShort (Plain<B32, "neg.s32"> (Plain<B32, "cvt.s32.s16"> $a)))>;
foreach n = [Byte, Short] in
  def : Pat<(n.Type (abs $a)), (LowShort (Plain<B32, "abs.s32"> (Plain<B32, "cvt.s32.s" # n.Size> $a)))>;

//===--- Sums of products, and addresses --------------------------------------------------------------------------===//

def Pointer32 : TypeSet<[shared_ptr, local_ptr, param_ptr]>;
def Pointer64 : TypeSet<[ptr, global_ptr, constant_ptr]>;

def : Pat<(Pointer32 (ptr_add $p, $n)), (Plain<B32, "add.s32"> $p, $n)>;
def : Pat<(Pointer64 (ptr_add $p, $n)), (Plain<B64, "add.s64"> $p, $n)>;

// A constant shift, as the factor that it multiplies by.
def shift_factor : ConstantLeaf<"shift_factor">;
def product : PatFrag<(ops $a, $b), [(mul $a, $b), (shl $a, shift_factor:$b)]>;

def : Pat<(i32 (add (product $a, $b), $c)), (Plain<B32, "mad.lo.s32"> $a, $b, $c)>;
def : Pat<(Pointer32 (ptr_add $p, (product $a, $b))), (Plain<B32, "mad.lo.s32"> $a, $b, $p)>;
def : Pat<(Narrow (add (mul $a, $b), $c)), (Plain<B16, "mad.lo.s16"> $a, $b, $c)>;
def : Pat<(i64 (add (mul $a, $b), $c)), (Plain<B64, "mad.lo.s64"> $a, $b, $c)>;
def : Pat<(Pointer64 (ptr_add $p, (mul $a, $b))), (Plain<B64, "mad.lo.s64"> $a, $b, $p)>;

// The hardware multiplies 32 bits by 32 and adds 64 in one instruction. ptxas makes that of `mul.wide` and an `add`,
// but makes several of `mad.wide` or `mad.lo`. In a sum of two products, `priority` picks the one to fold.
multiclass WideProduct<PatFrag wide, string letter, int priority> {
  defvar multiply = Plain<B64, "mul.wide." # letter # "32">;
  def : Pat<(i64 (wide $a, $b)), (multiply $a, $b)>;
  let Priority = priority in
  def : Pat<(i64 (add (wide $a, $b), $c)), (Plain<B64, "add.s64"> (multiply $a, $b), $c)>;
  def : Pat<(Pointer64 (ptr_add $p, (wide $a, $b))), (Plain<B64, "add.s64"> $p, (multiply $a, $b))>;
}
foreach s = Signs in {
  defvar fits = ConstantLeaf<"constant_" # s.Letter # "32">;
  let IsFree = true in {
    def s.Letter # "_wide_product" : PatFrag<(ops $a, $b), [(mul (s.Extend i32:$a), (s.Extend i32:$b)),
                                                           (mul (s.Extend i32:$a), fits:$b),
                                                           (shl (s.Extend i32:$a), shift_factor:$b)]>;
  }
  defm : WideProduct<!cast<PatFrag>(s.Letter # "_wide_product"), s.Letter, !if(!eq(s, AsSigned), 1, 2)>;
}

// The builder extends a signed number with zeros once it knows that it is not negative.
def natural : PatLeaf<"natural", [i32]>;
let IsFree = true in
def mixed_wide_product : PatFrag<(ops $a, $b), [(mul (sext i32:$a), (zext natural:$b))]>;
defm : WideProduct<mixed_wide_product, "s", 3>;

//===--- Bits -----------------------------------------------------------------------------------------------------===//

foreach n = Wide in {
  def : Pat<(popcount n.Type:$a), (Plain<B32, "popc.b" # n.Width> $a)>;
  def : Pat<(leading_zeros n.Type:$a), (Plain<B32, "clz.b" # n.Width> $a)>;
  def : Pat<(n.Type (bit_reverse $a)), (Plain<n.Registers, "brev.b" # n.Width> $a)>;
}
foreach n = [Byte, Short] in {
  defvar widen = Plain<B32, "cvt.u32.u" # n.Size>;
  defvar spare = !sub(32, n.Size);
  def : Pat<(popcount n.Type:$a), (Plain<B32, "popc.b32"> (widen $a))>;
  def : Pat<(leading_zeros n.Type:$a), (Plain<B32, "sub.s32"> (Plain<B32, "clz.b32"> (widen $a)), spare)>;
  def : Pat<(n.Type (bit_reverse $a)), (LowShort (Plain<B32, "shr.u32"> (Plain<B32, "brev.b32"> (widen $a)), spare))>;
}

def small_constant : ConstantLeaf<"constant_u32">;
// A constant that is some low bits, as their number.
def mask_width : ConstantLeaf<"mask_width">;
def : Pat<(i32 (and (lshr $a, small_constant:$n), mask_width:$w)), (Plain<B32, "bfe.u32"> $a, $n, $w)>;

// ptxas makes two instructions of the majority function of hashes. 0xe8 is its truth table.
def : Pat<(i32 (majority $a, $b, $c)), (Plain<B32, "lop3.b32"> $a, $b, $c, 0xe8)>;

def : Pat<(byte_permute $a, $b, $c), (Plain<B32, "prmt.b32"> $a, $b, $c)>;

class Join<RegisterClass whole> : Text<whole, "mov.b" # whole.Bits # " $0, {$1, $2}">;
def LowOf32 : Text<B16, "mov.b32 {$0, %h0}, $1">;
def HighOf32 : Text<B16, "mov.b32 {%h0, $0}, $1">;
def LowOf64 : Plain<B32, "cvt.u32.u64">;
def HighOf64 : Text<B32, "mov.b64 {%r0, $0}, $1">;
def : Pat<(i32 (pack $low, $high)), (Join<B32> $low, $high)>;
def : Pat<(i64 (pack $low, $high)), (Join<B64> $low, $high)>;
def : Pat<(high_half i32:$a), (HighOf32 $a)>;
def : Pat<(high_half i64:$a), (HighOf64 $a)>;

def : Pat<(funnel_shl $low, $high, $n), (Plain<B32, "shf.l.wrap.b32"> $low, $high, $n)>;
def : Pat<(funnel_shr $low, $high, $n), (Plain<B32, "shf.r.wrap.b32"> $low, $high, $n)>;
def : Pat<(funnel_shl $low, $high, $n),
          (HighOf64 (Plain<B64, "shl.b64"> (Join<B64> $low, $high), (Plain<B32, "and.b32"> $n, 31)))>;
def : Pat<(funnel_shr $low, $high, $n),
          (LowOf64 (Plain<B64, "shr.u64"> (Join<B64> $low, $high), (Plain<B32, "and.b32"> $n, 31)))>;

multiclass DotProduct<list<ModeValue> modes, string first, string second, int priority> {
  defvar source = (With<modes> (dot4 $a, $b, $c));
  let Priority = priority in {
    def : Pat<source, (Plain<B32, "dp4a." # first # "." # second> $a, $b, $c)>;
    def : Pat<source, !foldl((Same $c), [0, 8, 16, 24], sum, at,
                             (Plain<B32, "mad.lo.s32"> (Plain<B32, "bfe." # first> $a, at, 8),
                                                       (Plain<B32, "bfe." # second> $b, at, 8), sum))>;
  }
}
defm : DotProduct<[FIRST_SIGNED, SECOND_SIGNED], "s32", "s32", 3>;
defm : DotProduct<[FIRST_SIGNED], "s32", "u32", 2>;
defm : DotProduct<[SECOND_SIGNED], "u32", "s32", 1>;
defm : DotProduct<[], "u32", "u32", 0>;

//===--- Predicates -----------------------------------------------------------------------------------------------===//

def PredNot : Plain<Pred, "not.pred">;
def PredAnd : Plain<Pred, "and.pred">;
def PredOr : Plain<Pred, "or.pred">;
def PredXor : Plain<Pred, "xor.pred">;

// As a signed number, true is -1.
foreach op = [and, mul, umin, smax] in
  def : Pat<(i1 (op $a, $b)), (PredAnd $a, $b)>;
foreach op = [or, umax, smin] in
  def : Pat<(i1 (op $a, $b)), (PredOr $a, $b)>;
foreach op = [xor, add, sub] in
  def : Pat<(i1 (op $a, $b)), (PredXor $a, $b)>;
foreach op = [sdiv, udiv, shl, lshr, ashr] in
  def : Pat<(i1 (op $a, $b)), (Same $a)>;
foreach op = [srem, urem, smulhi, umulhi] in
  def : Pat<(i1 (op $a, $b)), (Plain<Pred, "mov.pred"> 0)>;
foreach op = [abs, bit_reverse] in
  def : Pat<(i1 (op $a)), (Same $a)>;
def : Pat<(popcount i1:$a), (Plain<B32, "selp.b32"> 1, 0, $a)>;
def : Pat<(leading_zeros i1:$a), (Plain<B32, "selp.b32"> 0, 1, $a)>;
def : Pat<(i1 (complement $a)), (PredNot $a)>;

multiclass ComparePredicates<list<ModeValue> conditions, dag result> {
  foreach condition = conditions in
    def : Pat<(With<[condition]> (icmp i1:$a, $b)), result>;
}
defm : ComparePredicates<[NE], (PredXor $a, $b)>;
defm : ComparePredicates<[EQ], (PredNot (PredXor $a, $b))>;
defm : ComparePredicates<[ULT, SGT], (PredAnd (PredNot $a), $b)>;
defm : ComparePredicates<[UGT, SLT], (PredAnd $a, (PredNot $b))>;
defm : ComparePredicates<[ULE, SGE], (PredOr (PredNot $a), $b)>;
defm : ComparePredicates<[UGE, SLE], (PredOr $a, (PredNot $b))>;

//===--- Comparison and selection ---------------------------------------------------------------------------------===//

defvar SignedConditions = [SLT, SLE, SGT, SGE];
defvar UnsignedConditions = [ULT, ULE, UGT, UGE];
def IntRelation : Spelling<!foreach(c, SignedConditions # UnsignedConditions, Case<[c], !substr(c.Spelling, 1)>)
                           # [Case<[EQ], "eq">, Case<[NE], "ne">]>;
def IntSign : Spelling<!foreach(c, UnsignedConditions, Case<[c], "u">) # [Case<[], "s">]>;

// One instruction can also combine a comparison with a predicate. Of two comparisons, `priority` picks which.
multiclass Compare<dag comparison, string test, string type, int priority> {
  def : Pat<comparison, (Plain<Pred, "setp." # test # type> $a, $b)>;
  let Priority = priority in
  foreach op = [and, or] in
    def : Pat<(op comparison:$mode, $p), (Plain<Pred, "setp." # test # "." # !cast<string>(op) # type> $a, $b, $p)>;
}
defm : Compare<(icmp InB64:$a, $b), "${IntRelation}", ".${IntSign}64", 1>;
defm : Compare<(icmp InB32:$a, $b), "${IntRelation}", ".${IntSign}32", 2>;
defm : Compare<(icmp i16:$a, $b), "${IntRelation}", ".${IntSign}16", 3>;

def CompareShorts : Plain<Pred, "setp.${IntRelation}.${IntSign}16">;
def : Pat<(icmp i8:$a, $b), (CompareShorts (ZeroExtendByte $a), (ZeroExtendByte $b))>;
foreach condition = SignedConditions in
  def : Pat<(With<[condition]> (icmp i8:$a, $b)), (CompareShorts (SignExtendByte $a), (SignExtendByte $b))>;

foreach storage = [InB16, InB32, InB64] in {
  defvar selp = Plain<storage.Registers, "selp.b" # storage.Registers.Bits>;
  def : Pat<(storage (select $p, $a, $b)), (selp $a, $b, $p)>;
  def : Pat<(storage (select (negated $p), $a, $b)), (selp $b, $a, $p)>;
}
def : Pat<(i1 (select $p, $a, $b)), (PredXor (PredAnd $p, (PredXor $a, $b)), $b)>;
