// The intrinsics of AMD's GCN, CDNA and RDNA processors that no ordinary operation means.

// `name` follows `llvm.amdgcn.`. With underscores for its dots, it follows `__builtin_amdgcn_` unless `c` is given.
class Amd<Op operation, string name, list<Shape> results, list<Shape> params, string c = !subst(".", "_", name)>
    : Intrinsic<operation, results, params> {
  let LlvmName = !if(!empty(name), "", "llvm.amdgcn." # name);
  let CName = !if(!empty(c), "", "__builtin_amdgcn_" # c);
}
class AmdPure<string name, Shape result, list<Shape> params, string c = !subst(".", "_", name)>
    : Amd<pure_intrinsic, name, [result], params, c>;
class AmdWave<string name, Shape result, list<Shape> params, string c = !subst(".", "_", name)>
    : Amd<wave_intrinsic, name, [result], params, c>;
class AmdControl<string name, list<Shape> params = []> : Amd<intrinsic, name, [], params>;

//===--- The launch ---===//

foreach name = ["dispatch", "queue", "implicitarg"] in
  def amdgcn_ # name # _ptr : AmdPure<name # ".ptr", Shape<constant_ptr>, []>;
def amdgcn_kernarg_segment_ptr : AmdPure<"kernarg.segment.ptr", Shape<constant_ptr>, []>;
def amdgcn_wavefrontsize : AmdPure<"wavefrontsize", U32, []>;

//===--- Lanes ---===//

// The set bits of a mask's low or high half that are below this lane, plus the second operand.
def amdgcn_mbcnt_lo : AmdPure<"mbcnt.lo", U32, [U32, U32]>;
def amdgcn_mbcnt_hi : AmdPure<"mbcnt.hi", U32, [U32, U32]>;
def amdgcn_ballot_w32 : AmdWave<"ballot", U32, [Flag], "ballot_w32">;
def amdgcn_ballot_w64 : AmdWave<"ballot", U64, [Flag], "ballot_w64">;

let MovedParams = [0] in {
  def amdgcn_readfirstlane : AmdWave<"readfirstlane", I32, [I32]>;
  def amdgcn_readlane : AmdWave<"readlane", I32, [I32, I32]>;
  def amdgcn_permlane64 : AmdWave<"permlane64", U32, [U32]>;
  // Of (value, control, row mask, bank mask, zero out of bounds).
  def amdgcn_mov_dpp : AmdWave<"mov.dpp", I32, [I32, I32Immediate, I32Immediate, I32Immediate, FlagImmediate]>;
}
// Of (value, lane, what the other lanes give).
let MovedParams = [0, 2] in def amdgcn_writelane : AmdWave<"writelane", I32, [I32, I32, I32]>;
// The first operand is what a lane keeps if it is given nothing.
let MovedParams = [0, 1] in {
  def amdgcn_update_dpp
      : AmdWave<"update.dpp", I32, [I32, I32, I32Immediate, I32Immediate, I32Immediate, FlagImmediate]>;
  foreach name = ["permlane16", "permlanex16"] in
    def amdgcn_ # name : AmdWave<name, U32, [U32, U32, U32, U32, FlagImmediate, FlagImmediate]>;
}
// Of (four times a lane's number, value).
def amdgcn_ds_bpermute : AmdWave<"ds.bpermute", I32, [I32, I32]>;
def amdgcn_ds_permute : AmdWave<"ds.permute", I32, [I32, I32]>;
def amdgcn_ds_swizzle : AmdWave<"ds.swizzle", I32, [I32, I32Immediate]>;

//===--- Control ---===//

def amdgcn_wave_barrier : AmdControl<"wave.barrier">;
def amdgcn_sched_barrier : AmdControl<"sched.barrier", [I32Immediate]>;
def amdgcn_sched_group_barrier : AmdControl<"sched.group.barrier", [I32Immediate, I32Immediate, I32Immediate]>;
def amdgcn_iglp_opt : AmdControl<"iglp.opt", [I32Immediate]>;
def amdgcn_s_waitcnt : AmdControl<"s.waitcnt", [I32Immediate]>;
def amdgcn_s_sleep : AmdControl<"s.sleep", [I32Immediate]>;
def amdgcn_s_sethalt : AmdControl<"s.sethalt", [I32Immediate]>;
def amdgcn_s_nop : AmdControl<"s.nop", [Immediate<i16>]>;
def amdgcn_s_setprio : AmdControl<"s.setprio", [Immediate<i16>]>;
def amdgcn_s_dcache_inv : AmdControl<"s.dcache.inv">;
def amdgcn_endpgm : AmdControl<"endpgm">;
def amdgcn_s_getpc : Amd<intrinsic, "s.getpc", [U64], []>;
def amdgcn_s_getreg : Amd<intrinsic, "s.getreg", [U32], [I32Immediate]>;
def amdgcn_s_setreg : AmdControl<"s.setreg", [I32Immediate, U32]>;

//===--- Integers ---===//

foreach name = ["sad.u8", "sad.u16", "lerp", "alignbyte", "perm", "ubfe", "sbfe"] in
  def amdgcn_ # !subst(".", "_", name) : AmdPure<name, U32, [U32, U32, U32]>;
foreach name = ["mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24"] in
  def amdgcn_ # !subst(".", "_", name) : AmdPure<name, I32, [I32, I32], "">;
def amdgcn_sffbh : AmdPure<"sffbh", I32, [I32], "">;
def amdgcn_cvt_pk_i16 : AmdPure<"cvt.pk.i16", Shape<i16, 2>, [I32, I32]>;
def amdgcn_cvt_pk_u16 : AmdPure<"cvt.pk.u16", Shape<i16, 2, true>, [U32, U32]>;

//===--- Floating point ---===//

multiclass AmdFloats<Shape type, string c, Shape exponent> {
  defvar t = !cast<string>(type.Element);
  foreach name = ["fract", "frexp.mant"] in
    def _ # !subst(".", "_", name) # _ # t : AmdPure<name, type, [type], !subst(".", "_", name) # c>;
  def _frexp_exp_ # t : AmdPure<"frexp.exp", exponent, [type], "frexp_exp" # c>;
  def _class_ # t : AmdPure<"class", Flag, [type, I32], "class" # c>;
  def _div_fixup_ # t : AmdPure<"div.fixup", type, [type, type, type], "div_fixup" # c>;
}
defm amdgcn : AmdFloats<F16, "h", I16>;
defm amdgcn : AmdFloats<F32, "f", I32>;
defm amdgcn : AmdFloats<F64, "", I32>;

// The hardware's own approximations. Angles are in turns.
foreach name = ["rcp", "rsq", "sqrt"] in {
  def amdgcn_ # name # _f16 : AmdPure<name, F16, [F16], name # "h">;
  def amdgcn_ # name # _f32 : AmdPure<name, F32, [F32], name # "f">;
  def amdgcn_ # name # _f64 : AmdPure<name, F64, [F64]>;
}
foreach name = ["sin", "cos", "exp2", "log"] in {
  def amdgcn_ # name # _f16 : AmdPure<name, F16, [F16], !if(!eq(!size(name), 3), name # "h", "")>;
  def amdgcn_ # name # _f32 : AmdPure<name, F32, [F32], name # "f">;
}
def amdgcn_fmed3_f16 : AmdPure<"fmed3", F16, [F16, F16, F16], "fmed3h">;
def amdgcn_fmed3_f32 : AmdPure<"fmed3", F32, [F32, F32, F32], "fmed3f">;
def amdgcn_fmul_legacy : AmdPure<"fmul.legacy", F32, [F32, F32], "">;
def amdgcn_trig_preop : AmdPure<"trig.preop", F64, [F64, I32]>;
def amdgcn_cvt_pkrtz : AmdPure<"cvt.pkrtz", Shape<f16, 2>, [F32, F32]>;
foreach type = [F32, F64] in {
  defvar t = !cast<string>(type.Element);
  // Of (numerator, denominator, whether it is the numerator that is scaled).
  def amdgcn_div_scale_ # t : Amd<pure_intrinsic, "div.scale", [type, Flag], [type, type, FlagImmediate], "">;
  def amdgcn_div_fmas_ # t
      : AmdPure<"div.fmas", type, [type, type, type, Flag], !if(!eq(t, "f32"), "div_fmasf", "div_fmas")>;
}

//===--- Dot products. The last flag asks to clamp ---===//

class AmdDot<string name, Shape sum, Shape factor> : AmdPure<name, sum, [factor, factor, sum, FlagImmediate]>;
def amdgcn_fdot2 : AmdDot<"fdot2", F32, Shape<f16, 2>>;
def amdgcn_fdot2_f32_bf16 : AmdDot<"fdot2.f32.bf16", F32, Shape<i16, 2>>;
def amdgcn_sdot2 : AmdDot<"sdot2", I32, Shape<i16, 2>>;
def amdgcn_udot2 : AmdDot<"udot2", U32, Shape<i16, 2, true>>;
foreach count = ["4", "8"] in {
  def amdgcn_sdot # count : AmdDot<"sdot" # count, I32, I32>;
  def amdgcn_udot # count : AmdDot<"udot" # count, U32, U32>;
  // A flag before each factor says that it is signed.
  def amdgcn_sudot # count : AmdPure<"sudot" # count, I32, [FlagImmediate, I32, FlagImmediate, I32, I32, FlagImmediate]>;
}

//===--- Matrices ---===//

// `lanes` of each factor, and `sums` of a 16-bit sum, are in each lane of a wave of 32.
multiclass AmdWmmas<string tail, int lanes, int sums> {
  defvar c = "_w32" # tail;
  foreach factor = [f16, i16] in {
    defvar t = !if(!eq(factor, f16), "f16", "bf16");
    defvar factors = [Shape<factor, lanes>, Shape<factor, lanes>];
    def _f32_16x16x16_ # t # tail
        : AmdWave<"wmma.f32.16x16x16." # t, Shape<f32, 8>, factors # [Shape<f32, 8>], "wmma_f32_16x16x16_" # t # c>;
    // The flag picks the high halves of the sums' registers. RDNA4 has no use for it, and only LLVM asks for it there.
    def _ # t # _16x16x16_ # t # tail
        : AmdWave<"wmma." # t # ".16x16x16." # t, Shape<factor, sums>, factors # [Shape<factor, sums>, FlagImmediate],
                  !if(!empty(tail), "wmma_" # t # "_16x16x16_" # t # c, "")>;
    if !not(!empty(tail)) then
      def _ # t # _16x16x16_ # t # _c
          : AmdWave<"", Shape<factor, sums>, factors # [Shape<factor, sums>], "wmma_" # t # "_16x16x16_" # t # c>;
  }
  defvar bytes = [FlagImmediate, Shape<i32, !div(lanes, 4)>];
  def _i32_16x16x16_iu8 # tail : AmdWave<"wmma.i32.16x16x16.iu8", Shape<i32, 8>,
      bytes # bytes # [Shape<i32, 8>, FlagImmediate], "wmma_i32_16x16x16_iu8" # c>;
}
defm amdgcn_wmma : AmdWmmas<"", 16, 16>;
defm amdgcn_wmma : AmdWmmas<"_gfx12", 8, 8>;

// The three immediates broadcast parts of the factors.
multiclass AmdMfmas<ValueType sum, int depth, string spelling, Shape factor> {
  foreach size = [16, 32] in {
    defvar sums = Shape<sum, !div(!mul(size, size), 64)>;
    defvar name = "mfma." # sum # "." # size # "x" # size # "x" # !div(!mul(depth, 16), size) # spelling;
    def _ # !subst(".", "_", name) : AmdWave<name, sums, [factor, factor, sums] # !listsplat(I32Immediate, 3)>;
  }
}
defm amdgcn : AmdMfmas<f32, 4, "f32", F32>;
defm amdgcn : AmdMfmas<f32, 16, "f16", Shape<f16, 4>>;
defm amdgcn : AmdMfmas<f32, 16, "bf16.1k", Shape<i16, 4>>;
defm amdgcn : AmdMfmas<i32, 16, "i8", I32>;
defm amdgcn : AmdMfmas<i32, 32, ".i8", I64>;
foreach first = ["bf8", "fp8"] in
  foreach second = ["bf8", "fp8"] in
    defm amdgcn : AmdMfmas<f32, 32, "." # first # "." # second, I64>;
defm amdgcn : AmdMfmas<f32, 32, ".f16", Shape<f16, 8>>;
defm amdgcn : AmdMfmas<f32, 32, ".bf16", Shape<bf16, 8>>;
defm amdgcn : AmdMfmas<i32, 64, ".i8", Shape<i32, 4>>;
