// Integers and pointers of two registers.

multiclass Carried<Op op, Encoded scalarLow, Encoded scalarHigh, Encoded low, Encoded high> {
  defvar first = (low (LowWord $a), (LowWord $b));
  defm : Either<(op Wide:$a, $b),
      (Pair (scalarLow (LowWord $a), (LowWord $b)), (scalarHigh (HighWord $a), (HighWord $b))),
      (Pair first, (high (HighWord $a), (HighWord $b), (CarryOf first)))>;
}
foreach sum = [add, ptr_add] in defm : Carried<sum, s_add_u32, s_addc_u32, v_add_co_u32, v_add_co_ci_u32>;
defm : Carried<sub, s_sub_u32, s_subb_u32, v_sub_co_u32, v_sub_co_ci_u32>;
def UpToFour : ConstantLeaf<"up_to_four">;
foreach sum = [add, ptr_add] in {
  def : Pat<(sum Wide:$a, $b), (v_lshl_add_u64 $a, 0, $b)>;
  def : Pat<(sum Wide:$c, (shl $a, UpToFour:$n)), (v_lshl_add_u64 $a, $n, $c)>;
}

multiclass Halved<Op op, Encoded scalar, Encoded vector> {
  defm : Either<(op i64:$a, $b), (scalar $a, $b),
      (Pair (vector (LowWord $a), (LowWord $b)), (vector (HighWord $a), (HighWord $b)))>;
}
defm : Halved<and, s_and_b64, v_and_b32>;
defm : Halved<or, s_or_b64, v_or_b32>;
defm : Halved<xor, s_xor_b64, v_xor_b32>;

defm : Either<(shl i64:$a, $n), (s_lshl_b64 $a, $n), (v_lshlrev_b64 $n, $a)>;
defm : Either<(lshr i64:$a, $n), (s_lshr_b64 $a, $n), (v_lshrrev_b64 $n, $a)>;
defm : Either<(ashr i64:$a, $n), (s_ashr_i64 $a, $n), (v_ashrrev_i64 $n, $a)>;
def : Pat<(shl i64:$a, $n), (v_lshl_b64 $a, $n)>;
def : Pat<(lshr i64:$a, $n), (v_lshr_b64 $a, $n)>;
def : Pat<(ashr i64:$a, $n), (v_ashr_i64 $a, $n)>;

defvar CrossProducts = (v_add_co_u32 (v_mul_lo_u32 (HighWord $a), $b), (v_mul_lo_u32 $a, (HighWord $b)));
def : Pat<(mul i64:$a, $b), (Pair (v_mul_lo_u32 $a, $b), (v_add_co_u32 (v_mul_hi_u32 $a, $b), CrossProducts))>;
defvar LowProduct = (v_mad_u64_u32 (LowWord $a), (LowWord $b), 0);
defm : Either<(mul i64:$a, $b),
    (Pair (s_mul_i32 $a, $b),
          (s_add_i32 (s_add_i32 (s_mul_hi_u32 $a, $b), (s_mul_i32 (HighWord $a), $b)), (s_mul_i32 $a, (HighWord $b)))),
    (Pair LowProduct,
          (v_add3_u32 (HighWord LowProduct), (v_mul_lo_u32 (HighWord $a), $b), (v_mul_lo_u32 $a, (HighWord $b))))>;

defm : Either<(popcount i64:$a), (s_bcnt1_i32_b64 $a), (v_bcnt_u32_b32 (HighWord $a), (v_bcnt_u32_b32 $a, 0))>;
defm : Either<(bit_reverse i64:$a), (s_brev_b64 $a), (Pair (v_bfrev_b32 (HighWord $a)), (v_bfrev_b32 $a))>;
defm : Either<(i64 (sext Narrow:$a)),
    (Pair (AsSigned $a), (s_ashr_i32 (AsSigned $a), 31)), (Pair (AsSigned $a), (v_ashrrev_i32 31, (AsSigned $a)))>;
def : Pat<(i64 (zext Narrow:$a)), (Pair (AsUnsigned $a), 0)>;
def : Pat<(high_half i64:$a), (HighWord $a)>;
def : Pat<(pack i32:$low, $high), (Pair $low, $high)>;

// Most 64-bit values are offsets that are known to be small.
def SmallScalar : PatLeaf<"small_scalar">;
multiclass SmallResult<dag source, dag scalar, dag vector> {
  let Priority = 15 in def : Pat<(SmallScalar source), (Pair scalar, 0)>;
  let Priority = 6 in def : Pat<(FitsU32 source), (Pair vector, 0)>;
}
defm : SmallResult<(add i64:$a, $b), (s_add_i32 $a, $b), (v_add_nc_u32 $a, $b)>;
defm : SmallResult<(mul i64:$a, $b), (s_mul_i32 $a, $b), (v_mul_lo_u32 $a, $b)>;
defm : SmallResult<(and i64:$a, $b), (s_and_b32 $a, $b), (v_and_b32 $a, $b)>;
def WordCount : ConstantLeaf<"word_count">;
defm : SmallResult<(shl i64:$a, WordCount:$n), (s_lshl_b32 $a, $n), (v_lshlrev_b32 $n, $a)>;

// A product of 32-bit factors, and a sum with one.
def UnsignedFactor : PatLeaf<"unsigned_factor">;
def SignedFactor : PatLeaf<"signed_factor">;
multiclass Products<PatLeaf factor, Encoded scalarHigh, Encoded high, Encoded mad, int priority> {
  let Priority = !add(priority, 11) in
  def : Pat<(InScalar (i64 (mul factor:$a, factor:$b))), (Pair (s_mul_i32 $a, $b), (scalarHigh $a, $b))>;
  let Priority = priority in {
    def : Pat<(i64 (mul factor:$a, factor:$b)), (mad $a, $b, 0)>;
    def : Pat<(i64 (mul factor:$a, factor:$b)), (Pair (v_mul_lo_u32 $a, $b), (high $a, $b))>;
  }
  // An offset is often shared between arrays, and adding it to one takes two instructions where this takes one.
  defvar product = Repeated<(Transparent (mul $a, $b))>;
  defvar shifted = Repeated<(Transparent (shl $a, $b))>;
  let Priority = !add(priority, 2) in {
    def : Pat<(ptr_add Wide:$c, (product factor:$a, factor:$b)), (mad $a, $b, $c)>;
    def : Pat<(ptr_add Wide:$c, (shifted factor:$a, ShiftFactor:$b)), (mad $a, $b, $c)>;
    def : Pat<(add i64:$c, (mul factor:$a, factor:$b)), (mad $a, $b, $c)>;
  }
}
defm : Products<UnsignedFactor, s_mul_hi_u32, v_mul_hi_u32, v_mad_u64_u32, 1>;
defm : Products<SignedFactor, s_mul_hi_i32, v_mul_hi_i32, v_mad_i64_i32, 0>;
