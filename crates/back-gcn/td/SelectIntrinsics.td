// Intrinsics. One whose instruction a processor lacks is an error there.

// One instruction, whose sources are the intrinsic's arguments.
class Plain<Intrinsic intrinsic, Encoded instruction> : Pat<?, ?> {
  defvar names = ["a", "b", "c"][!range(intrinsic.Params)];
  let Source = !dag(intrinsic, ?, names);
  let Result = !dag(instruction, ?, names);
}
// One instruction, which `src/lower/intrinsics.rs` gives the arguments, since it has no operands here.
class Hooked<Intrinsic intrinsic, Encoded instruction> : Pat<(intrinsic variable_ops), (instruction)>;
class ByName<string intrinsic, string instruction>
    : Plain<!cast<Intrinsic>("amdgcn_" # intrinsic), !cast<Encoded>(instruction)>;
class HookedByName<string intrinsic, string instruction>
    : Hooked<!cast<Intrinsic>("amdgcn_" # intrinsic), !cast<Encoded>(instruction)>;

foreach name = ["dispatch", "queue", "implicitarg", "kernarg_segment"] in
  def : Pat<(!cast<Intrinsic>("amdgcn_" # name # "_ptr")), (LaunchValue)>;
defm : ByWave<(amdgcn_wavefrontsize), (Reuse 32), (Reuse 64)>;

//===--- Lanes ----------------------------------------------------------------------------------------------------===//

def : Plain<amdgcn_mbcnt_lo, v_mbcnt_lo_u32_b32>;
def : Plain<amdgcn_mbcnt_hi, v_mbcnt_hi_u32_b32>;
def : Plain<amdgcn_readfirstlane, v_readfirstlane_b32>;
def : Plain<amdgcn_readlane, v_readlane_b32>;
def : Plain<amdgcn_ds_bpermute, ds_bpermute_b32>;
def : Plain<amdgcn_ds_permute, ds_permute_b32>;
def : Pat<(amdgcn_ballot_w32 $c), (s_and_b32 $c, (ActiveLanes))>, Requires<[Gfx10]>;
defm : ByWave<(amdgcn_ballot_w64 $c), (Pair (s_and_b32 $c, (ActiveLanes)), 0), (s_and_b64 $c, (ActiveLanes))>;
// A wave of 32 has no other half.
def : Pat<(amdgcn_permlane64 $a), (Reuse $a)>, Requires<[Gfx11]>;
def : Hooked<amdgcn_writelane, v_writelane_b32>;
def : Hooked<amdgcn_ds_swizzle, ds_swizzle_b32>;
def : Hooked<amdgcn_permlane16, v_permlane16_b32>;
def : Hooked<amdgcn_permlanex16, v_permlanex16_b32>;
foreach intrinsic = [amdgcn_mov_dpp, amdgcn_update_dpp] in def : Hooked<intrinsic, v_mov_b32>, Requires<[Gfx9]>;

//===--- Control --------------------------------------------------------------------------------------------------===//

// Lanes are in step, nothing moves across a pinned instruction, and the scalar cache holds only what never changes.
foreach name = ["wave_barrier", "sched_barrier", "sched_group_barrier", "iglp_opt", "s_dcache_inv"] in
  def : Pat<(!cast<Intrinsic>("amdgcn_" # name) variable_ops), (NoCode)>;
def Drain : Pseudo;
def : Pat<(amdgcn_s_waitcnt variable_ops), (Drain)>;
foreach name = ["s_sleep", "s_sethalt", "s_nop", "s_setprio"] in def : HookedByName<name, name>;
def : Hooked<amdgcn_endpgm, s_endpgm>;
def : Hooked<amdgcn_s_getpc, s_getpc_b64>;
def : Hooked<amdgcn_s_getreg, s_getreg_b32>;
def : Hooked<amdgcn_s_setreg, s_setreg_b32>;
def ReadTime : Pseudo;
def : Pat<(amdgcn_s_memtime), (ReadTime)>;
foreach counter = [clock, clock64, global_timer] in def : Pat<(read_counter counter), (ReadTime)>;

//===--- Arithmetic -----------------------------------------------------------------------------------------------===//

foreach name = ["sad_u8", "sad_u16"] in def : ByName<name, "v_" # name>;
def : Plain<amdgcn_lerp, v_lerp_u8>;
def : Plain<amdgcn_alignbyte, v_alignbyte_b32>;
def : Plain<amdgcn_perm, v_perm_b32>;
def : Plain<amdgcn_ubfe, v_bfe_u32>;
def : Plain<amdgcn_sbfe, v_bfe_i32>;
def : Plain<amdgcn_sffbh, v_cls_i32>;
foreach sign = ["i", "u"] in {
  def : ByName<"mul_" # sign # 24, "v_mul_" # sign # "32_" # sign # 24>;
  def : ByName<"mulhi_" # sign # 24, "v_mul_hi_" # sign # "32_" # sign # 24>;
  def : ByName<"cvt_pk_" # sign # 16, "v_cvt_pk_" # sign # "16_" # sign # 32>;
}

foreach type = ["f16", "f32", "f64"] in {
  foreach name = ["fract", "frexp_mant", "div_fixup", "rcp", "rsq", "sqrt"] in
    def : ByName<name # "_" # type, "v_" # name # "_" # type>;
  def : ByName<"class_" # type, "v_cmp_class_" # type>;
  def : ByName<"frexp_exp_" # type, "v_frexp_exp_" # !if(!eq(type, "f16"), "i16_", "i32_") # type>;
}
foreach type = ["f16", "f32"] in {
  foreach name = ["sin", "cos", "log"] in def : ByName<name # "_" # type, "v_" # name # "_" # type>;
  def : ByName<"exp2_" # type, "v_exp_" # type>;
  def : ByName<"fmed3_" # type, "v_med3_" # type>;
}
foreach type = ["f32", "f64"] in {
  def : HookedByName<"div_scale_" # type, "v_div_scale_" # type>;
  def : Pat<(!cast<Intrinsic>("amdgcn_div_fmas_" # type) $a, $b, $c, $flag),
            (!cast<Encoded>("v_div_fmas_" # type) $a, $b, $c, (InVcc $flag))>;
}
def : Plain<amdgcn_fmul_legacy, v_mul_dx9_zero_f32>;
def : Plain<amdgcn_trig_preop, v_trig_preop_f64>;
def : Plain<amdgcn_cvt_pkrtz, v_cvt_pk_rtz_f16_f32>;

def : Hooked<amdgcn_fdot2, v_dot2_f32_f16>;
def : Hooked<amdgcn_fdot2_f32_bf16, v_dot2_f32_bf16>;
def : Hooked<amdgcn_sdot2, v_dot2_i32_i16>;
def : Hooked<amdgcn_udot2, v_dot2_u32_u16>;
foreach count = [4, 8] in {
  defvar width = !div(32, count);
  def : HookedByName<"udot" # count, "v_dot" # count # "_u32_u" # width>;
  def : HookedByName<"sdot" # count, "v_dot" # count # "_i32_i" # width>;
  foreach name = ["sdot", "sudot"] in
    def : HookedByName<name # count, "v_dot" # count # "_i32_iu" # width>, Requires<[Gfx11]>;
}

//===--- Matrices -------------------------------------------------------------------------------------------------===//

foreach tail = ["", "_gfx12"] in
  foreach name = ["f32_16x16x16_f16", "f32_16x16x16_bf16", "f16_16x16x16_f16", "bf16_16x16x16_bf16",
                  "i32_16x16x16_iu8"] in
    def : HookedByName<"wmma_" # name # tail, "v_wmma_" # name # tail>;
foreach name = ["f16_16x16x16_f16", "bf16_16x16x16_bf16"] in
  def : HookedByName<"wmma_" # name # "_c", "v_wmma_" # name # "_gfx12">;

// The oldest intrinsics have no mark before their type.
multiclass Mfmas<string sum, int depth, string spelling, string type> {
  foreach size = [16, 32] in {
    defvar shape = "mfma_" # sum # "_" # size # "x" # size # "x" # !div(!mul(depth, 16), size);
    def : HookedByName<shape # spelling, "v_" # shape # "_" # type>;
  }
}
defm : Mfmas<"f32", 4, "f32", "f32">;
defm : Mfmas<"f32", 16, "f16", "f16">;
defm : Mfmas<"f32", 16, "bf16_1k", "bf16">;
defm : Mfmas<"i32", 16, "i8", "i8">;
foreach depth = [32, 64] in defm : Mfmas<"i32", depth, "_i8", "i8">;
foreach type = ["f16", "bf16", "bf8_bf8", "bf8_fp8", "fp8_bf8", "fp8_fp8"] in defm : Mfmas<"f32", 32, "_" # type, type>;
