// Instruction selection for AMD IL, from the word form of `warpsmith-codegen`. An i1 is a word of all ones or all
// zeros. The driver does the rest of the work of a compiler, so patterns join only what it might not.

include "AMDIL.td"
include "Selection.td"

def : Pat<(bitcast $a), (Same $a)>;

//===--- Integers -------------------------------------------------------------------------------------------------===//

class Direct<Op operation, Encoded instruction> : Pat<(operation $a, $b), (instruction $a, $b)>;
def : Direct<add, Iadd>;
def : Direct<mul, Imul>;
def : Direct<smulhi, ImulHigh>;
def : Direct<umulhi, UmulHigh>;
def : Direct<and, Iand>;
def : Direct<or, Ior>;
def : Direct<xor, Ixor>;
def : Direct<shl, Ishl>;
def : Direct<lshr, Ushr>;
def : Direct<ashr, Ishr>;
def : Direct<smin, Imin>;
def : Direct<smax, Imax>;
def : Direct<umin, Umin>;
def : Direct<umax, Umax>;
def : Pat<(sub $a, $b), (Iadd $a, (Inegate $b))>;
def : Pat<(add (mul $a, $b), $c), (Imad $a, $b, $c)>;
def : Pat<(abs $a), (Imax $a, (Inegate $a))>;
def : Pat<(popcount $a), (Icbits $a)>;
def : Pat<(bit_reverse $a), (UbitReverse $a)>;
def : Pat<(leading_zeros $a), (Umin (Ffb $a), 32)>;
def : Pat<(funnel_shr $low, $high, $count), (Bitalign $high, $low, $count)>;
def : Pat<(funnel_shl $low, $high, $count), (Bitalign (Ushr $high, 1), (Bitalign $high, $low, 1), (Inot $count))>;

def : Pat<(sext $truth), (Same $truth)>;
def : Pat<(zext $truth), (Iand $truth, 1)>;
def : Pat<(select $truth, $a, $b), (CmovLogical $truth, $a, $b)>;

// A test of two values, and the condition that it is with those exchanged.
multiclass Ordering<ModeValue holds, ModeValue mirrored, Encoded instruction> {
  def : Pat<(With<[holds]> (icmp $a, $b)), (instruction $a, $b)>;
  if !ne(holds, mirrored) then def : Pat<(With<[mirrored]> (icmp $a, $b)), (instruction $b, $a)>;
}
defm : Ordering<EQ, EQ, Ieq>;
defm : Ordering<NE, NE, Ine>;
defm : Ordering<SLT, SGT, Ilt>;
defm : Ordering<SGE, SLE, Ige>;
defm : Ordering<ULT, UGT, Ult>;
defm : Ordering<UGE, ULE, Uge>;

//===--- Floats ---------------------------------------------------------------------------------------------------===//

// A source, with its negation and magnitude as modifiers.
def Src : PatLeaf<"modified">;
def ToNearest : With<[NEAREST]>;

def : Pat<(fneg $a), (Ixor $a, 0x80000000)>;
def : Pat<(fabs $a), (Iand $a, 0x7fffffff)>;
def : Pat<(ToNearest (fadd Src:$a, Src:$b)), (Add $a, $b)>;
def : Pat<(ToNearest (fsub Src:$a, Src:$b)), (Sub $a, $b)>;
def : Pat<(ToNearest (fmul Src:$a, Src:$b)), (Mul $a, $b)>;
def : Pat<(ToNearest (fma Src:$a, Src:$b, Src:$c)), (Fma $a, $b, $c)>;
// Whether it rounds its product depends on the GPU.
def Fusable : With<[NEAREST, CONTRACT]>;
def : Pat<(Fusable (fadd (Fusable (fmul Src:$a, Src:$b)), Src:$c)), (Mad $a, $b, $c)>;
def : Pat<(fmin Src:$a, Src:$b), (Min $a, $b)>;
def : Pat<(fmax Src:$a, Src:$b), (Max $a, $b)>;
def : Pat<(saturate Src:$a), (Min (Max $a, 0), 0x3f800000)>;

def : Pat<(ToNearest (rcp Src:$a)), (RcpVec $a)>;
def : Pat<(ToNearest (sqrt Src:$a)), (SqrtVec $a)>;
class Approximate<Op operation, Encoded instruction> : Pat<(operation Src:$a), (instruction $a)>;
def : Approximate<rsqrt, RsqVec>;
def : Approximate<exp2, ExpVec>;
def : Approximate<log2, LogVec>;
def : Approximate<sin, SinVec>;
def : Approximate<cos, CosVec>;

// Conversions to integers round toward zero.
multiclass Rounds<ModeValue mode, Encoded rounder> {
  defvar whole = !if(!eq(mode, TOWARD_ZERO), (Same $a), (rounder $a));
  def : Pat<(With<[mode]> (fround Src:$a)), (rounder $a)>;
  def : Pat<(With<[mode]> (ftos Src:$a)), (Ftoi whole)>;
  def : Pat<(With<[mode]> (ftou Src:$a)), (Ftou whole)>;
}
defm : Rounds<NEAREST, RoundNearest>;
defm : Rounds<TOWARD_ZERO, RoundZ>;
defm : Rounds<DOWN, RoundNeginf>;
defm : Rounds<UP, RoundPlusinf>;
def : Pat<(ToNearest (stof $a)), (Itof $a)>;
def : Pat<(ToNearest (utof $a)), (Utof $a)>;

class Compares<ModeValue condition, dag test> : Pat<(With<[condition]> (fcmp Src:$a, Src:$b)), test>;
multiclass ComparesBothWays<ModeValue holds, ModeValue fails, dag test> {
  def : Compares<holds, test>;
  def : Compares<fails, (Inot test)>;
}
def : Compares<FOEQ, (Eq $a, $b)>;
def : Compares<FUNE, (Ne $a, $b)>;
defm : ComparesBothWays<FOLT, FUGE, (Lt $a, $b)>;
defm : ComparesBothWays<FOGT, FULE, (Lt $b, $a)>;
defm : ComparesBothWays<FOGE, FULT, (Ge $a, $b)>;
defm : ComparesBothWays<FOLE, FUGT, (Ge $b, $a)>;
defm : ComparesBothWays<FONE, FUEQ, (Ior (Lt $a, $b), (Lt $b, $a))>;
defm : ComparesBothWays<ORDERED, UNORDERED, (Iand (Eq $a, $a), (Eq $b, $b))>;

//===--- Memory and control ---------------------------------------------------------------------------------------===//

def Address : PatLeaf<"address">;
foreach name = ["Read", "Write", "Update", "Order", "Barrier", "LaunchValue", "Trap", "Test", "NoCode"] in
  def !cast<string>(name) : Pseudo;
def : Pat<(load Address:$p), (Read $p)>;
def : Pat<(load_vector Address:$p), (Read $p)>;
def : Pat<(store Address:$p, $a), (Write $p, $a)>;
def : Pat<(store_vector Address:$p, $a, $b), (Write $p, $a, $b)>;
def : Pat<(store_vector Address:$p, $a, $b, $c, $d), (Write $p, $a, $b, $c, $d)>;
def : Pat<(atomic Address:$p, $a), (Update $p, $a)>;
def : Pat<(compare_swap Address:$p, $expected, $new), (Update $p, $new, $expected)>;
def : Pat<(fence), (Order)>;
def : Pat<(warp_sync $members), (Order)>;
def : Pat<(barrier 0), (Barrier)>;

foreach axis = ["x", "y", "z"] in foreach name = ["thread", "block"] in
  def : Pat<(special !cast<SpecialRegister>(axis # "_" # name)), (LaunchValue)>;
def : Pat<(trap), (Trap)>;
def : Pat<(branch $truth), (Test $truth)>;
def : Pat<(sleep $nanoseconds), (NoCode)>;
foreach terminator = [jump, return, unreachable] in def : Pat<(terminator), (NoCode)>;
