// The intrinsics of AMD's GCN, CDNA and RDNA processors that no ordinary operation means.

// `name` follows `llvm.amdgcn.`. With underscores for its dots, it follows `__builtin_amdgcn_` unless `c` is given.
class Amd<Op operation, string name, list<Passed> results, list<Passed> params, string c = !subst(".", "_", name)>
    : Intrinsic<operation, results, params> {
  let LlvmName = !if(!empty(name), "", "llvm.amdgcn." # name);
  let CName = !if(!empty(c), "", "__builtin_amdgcn_" # c);
}
class AmdPure<string name, Passed result, list<Passed> params, string c = !subst(".", "_", name)>
    : Amd<pure_intrinsic, name, [result], params, c>;
class AmdWave<string name, Passed result, list<Passed> params, string c = !subst(".", "_", name)>
    : Amd<wave_intrinsic, name, [result], params, c>;
class AmdControl<string name, list<Passed> params = []> : Amd<intrinsic, name, [], params>;

//===--- The launch ---===//

foreach name = ["dispatch", "queue", "implicitarg"] in
  def amdgcn_ # name # _ptr : AmdPure<name # ".ptr", Passed<constant_ptr>, []>;
def amdgcn_kernarg_segment_ptr : AmdPure<"kernarg.segment.ptr", Passed<constant_ptr>, []>;
def amdgcn_wavefrontsize : AmdPure<"wavefrontsize", OneU32, []>;

//===--- Lanes ---===//

// The set bits of a mask's low or high half that are below this lane, plus the second operand.
def amdgcn_mbcnt_lo : AmdPure<"mbcnt.lo", OneU32, [OneU32, OneU32]>;
def amdgcn_mbcnt_hi : AmdPure<"mbcnt.hi", OneU32, [OneU32, OneU32]>;
def amdgcn_ballot_w32 : AmdWave<"ballot", OneU32, [OneFlag], "ballot_w32">;
def amdgcn_ballot_w64 : AmdWave<"ballot", OneU64, [OneFlag], "ballot_w64">;

let MovedParams = [0] in {
  def amdgcn_readfirstlane : AmdWave<"readfirstlane", OneI32, [OneI32]>;
  def amdgcn_readlane : AmdWave<"readlane", OneI32, [OneI32, OneI32]>;
  def amdgcn_permlane64 : AmdWave<"permlane64", OneU32, [OneU32]>;
  // Of (value, control, row mask, bank mask, zero out of bounds).
  def amdgcn_mov_dpp : AmdWave<"mov.dpp", OneI32, [OneI32, ConstantI32, ConstantI32, ConstantI32, ConstantFlag]>;
}
// Of (value, lane, what the other lanes give).
let MovedParams = [0, 2] in def amdgcn_writelane : AmdWave<"writelane", OneI32, [OneI32, OneI32, OneI32]>;
// The first operand is what a lane keeps if it is given nothing.
let MovedParams = [0, 1] in {
  def amdgcn_update_dpp
      : AmdWave<"update.dpp", OneI32, [OneI32, OneI32, ConstantI32, ConstantI32, ConstantI32, ConstantFlag]>;
  foreach name = ["permlane16", "permlanex16"] in
    def amdgcn_ # name : AmdWave<name, OneU32, [OneU32, OneU32, OneU32, OneU32, ConstantFlag, ConstantFlag]>;
}
// Of (four times a lane's number, value).
def amdgcn_ds_bpermute : AmdWave<"ds.bpermute", OneI32, [OneI32, OneI32]>;
def amdgcn_ds_permute : AmdWave<"ds.permute", OneI32, [OneI32, OneI32]>;
def amdgcn_ds_swizzle : AmdWave<"ds.swizzle", OneI32, [OneI32, ConstantI32]>;
// All the lanes that are on, combined. The constant hints at a method.
foreach name = ["add", "sub", "min", "max", "umin", "umax", "and", "or", "xor"] in foreach type = [OneI32, OneI64] in
  def amdgcn_wave_reduce_ # name # _ # type.Element : AmdWave<"wave.reduce." # name, type, [type, ConstantI32], "">;

//===--- Control ---===//

def amdgcn_wave_barrier : AmdControl<"wave.barrier">;
def amdgcn_sched_barrier : AmdControl<"sched.barrier", [ConstantI32]>;
def amdgcn_sched_group_barrier : AmdControl<"sched.group.barrier", [ConstantI32, ConstantI32, ConstantI32]>;
def amdgcn_iglp_opt : AmdControl<"iglp.opt", [ConstantI32]>;
def amdgcn_s_waitcnt : AmdControl<"s.waitcnt", [ConstantI32]>;
def amdgcn_s_sleep : AmdControl<"s.sleep", [ConstantI32]>;
def amdgcn_s_sethalt : AmdControl<"s.sethalt", [ConstantI32]>;
def amdgcn_s_nop : AmdControl<"s.nop", [Constant<i16>]>;
def amdgcn_s_setprio : AmdControl<"s.setprio", [Constant<i16>]>;
def amdgcn_s_dcache_inv : AmdControl<"s.dcache.inv">;
def amdgcn_endpgm : AmdControl<"endpgm">;
def amdgcn_s_getpc : Amd<intrinsic, "s.getpc", [OneU64], []>;
def amdgcn_s_memtime : Amd<intrinsic, "s.memtime", [OneU64], []>;
def amdgcn_s_getreg : Amd<intrinsic, "s.getreg", [OneU32], [ConstantI32]>;
def amdgcn_s_setreg : AmdControl<"s.setreg", [ConstantI32, OneU32]>;

//===--- Integers ---===//

foreach name = ["sad.u8", "sad.u16", "lerp", "alignbyte", "perm", "ubfe", "sbfe"] in
  def amdgcn_ # !subst(".", "_", name) : AmdPure<name, OneU32, [OneU32, OneU32, OneU32]>;
foreach name = ["mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24"] in
  def amdgcn_ # !subst(".", "_", name) : AmdPure<name, OneI32, [OneI32, OneI32], "">;
def amdgcn_sffbh : AmdPure<"sffbh", OneI32, [OneI32], "">;
def amdgcn_cvt_pk_i16 : AmdPure<"cvt.pk.i16", Passed<i16, 2>, [OneI32, OneI32]>;
def amdgcn_cvt_pk_u16 : AmdPure<"cvt.pk.u16", Passed<i16, 2, true>, [OneU32, OneU32]>;

//===--- Floating point ---===//

multiclass AmdFloats<Passed type, string c, Passed exponent> {
  defvar t = !cast<string>(type.Element);
  foreach name = ["fract", "frexp.mant"] in
    def _ # !subst(".", "_", name) # _ # t : AmdPure<name, type, [type], !subst(".", "_", name) # c>;
  def _frexp_exp_ # t : AmdPure<"frexp.exp", exponent, [type], "frexp_exp" # c>;
  def _class_ # t : AmdPure<"class", OneFlag, [type, OneI32], "class" # c>;
  def _div_fixup_ # t : AmdPure<"div.fixup", type, [type, type, type], "div_fixup" # c>;
}
defm amdgcn : AmdFloats<OneF16, "h", OneI16>;
defm amdgcn : AmdFloats<OneF32, "f", OneI32>;
defm amdgcn : AmdFloats<OneF64, "", OneI32>;

// The hardware's own approximations. Angles are in turns.
foreach name = ["rcp", "rsq", "sqrt"] in {
  def amdgcn_ # name # _f16 : AmdPure<name, OneF16, [OneF16], name # "h">;
  def amdgcn_ # name # _f32 : AmdPure<name, OneF32, [OneF32], name # "f">;
  def amdgcn_ # name # _f64 : AmdPure<name, OneF64, [OneF64]>;
}
foreach name = ["sin", "cos", "exp2", "log"] in {
  def amdgcn_ # name # _f16 : AmdPure<name, OneF16, [OneF16], !if(!eq(!size(name), 3), name # "h", "")>;
  def amdgcn_ # name # _f32 : AmdPure<name, OneF32, [OneF32], name # "f">;
}
def amdgcn_fmed3_f16 : AmdPure<"fmed3", OneF16, [OneF16, OneF16, OneF16], "fmed3h">;
def amdgcn_fmed3_f32 : AmdPure<"fmed3", OneF32, [OneF32, OneF32, OneF32], "fmed3f">;
def amdgcn_fmul_legacy : AmdPure<"fmul.legacy", OneF32, [OneF32, OneF32], "">;
def amdgcn_trig_preop : AmdPure<"trig.preop", OneF64, [OneF64, OneI32]>;
def amdgcn_cvt_pkrtz : AmdPure<"cvt.pkrtz", Passed<f16, 2>, [OneF32, OneF32]>;
foreach type = [OneF32, OneF64] in {
  defvar t = !cast<string>(type.Element);
  // Of (numerator, denominator, whether it is the numerator that is scaled).
  def amdgcn_div_scale_ # t : Amd<pure_intrinsic, "div.scale", [type, OneFlag], [type, type, ConstantFlag], "">;
  def amdgcn_div_fmas_ # t
      : AmdPure<"div.fmas", type, [type, type, type, OneFlag], !if(!eq(t, "f32"), "div_fmasf", "div_fmas")>;
}

//===--- Dot products. The last flag asks to clamp ---===//

class AmdDot<string name, Passed sum, Passed factor> : AmdPure<name, sum, [factor, factor, sum, ConstantFlag]>;
def amdgcn_fdot2 : AmdDot<"fdot2", OneF32, Passed<f16, 2>>;
def amdgcn_fdot2_f32_bf16 : AmdDot<"fdot2.f32.bf16", OneF32, Passed<i16, 2>>;
def amdgcn_sdot2 : AmdDot<"sdot2", OneI32, Passed<i16, 2>>;
def amdgcn_udot2 : AmdDot<"udot2", OneU32, Passed<i16, 2, true>>;
foreach count = ["4", "8"] in {
  def amdgcn_sdot # count : AmdDot<"sdot" # count, OneI32, OneI32>;
  def amdgcn_udot # count : AmdDot<"udot" # count, OneU32, OneU32>;
  // A flag before each factor says that it is signed.
  def amdgcn_sudot # count : AmdPure<"sudot" # count, OneI32, [ConstantFlag, OneI32, ConstantFlag, OneI32, OneI32, ConstantFlag]>;
}

//===--- Matrices ---===//

// `lanes` of each factor, and `sums` of a 16-bit sum, are in each lane of a wave of 32.
multiclass AmdWmmas<string tail, int lanes, int sums> {
  defvar c = "_w32" # tail;
  foreach factor = [f16, i16] in {
    defvar t = !if(!eq(factor, f16), "f16", "bf16");
    defvar factors = [Passed<factor, lanes>, Passed<factor, lanes>];
    def _f32_16x16x16_ # t # tail
        : AmdWave<"wmma.f32.16x16x16." # t, Passed<f32, 8>, factors # [Passed<f32, 8>], "wmma_f32_16x16x16_" # t # c>;
    // The flag picks the high halves of the sums' registers. RDNA4 has no use for it, and only LLVM asks for it there.
    def _ # t # _16x16x16_ # t # tail
        : AmdWave<"wmma." # t # ".16x16x16." # t, Passed<factor, sums>, factors # [Passed<factor, sums>, ConstantFlag],
                  !if(!empty(tail), "wmma_" # t # "_16x16x16_" # t # c, "")>;
    if !not(!empty(tail)) then
      def _ # t # _16x16x16_ # t # _c
          : AmdWave<"", Passed<factor, sums>, factors # [Passed<factor, sums>], "wmma_" # t # "_16x16x16_" # t # c>;
  }
  defvar bytes = [ConstantFlag, Passed<i32, !div(lanes, 4)>];
  def _i32_16x16x16_iu8 # tail : AmdWave<"wmma.i32.16x16x16.iu8", Passed<i32, 8>,
      bytes # bytes # [Passed<i32, 8>, ConstantFlag], "wmma_i32_16x16x16_iu8" # c>;
}
defm amdgcn_wmma : AmdWmmas<"", 16, 16>;
defm amdgcn_wmma : AmdWmmas<"_gfx12", 8, 8>;

// The three immediates broadcast parts of the factors.
multiclass AmdMfmas<ValueType sum, int depth, string spelling, Passed factor> {
  foreach size = [16, 32] in {
    defvar sums = Passed<sum, !div(!mul(size, size), 64)>;
    defvar name = "mfma." # sum # "." # size # "x" # size # "x" # !div(!mul(depth, 16), size) # spelling;
    def _ # !subst(".", "_", name) : AmdWave<name, sums, [factor, factor, sums] # !listsplat(ConstantI32, 3)>;
  }
}
defm amdgcn : AmdMfmas<f32, 4, "f32", OneF32>;
defm amdgcn : AmdMfmas<f32, 16, "f16", Passed<f16, 4>>;
defm amdgcn : AmdMfmas<f32, 16, "bf16.1k", Passed<i16, 4>>;
defm amdgcn : AmdMfmas<i32, 16, "i8", OneI32>;
defm amdgcn : AmdMfmas<i32, 32, ".i8", OneI64>;
foreach first = ["bf8", "fp8"] in
  foreach second = ["bf8", "fp8"] in
    defm amdgcn : AmdMfmas<f32, 32, "." # first # "." # second, OneI64>;
defm amdgcn : AmdMfmas<f32, 32, ".f16", Passed<f16, 8>>;
defm amdgcn : AmdMfmas<f32, 32, ".bf16", Passed<bf16, 8>>;
defm amdgcn : AmdMfmas<i32, 64, ".i8", Passed<i32, 4>>;
