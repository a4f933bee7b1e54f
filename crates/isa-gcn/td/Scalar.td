// The scalar ALU, branches and waits. Numbers are for Gcn1, Cdna2, Cdna3, Rdna2, Rdna3 and Rdna4.

class Salu<Space space, list<int> numbers, list<Element> results, list<Element> sources,
           list<Trait> traits>
    : GcnInstruction<ScalarUnit, space, numbers, !foreach(type, results, Sgpr<type>),
                  !foreach(type, sources, SgprOrConstant<type>), traits>;

//===--- Two sources ----------------------------------------------------------------------------------------------===//

class Sop2Inst<list<int> numbers, Element type, list<Trait> traits = [], list<Element> sources = [type, type]>
    : Salu<Sop2Space, numbers, [type], sources, traits>;
class Sop2Commutative<list<int> numbers, Element type, list<Trait> traits = []>
    : Sop2Inst<numbers, type, traits> { let Commuted = NAME; }

def s_add_u32 : Sop2Commutative<[0, 0, 0, 0, 0, 0], U32, [WritesScc]>;
def s_add_i32 : Sop2Commutative<[2, 2, 2, 2, 2, 2], I32, [WritesScc]>;
def s_addc_u32 : Sop2Commutative<[4, 4, 4, 4, 4, 4], U32, [ReadsScc, WritesScc]>;
def s_sub_u32 : Sop2Inst<[1, 1, 1, 1, 1, 1], U32, [WritesScc]>;
def s_sub_i32 : Sop2Inst<[3, 3, 3, 3, 3, 3], I32, [WritesScc]>;
def s_subb_u32 : Sop2Inst<[5, 5, 5, 5, 5, 5], U32, [ReadsScc, WritesScc]>;
def s_absdiff_i32 : Sop2Commutative<[44, 42, 42, 44, 6, 6], I32, [WritesScc]>;
def s_min_i32 : Sop2Commutative<[6, 6, 6, 6, 18, 18], I32, [WritesScc]>;
def s_max_i32 : Sop2Commutative<[8, 8, 8, 8, 20, 20], I32, [WritesScc]>;
def s_min_u32 : Sop2Commutative<[7, 7, 7, 7, 19, 19], U32, [WritesScc]>;
def s_max_u32 : Sop2Commutative<[9, 9, 9, 9, 21, 21], U32, [WritesScc]>;
def s_mul_i32 : Sop2Commutative<[38, 36, 36, 38, 44, 44], I32>;
def s_mul_hi_i32 : Sop2Commutative<[__, 45, 45, 54, 46, 46], I32>;
def s_mul_hi_u32 : Sop2Commutative<[__, 44, 44, 53, 45, 45], U32>;
def s_add_nc_u64 : Sop2Commutative<[__, __, __, __, __, 83], U64>;
def s_mul_u64 : Sop2Commutative<[__, __, __, __, __, 85], U64>;
def s_sub_nc_u64 : Sop2Inst<[__, __, __, __, __, 84], U64>;
foreach shift = 1...4 in
  def s_lshl # shift # _add_u32
      : Sop2Inst<Shifted<[__, 46, 46, 46, 14, 14], !sub(shift, 1)>.Numbers, U32, [WritesScc]>;
def s_pack_ll_b32_b16 : Sop2Inst<[__, 50, 50, 50, 50, 50], B32>;
def s_pack_lh_b32_b16 : Sop2Inst<[__, 51, 51, 51, 51, 51], B32>;
def s_pack_hl_b32_b16 : Sop2Inst<[__, __, __, __, 53, 53], B32>;
def s_pack_hh_b32_b16 : Sop2Inst<[__, 52, 52, 52, 52, 52], B32>;

// The 64-bit instruction follows the 32-bit one. With `counted`, the second source is 32 bits wide in both.
multiclass Sop2Widths<list<int> numbers, list<Trait> traits, string letter = "b", bit commutes = false,
                      bit counted = false> {
  foreach wide = [0, 1] in {
    defvar suffix = letter # !shl(32, wide);
    defvar type = !cast<Element>(!toupper(suffix));
    let Commuted = !if(commutes, NAME # "_" # suffix, "") in
    def _ # suffix : Sop2Inst<Shifted<numbers, wide>.Numbers, type, traits,
                              [type, !if(counted, U32, type)]>;
  }
}
defm s_and : Sop2Widths<[14, 12, 12, 14, 22, 22], [WritesScc], commutes = true>;
defm s_or : Sop2Widths<[16, 14, 14, 16, 24, 24], [WritesScc], commutes = true>;
defm s_xor : Sop2Widths<[18, 16, 16, 18, 26, 26], [WritesScc], commutes = true>;
defm s_nand : Sop2Widths<[24, 22, 22, 24, 28, 28], [WritesScc], commutes = true>;
defm s_nor : Sop2Widths<[26, 24, 24, 26, 30, 30], [WritesScc], commutes = true>;
defm s_xnor : Sop2Widths<[28, 26, 26, 28, 32, 32], [WritesScc], commutes = true>;
defm s_and_not1 : Sop2Widths<[20, 18, 18, 20, 34, 34], [WritesScc]>;
defm s_or_not1 : Sop2Widths<[22, 20, 20, 22, 36, 36], [WritesScc]>;
defm s_cselect : Sop2Widths<[10, 10, 10, 10, 48, 48], [ReadsScc]>;
defm s_lshl : Sop2Widths<[30, 28, 28, 30, 8, 8], [WritesScc], counted = true>;
defm s_lshr : Sop2Widths<[32, 30, 30, 32, 10, 10], [WritesScc], counted = true>;
defm s_ashr : Sop2Widths<[34, 32, 32, 34, 12, 12], [WritesScc], "i", counted = true>;
def s_bfe_u32 : Sop2Inst<[39, 37, 37, 39, 38, 38], U32, [WritesScc]>;
def s_bfe_i32 : Sop2Inst<[40, 38, 38, 40, 39, 39], I32, [WritesScc]>;
def s_bfe_u64 : Sop2Inst<[41, 39, 39, 41, 40, 40], U64, [WritesScc], [U64, U32]>;
def s_bfe_i64 : Sop2Inst<[42, 40, 40, 42, 41, 41], I64, [WritesScc], [I64, U32]>;
def s_bfm_b32 : Sop2Inst<[36, 34, 34, 36, 42, 42], B32>;
def s_bfm_b64 : Sop2Inst<[37, 35, 35, 37, 43, 43], B64, [], [U32, U32]>;

//===--- One source -----------------------------------------------------------------------------------------------===//

class Sop1Inst<list<int> numbers, Element type, list<Trait> traits = [], Element source = type>
    : Salu<Sop1Space, numbers, [type], [source], traits>;

def s_mov_b32 : Sop1Inst<[3, 0, 0, 3, 0, 0], B32>;
def s_brev_b32 : Sop1Inst<[11, 8, 8, 11, 4, 4], B32>;
def s_mov_b64 : Sop1Inst<[4, 1, 1, 4, 1, 1], B64>;
def s_brev_b64 : Sop1Inst<[12, 9, 9, 12, 5, 5], B64>;
def s_cmov_b32 : Sop1Inst<[5, 2, 2, 5, 2, 2], B32, [ReadsScc, KeepsRest]>;
def s_cmov_b64 : Sop1Inst<[6, 3, 3, 6, 3, 3], B64, [ReadsScc, KeepsRest]>;
def s_not_b32 : Sop1Inst<[7, 4, 4, 7, 30, 30], B32, [WritesScc]>;
def s_bcnt0_i32_b32 : Sop1Inst<[13, 10, 10, 13, 22, 22], B32, [WritesScc]>;
def s_bcnt1_i32_b32 : Sop1Inst<[15, 12, 12, 15, 24, 24], B32, [WritesScc]>;
def s_not_b64 : Sop1Inst<[8, 5, 5, 8, 31, 31], B64, [WritesScc]>;
def s_bcnt0_i32_b64 : Sop1Inst<[14, 11, 11, 14, 23, 23], I32, [WritesScc], B64>;
def s_bcnt1_i32_b64 : Sop1Inst<[16, 13, 13, 16, 25, 25], I32, [WritesScc], B64>;
def s_abs_i32 : Sop1Inst<[52, 48, 48, 52, 21, 21], I32, [WritesScc]>;
def s_ctz_i32_b32 : Sop1Inst<[19, 16, 16, 19, 8, 8], I32>;
def s_clz_i32_u32 : Sop1Inst<[21, 18, 18, 21, 10, 10], I32>;
def s_cls_i32 : Sop1Inst<[23, 20, 20, 23, 12, 12], I32>;
def s_sext_i32_i8 : Sop1Inst<[25, 22, 22, 25, 14, 14], I32>;
def s_sext_i32_i16 : Sop1Inst<[26, 23, 23, 26, 15, 15], I32>;
def s_ctz_i32_b64 : Sop1Inst<[20, 17, 17, 20, 9, 9], I32, [], B64>;
def s_clz_i32_u64 : Sop1Inst<[22, 19, 19, 22, 11, 11], I32, [], B64>;
def s_cls_i32_i64 : Sop1Inst<[24, 21, 21, 24, 13, 13], I32, [], I64>;
def s_bitset0_b32 : Sop1Inst<[27, 24, 24, 27, 16, 16], B32, [KeepsRest]>;
def s_bitset1_b32 : Sop1Inst<[29, 26, 26, 29, 18, 18], B32, [KeepsRest]>;
def s_bitset0_b64 : Sop1Inst<[28, 25, 25, 28, 17, 17], B64, [KeepsRest], B32>;
def s_bitset1_b64 : Sop1Inst<[30, 27, 27, 30, 19, 19], B64, [KeepsRest], B32>;
def s_movreld_b32 : Sop1Inst<[48, 44, 44, 48, 66, 66], B32, [ReadsM0]>;
def s_movreld_b64 : Sop1Inst<[49, 45, 45, 49, 67, 67], B64, [ReadsM0]>;
def s_movrels_b32
    : GcnInstruction<ScalarUnit, Sop1Space, [46, 42, 42, 46, 64, 64], [Sgpr<B32>], [Sgpr<B32>], [ReadsM0]>;
def s_movrels_b64
    : GcnInstruction<ScalarUnit, Sop1Space, [47, 43, 43, 47, 65, 65], [Sgpr<B64>], [Sgpr<B64>], [ReadsM0]>;

// These save EXEC in their result, and then combine it with their source.
multiclass SaveExec<list<int> narrow, list<int> wide> {
  defvar traits = [ReadsExec, WritesExec, WritesScc];
  def _saveexec_b32 : Sop1Inst<narrow, B32, traits>;
  def _saveexec_b64 : Sop1Inst<wide, B64, traits>;
}
defm s_and : SaveExec<[__, __, __, 60, 32, 32], [36, 32, 32, 36, 33, 33]>;
defm s_or : SaveExec<[__, __, __, 61, 34, 34], [37, 33, 33, 37, 35, 35]>;
defm s_xor : SaveExec<[__, __, __, 62, 36, 36], [38, 34, 34, 38, 37, 37]>;
defm s_and_not0 : SaveExec<[__, __, __, 68, 44, 44], [__, 51, 51, 55, 45, 45]>;
defm s_and_not1 : SaveExec<[__, __, __, 63, 48, 48], [39, 35, 35, 39, 49, 49]>;
defm s_or_not1 : SaveExec<[__, __, __, 64, 50, 50], [40, 36, 36, 40, 51, 51]>;

def s_getpc_b64 : Salu<Sop1Space, [31, 28, 28, 31, 71, 71], [B64], [], []>;
def s_setpc_b64 : GcnInstruction<ControlUnit, Sop1Space, [32, 29, 29, 32, 72, 72], [], [Sgpr<B64>], [Jump]>;
def s_swappc_b64 : GcnInstruction<ControlUnit, Sop1Space, [33, 30, 30, 33, 73, 73], [Sgpr<B64>], [Sgpr<B64>], [Jump]>;
// The source of this one is the number of a message, and not an operand's.
def s_sendmsg_rtn_b32
    : GcnInstruction<ControlUnit, Sop1Space, [__, __, __, __, 76, 76], [Sgpr<B32>], [SgprOrConstant<B32>], []>;
def s_sendmsg_rtn_b64
    : GcnInstruction<ControlUnit, Sop1Space, [__, __, __, __, 77, 77], [Sgpr<B64>], [SgprOrConstant<B32>], []>;
def s_barrier_signal : GcnInstruction<ControlUnit, Sop1Space, [__, __, __, __, __, 78], [], [SgprOrConstant<I32>], []>;

//===--- Compares -------------------------------------------------------------------------------------------------===//

// A condition's code has a bit for each outcome that makes it true: less, equal, greater and unordered.
defvar FloatConditions = ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt"];
// The code that holds once the operands are exchanged.
class Mirrored<int truth> {
  int Code = !or(!and(truth, 0b1010), !shl(!and(truth, 1), 2), !srl(!and(truth, 4), 2));
}

class ScalarCompare<string suffix, int truth, list<int> numbers>
    : Salu<SopcSpace, numbers, [],
           !listsplat(!cast<Element>(!toupper(suffix)), 2), [WritesScc, Compare]> {
  let Condition = truth;
  let Commuted = !strconcat("s_cmp_", FloatConditions[Mirrored<truth>.Code], "_", suffix);
}

// Integer compares are numbered in this order of their codes. The `k` forms compare with a 16-bit immediate.
defvar ScalarOrder = [2, 5, 4, 6, 1, 3];
foreach unsigned = [0, 1] in
  foreach place = 0...5 in {
    defvar truth = ScalarOrder[place];
    defvar suffix = !if(unsigned, "u32", "i32");
    defvar distance = !add(place, !mul(unsigned, 6));
    defvar tail = FloatConditions[truth] # "_" # suffix;
    def s_cmp_ # tail : ScalarCompare<suffix, truth, Shifted<[0, 0, 0, 0, 0, 0], distance>.Numbers>;
    let Condition = truth in
    def s_cmpk_ # tail : GcnInstruction<ScalarUnit, SopkSpace, Shifted<[3, 2, 2, 3, 3, __], distance>.Numbers,
                                     [], [Sgpr<!if(unsigned, U32, I32)>], [WritesScc, Compare, Immediate]>;
  }
def s_cmp_eq_u64 : ScalarCompare<"u64", 2, [__, 18, 18, 18, 16, 16]>;
def s_cmp_lg_u64 : ScalarCompare<"u64", 5, [__, 19, 19, 19, 17, 17]>;
def s_bitcmp0_b32 : Salu<SopcSpace, [12, 12, 12, 12, 12, 12], [], [B32, U32], [WritesScc]>;
def s_bitcmp1_b32 : Salu<SopcSpace, [13, 13, 13, 13, 13, 13], [], [B32, U32], [WritesScc]>;
def s_bitcmp0_b64 : Salu<SopcSpace, [14, 14, 14, 14, 14, 14], [], [B64, U32], [WritesScc]>;
def s_bitcmp1_b64 : Salu<SopcSpace, [15, 15, 15, 15, 15, 15], [], [B64, U32], [WritesScc]>;
// Its second source is a mask of the operands that M0 is then added to, in place of an operand's number.
def s_set_gpr_idx_on : GcnInstruction<ScalarUnit, SopcSpace, [__, 17, 17, __, __, __], [],
    [SgprOrConstant<B32>, SgprOrConstant<B32>], [WritesM0]>;

//===--- Floating point -------------------------------------------------------------------------------------------===//

let Needs = [ScalarFloat] in {
  def s_add_f32 : Sop2Commutative<[__, __, __, __, 64, 64], F32>;
  def s_mul_f32 : Sop2Commutative<[__, __, __, __, 68, 68], F32>;
  def s_min_f32 : Sop2Commutative<[__, __, __, __, 66, 66], F32>;
  def s_max_f32 : Sop2Commutative<[__, __, __, __, 67, 67], F32>;
  def s_minimum_f32 : Sop2Commutative<[__, __, __, __, __, 79], F32>;
  def s_maximum_f32 : Sop2Commutative<[__, __, __, __, __, 80], F32>;
  def s_add_f16 : Sop2Commutative<[__, __, __, __, 73, 73], F16>;
  def s_mul_f16 : Sop2Commutative<[__, __, __, __, 77, 77], F16>;
  def s_min_f16 : Sop2Commutative<[__, __, __, __, 75, 75], F16>;
  def s_max_f16 : Sop2Commutative<[__, __, __, __, 76, 76], F16>;
  def s_sub_f32 : Sop2Inst<[__, __, __, __, 65, 65], F32>;
  def s_sub_f16 : Sop2Inst<[__, __, __, __, 74, 74], F16>;
  def s_cvt_pk_rtz_f16_f32 : Sop2Inst<[__, __, __, __, 72, 72], B32, [], [F32, F32]>;
  let Tied = 2 in {
    def s_fmac_f32 : Sop2Inst<[__, __, __, __, 71, 71], F32, [], [F32, F32, F32]>;
    def s_fmac_f16 : Sop2Inst<[__, __, __, __, 78, 78], F16, [], [F16, F16, F16]>;
  }
  def s_fmaak_f32 : GcnInstruction<ScalarUnit, Sop2Space, [__, __, __, __, 69, 69], [Sgpr<F32>],
      [SgprOrConstant<F32>, SgprOrConstant<F32>, Literal<F32>], []>;
  def s_fmamk_f32 : GcnInstruction<ScalarUnit, Sop2Space, [__, __, __, __, 70, 70], [Sgpr<F32>],
      [SgprOrConstant<F32>, Literal<F32>, SgprOrConstant<F32>], []>;
  def s_ceil_f32 : Sop1Inst<[__, __, __, __, 96, 96], F32>;
  def s_floor_f32 : Sop1Inst<[__, __, __, __, 97, 97], F32>;
  def s_trunc_f32 : Sop1Inst<[__, __, __, __, 98, 98], F32>;
  def s_rndne_f32 : Sop1Inst<[__, __, __, __, 99, 99], F32>;
  def s_ceil_f16 : Sop1Inst<[__, __, __, __, 107, 107], F16>;
  def s_floor_f16 : Sop1Inst<[__, __, __, __, 108, 108], F16>;
  def s_trunc_f16 : Sop1Inst<[__, __, __, __, 109, 109], F16>;
  def s_rndne_f16 : Sop1Inst<[__, __, __, __, 110, 110], F16>;
  def s_cvt_f32_i32 : Sop1Inst<[__, __, __, __, 100, 100], F32, [], I32>;
  def s_cvt_f32_u32 : Sop1Inst<[__, __, __, __, 101, 101], F32, [], U32>;
  def s_cvt_i32_f32 : Sop1Inst<[__, __, __, __, 102, 102], I32, [], F32>;
  def s_cvt_u32_f32 : Sop1Inst<[__, __, __, __, 103, 103], U32, [], F32>;
  def s_cvt_f16_f32 : Sop1Inst<[__, __, __, __, 104, 104], F16, [], F32>;
  def s_cvt_f32_f16 : Sop1Inst<[__, __, __, __, 105, 105], F32, [], F16>;
  def s_cvt_hi_f32_f16 : Sop1Inst<[__, __, __, __, 106, 106], F32, [], B32>;
  foreach truth = 1...14 in {
    defvar name = !strconcat("s_cmp_", FloatConditions[truth]);
    def name # _f32 : ScalarCompare<"f32", truth, Shifted<[__, __, __, __, 65, 65], !sub(truth, 1)>.Numbers>;
    def name # _f16 : ScalarCompare<"f16", truth, Shifted<[__, __, __, __, 81, 81], !sub(truth, 1)>.Numbers>;
  }
}

//===--- A 16-bit immediate ---------------------------------------------------------------------------------------===//

class SopkInst<list<int> numbers, list<OperandInfo> results, list<OperandInfo> sources,
               list<Trait> traits = []>
    : GcnInstruction<ScalarUnit, SopkSpace, numbers, results, sources, [Immediate] # traits>;

def s_movk_i32 : SopkInst<[0, 0, 0, 0, 0, 0], [Sgpr<I32>], []>;
def s_getreg_b32 : SopkInst<[18, 17, 17, 18, 17, 17], [Sgpr<I32>], []>;
def s_cmovk_i32 : SopkInst<[2, 1, 1, 2, 2, 2], [Sgpr<I32>], [], [ReadsScc, KeepsRest]>;
let Tied = 0 in {
  def s_addk_i32 : SopkInst<[15, 14, 14, 15, 15, 15], [Sgpr<I32>], [Sgpr<I32>], [WritesScc]>;
  def s_mulk_i32 : SopkInst<[16, 15, 15, 16, 16, 16], [Sgpr<I32>], [Sgpr<I32>]>;
}
def s_setreg_b32 : SopkInst<[19, 18, 18, 19, 18, 18], [], [Sgpr<B32>]>;
def s_setreg_imm32_b32 : SopkInst<[21, 20, 20, 21, 19, 19], [], [Literal<B32>]>;
let Unit = ControlUnit in
def s_waitcnt_vscnt : SopkInst<[__, __, __, 23, 24, __], [], [Sgpr<B32>]>;

//===--- Control --------------------------------------------------------------------------------------------------===//

class Control<list<int> numbers, list<Trait> traits = [Immediate]>
    : GcnInstruction<ControlUnit, SoppSpace, numbers, [], [], traits>;

def s_branch : Control<[2, 2, 2, 2, 32, 32], [Branch]>;
def s_cbranch_scc0 : Control<[4, 4, 4, 4, 33, 33], [Branch, ReadsScc]>;
def s_cbranch_scc1 : Control<[5, 5, 5, 5, 34, 34], [Branch, ReadsScc]>;
def s_cbranch_vccz : Control<[6, 6, 6, 6, 35, 35], [Branch, ReadsVcc]>;
def s_cbranch_vccnz : Control<[7, 7, 7, 7, 36, 36], [Branch, ReadsVcc]>;
def s_cbranch_execz : Control<[8, 8, 8, 8, 37, 37], [Branch, ReadsExec]>;
def s_cbranch_execnz : Control<[9, 9, 9, 9, 38, 38], [Branch, ReadsExec]>;
def s_endpgm : Control<[1, 1, 1, 1, 48, 48], []>;
def s_code_end : Control<[__, __, __, 31, 31, 31], []>;
def s_barrier : Control<[10, 10, 10, 10, 61, __], []>;
def s_icache_inv : Control<[19, 19, 19, 19, 60, 60], []>;
def s_set_gpr_idx_off : Control<[__, 28, 28, __, __, __], []>;
def s_barrier_wait : Control<[__, __, __, __, __, 20]>;
def s_trap : Control<[18, 18, 18, 18, 16, 16]>;
def s_sethalt : Control<[13, 13, 13, 13, 2, 2]>;
def s_sleep : Control<[14, 14, 14, 14, 3, 3]>;
def s_setprio : Control<[15, 15, 15, 15, 53, 53]>;
def s_nop : Control<[0, 0, 0, 0, 0, 0]>;
def s_clause : Control<[__, __, __, 33, 5, 5]>;
def s_delay_alu : Control<[__, __, __, __, 7, 7]>;
def s_set_inst_prefetch_distance : Control<[__, __, __, 32, 4, __]>;
def s_round_mode : Control<[__, __, __, 36, 17, 17]>;
def s_denorm_mode : Control<[__, __, __, 37, 18, 18]>;
def s_sendmsg : Control<[16, 16, 16, 16, 54, 54]>;
def s_waitcnt : Control<[12, 12, 12, 12, 9, __]>;
def s_waitcnt_depctr : Control<[__, __, __, 35, 8, 8]>;
def s_wait_loadcnt : Control<[__, __, __, __, __, 64]>;
def s_wait_storecnt : Control<[__, __, __, __, __, 65]>;
def s_wait_dscnt : Control<[__, __, __, __, __, 70]>;
def s_wait_kmcnt : Control<[__, __, __, __, __, 71]>;
def s_wait_expcnt : Control<[__, __, __, __, __, 68]>;
def s_wait_samplecnt : Control<[__, __, __, __, __, 66]>;
def s_wait_bvhcnt : Control<[__, __, __, __, __, 67]>;
def s_wait_loadcnt_dscnt : Control<[__, __, __, __, __, 72]>;
def s_wait_storecnt_dscnt : Control<[__, __, __, __, __, 73]>;
