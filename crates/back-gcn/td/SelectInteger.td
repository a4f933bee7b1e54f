// Integers of one register.

// The low bits of these do not depend on the high ones, so one instruction serves every width.
multiclass Wrapping<Op op, Encoded scalar, Encoded vector> {
  def : ScalarPat<(op Narrow:$a, $b), (scalar $a, $b)>;
  def : Pat<(op Narrow:$a, $b), (vector $a, $b)>;
}
defm : Wrapping<add, s_add_i32, v_add_nc_u32>;
defm : Wrapping<ptr_add, s_add_i32, v_add_nc_u32>;
defm : Wrapping<sub, s_sub_i32, v_sub_nc_u32>;
// Southern Islands has these only with a carry.
foreach sum = [add, ptr_add] in def : Pat<(sum Narrow:$a, $b), (v_add_co_u32 $a, $b)>;
def : Pat<(sub Narrow:$a, $b), (v_sub_co_u32 $a, $b)>;
def : Pat<(abs Narrow:$a), (v_max_i32 (AsSigned $a), (v_sub_co_u32 0, (AsSigned $a)))>;
defm : Wrapping<mul, s_mul_i32, v_mul_lo_u32>;
defm : Wrapping<and, s_and_b32, v_and_b32>;
defm : Wrapping<or, s_or_b32, v_or_b32>;
defm : Wrapping<xor, s_xor_b32, v_xor_b32>;

multiclass Extending<Op op, Pseudo extend, Encoded scalar, Encoded vector> {
  def : ScalarPat<(op Narrow:$a, $b), (scalar (extend $a), (extend $b))>;
  def : Pat<(op Narrow:$a, $b), (vector (extend $a), (extend $b))>;
}
defm : Extending<smin, AsSigned, s_min_i32, v_min_i32>;
defm : Extending<smax, AsSigned, s_max_i32, v_max_i32>;
defm : Extending<umin, AsUnsigned, s_min_u32, v_min_u32>;
defm : Extending<umax, AsUnsigned, s_max_u32, v_max_u32>;

multiclass Shifting<Op op, Pseudo extend, Encoded scalar, Encoded vector> {
  def : ScalarPat<(op Narrow:$a, $n), (scalar (extend $a), $n)>;
  def : Pat<(op Narrow:$a, $n), (vector $n, (extend $a))>;
}
defm : Shifting<shl, Reuse, s_lshl_b32, v_lshlrev_b32>;
defm : Shifting<lshr, AsUnsigned, s_lshr_b32, v_lshrrev_b32>;
defm : Shifting<ashr, AsSigned, s_ashr_i32, v_ashrrev_i32>;

multiclass Either<dag source, dag scalar, dag vector> {
  def : ScalarPat<source, scalar>;
  def : Pat<source, vector>;
}
defm : Either<(umulhi i32:$a, $b), (s_mul_hi_u32 $a, $b), (v_mul_hi_u32 $a, $b)>;
defm : Either<(smulhi i32:$a, $b), (s_mul_hi_i32 $a, $b), (v_mul_hi_i32 $a, $b)>;
defm : Either<(abs Narrow:$a), (s_abs_i32 (AsSigned $a)), (v_max_i32 (AsSigned $a), (v_sub_nc_u32 0, (AsSigned $a)))>;
defm : Either<(popcount Narrow:$a), (s_bcnt1_i32_b32 (AsUnsigned $a)), (v_bcnt_u32_b32 (AsUnsigned $a), 0)>;
defm : Either<(bit_reverse i32:$a), (s_brev_b32 $a), (v_bfrev_b32 $a)>;
// The count for zero is all ones.
defm : Either<(leading_zeros i32:$a), (s_min_u32 (s_clz_i32_u32 $a), 32), (v_min_u32 32, (v_clz_i32_u32 $a))>;
defm : Either<(high_half i32:$a), (s_lshr_b32 $a, 16), (v_lshrrev_b32 16, $a)>;
defm : Either<(pack i16:$a, $b), (s_pack_ll_b32_b16 $a, $b), (v_perm_b32 $b, $a, 0x05040100)>;
def : Pat<(pack i16:$a, $b), (v_or_b32 (AsUnsigned $a), (v_lshlrev_b32 16, $b))>;

def : Pat<(Narrow (trunc $a)), (LowWord $a)>;
def : Pat<(Narrow (zext Narrow:$a)), (AsUnsigned $a)>;
def : Pat<(Narrow (sext Narrow:$a)), (AsSigned $a)>;

def RightCount : ConstantLeaf<"right_count">;
def : Pat<(funnel_shr $low, $high, $n), (v_alignbit_b32 $high, $low, $n)>;
def : Pat<(funnel_shl $low, $high, RightCount:$n), (v_alignbit_b32 $high, $low, $n)>;
// One place to the right and then 31 - n, since a count of 32 would wrap.
def : Pat<(funnel_shl $low, $high, $n),
          (v_alignbit_b32 (v_lshrrev_b32 1, $high), (v_alignbit_b32 $high, $low, 1), (v_not_b32 $n))>;
def ByteSelectors : ConstantLeaf<"byte_selectors">;
def : Pat<(byte_permute $a, $b, ByteSelectors:$s), (v_perm_b32 $b, $a, $s)>;

// Operands of 24 bits multiply at four times the rate.
let Priority = 2 in def : Pat<(i32 (mul FitsU24:$a, FitsU24:$b)), (v_mul_u32_u24 $a, $b)>;
let Priority = 1 in def : Pat<(i32 (mul FitsI24:$a, FitsI24:$b)), (v_mul_i32_i24 $a, $b)>;

// Two operations in one instruction.
foreach sum = [add, ptr_add] in {
  let Priority = 5 in def : Pat<(sum Narrow:$c, (shl $a, $n)), (v_lshl_add_u32 $a, $n, $c)>;
  let Priority = 4 in def : Pat<(sum Narrow:$c, (mul FitsU24:$a, FitsU24:$b)), (v_mad_u32_u24 $a, $b, $c)>;
  let Priority = 3 in def : Pat<(sum Narrow:$c, (i32 (mul FitsI24:$a, FitsI24:$b))), (v_mad_i32_i24 $a, $b, $c)>;
  let Priority = 2 in def : Pat<(sum Narrow:$c, (add $a, $b)), (v_add3_u32 $a, $b, $c)>;
}
// An xor of masked values is better left to `v_bfi`.
def Unmasked : PatLeaf<"unmasked">;
let Priority = 1 in def : Pat<(add Narrow:$c, (xor Unmasked:$a, Unmasked:$b)), (v_xad_u32 $a, $b, $c)>;
def : Pat<(shl (Narrow (add $a, $b)), $n), (v_add_lshl_u32 $a, $b, $n)>;
let Priority = 3 in def : Pat<(or Narrow:$c, (shl $a, $n)), (v_lshl_or_b32 $a, $n, $c)>;
let Priority = 2 in def : Pat<(or Narrow:$c, (and $a, $b)), (v_and_or_b32 $a, $b, $c)>;
let Priority = 1 in def : Pat<(or Narrow:$c, (or $a, $b)), (v_or3_b32 $a, $b, $c)>;
def : Pat<(xor Narrow:$c, (xor $a, $b)), (v_xor3_b32 $a, $b, $c)>, Requires<[Gfx10]>;
let Priority = 1 in def : Pat<(and (i32 (lshr $a, $n)), LowBits:$width), (v_bfe_u32 $a, $n, $width)>;
def : Pat<(and Narrow:$a, (xor $b, -1)), (v_bfi_b32 $b, 0, $a)>;
let Priority = 4 in def : Pat<(Narrow (bit_select $mask, $a, $b)), (v_bfi_b32 $mask, $a, $b)>;
let Priority = 5 in def : Pat<(Narrow (majority $a, $b, $c)), (v_bfi_b32 (v_xor_b32 $b, $c), $a, $b)>;
multiclass Three<Op op, Encoded instruction> {
  def : Pat<(op i32:$c, (op $a, $b)), (instruction $a, $b, $c)>;
}
defm : Three<smin, v_min3_i32>;
defm : Three<smax, v_max3_i32>;
defm : Three<umin, v_min3_u32>;
defm : Three<umax, v_max3_u32>;

// On RDNA3 a source's `neg` bit says that its bytes are signed.
def SignedBytesDot : Pseudo;
def : Pat<(With<[FIRST_SIGNED, SECOND_SIGNED]> (dot4 $a, $b, $c)), (SignedBytesDot $a, $b, $c)>;
def : Pat<(dot4 $a, $b, $c), (v_dot4_u32_u8 $a, $b, $c)>;
