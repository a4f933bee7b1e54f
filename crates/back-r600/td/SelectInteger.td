// Integers and truth values.

def FitsU24 : PatLeaf<"fits_u24">;
// For a mask of low bits, how many they are.
def LowBits : ConstantLeaf<"low_bits">;
// For a shift's count, the width less that.
def OtherBits : ConstantLeaf<"other_bits">;

def : Pat<(bitcast $a), (Same $a)>;

class Direct<Op operation, Encoded instruction> : Pat<(operation $a, $b), (instruction $a, $b)>;
def : Direct<add, AddInt>;
def : Direct<sub, SubInt>;
def : Direct<and, AndInt>;
def : Direct<or, OrInt>;
def : Direct<xor, XorInt>;
def : Direct<shl, LshlInt>;
def : Direct<lshr, LshrInt>;
def : Direct<ashr, AshrInt>;
def : Direct<smin, MinInt>;
def : Direct<smax, MaxInt>;
def : Direct<umin, MinUint>;
def : Direct<umax, MaxUint>;
def : Direct<mul, MulloInt>;
def : Direct<smulhi, MulhiInt>;
def : Direct<umulhi, MulhiUint>;
def : Pat<(abs $a), (MaxInt $a, (SubInt 0, $a))>;

// A product of 32 bits takes the one transcendental slot or, on Cayman, a whole bundle.
def : Pat<(mul FitsU24:$a, FitsU24:$b), (MulUint24 $a, $b)>;
def : Pat<(umulhi FitsU24:$a, FitsU24:$b), (MulhiUint24 $a, $b)>;
let Priority = 1 in def : Pat<(add (mul FitsU24:$a, FitsU24:$b), $c), (MuladdUint24 $a, $b, $c)>;

//===--- Bits -----------------------------------------------------------------------------------------------------===//

def : Pat<(popcount $a), (BcntInt $a)>;
def : Pat<(bit_reverse $a), (BfrevInt $a)>;
def : Pat<(leading_zeros $a), (MinUint (FfbhUint $a), 32)>;
def : Pat<(and (lshr $a, $offset), LowBits:$width), (BfeUint $a, $offset, $width)>;
foreach width = [8, 16] in
  def : Pat<(ashr (shl $a, !sub(32, width)), !sub(32, width)), (BfeInt $a, 0, width)>;
def : Pat<(or (and $a, 0x7fffffff), (and $b, -2147483648)), (BfiInt 0x7fffffff, $a, $b)>;

def : Pat<(funnel_shr $low, $high, $count), (BitAlignInt $high, $low, $count)>;
def : Pat<(funnel_shl $low, $high, OtherBits:$rest), (BitAlignInt $high, $low, $rest)>;
// Shifts take their count modulo 32, so the bits that cross go in two steps.
def : Pat<(funnel_shl $low, $high, $count),
          (OrInt (LshlInt $high, $count), (LshrInt (LshrInt $low, 1), (NotInt $count)))>;
def : Pat<(funnel_shr $low, $high, $count),
          (OrInt (LshrInt $low, $count), (LshlInt (LshlInt $high, 1), (NotInt $count)))>;

//===--- Truth ----------------------------------------------------------------------------------------------------===//

def : Pat<(sext $truth), (Same $truth)>;
def : Pat<(zext $truth), (AndInt $truth, 1)>;
def : Pat<(add $a, (zext $truth)), (SubInt $a, $truth)>;
def : Pat<(sub $a, (zext $truth)), (AddInt $a, $truth)>;

// The hardware compares only one way round.
multiclass Ordering<ModeValue greater, ModeValue less, Encoded instruction> {
  def : Pat<(With<[greater]> (icmp $a, $b)), (instruction $a, $b)>;
  def : Pat<(With<[less]> (icmp $a, $b)), (instruction $b, $a)>;
}
def : Pat<(With<[EQ]> (icmp $a, $b)), (SeteInt $a, $b)>;
def : Pat<(With<[NE]> (icmp $a, $b)), (SetneInt $a, $b)>;
defm : Ordering<SGT, SLT, SetgtInt>;
defm : Ordering<SGE, SLE, SetgeInt>;
defm : Ordering<UGT, ULT, SetgtUint>;
defm : Ordering<UGE, ULE, SetgeUint>;

def : Pat<(select $truth, $a, $b), (CndeInt $truth, $b, $a)>;
// A comparison with zero, and with the opposite condition.
multiclass ChoiceBySign<ModeValue holds, ModeValue fails, Encoded instruction> {
  def : Pat<(select (With<[holds]> (icmp $x, 0)), $a, $b), (instruction $x, $a, $b)>;
  def : Pat<(select (With<[fails]> (icmp $x, 0)), $a, $b), (instruction $x, $b, $a)>;
}
defm : ChoiceBySign<EQ, NE, CndeInt>;
defm : ChoiceBySign<SGT, SLE, CndgtInt>;
defm : ChoiceBySign<SGE, SLT, CndgeInt>;
