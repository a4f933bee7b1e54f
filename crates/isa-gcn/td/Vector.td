// The vector ALU. Numbers are those of VOP3, for Gcn1, Cdna2, Cdna3, Rdna2, Rdna3 and Rdna4.

class Special<list<int> numbers, list<OperandInfo> results, list<OperandInfo> sources,
              list<Trait> traits = []>
    : GcnInstruction<VectorUnit, ValuSpace, numbers, results, sources, traits>;
class Valu<list<int> numbers, Element result, list<Element> sources, list<Trait> traits = []>
    : Special<numbers, [Vgpr<result>], !foreach(type, sources, AnySource<type>), traits>;

class Unary<list<int> numbers, Element type> : Valu<numbers, type, [type]>;
class Approximate<list<int> numbers, Element type> : Valu<numbers, type, [type], [Transcendental]>;
class Convert<list<int> numbers, Element to, Element from> : Valu<numbers, to, [from]>;
class Binary<list<int> numbers, Element type, string commuted = "">
    : Valu<numbers, type, [type, type]> { let Commuted = commuted; }
class Commutative<list<int> numbers, Element type> : Binary<numbers, type, NAME>;
class Ternary<list<int> numbers, Element type> : Valu<numbers, type, [type, type, type]>;
// Its first two sources commute.
class MultiplyAdd<list<int> numbers, Element type> : Ternary<numbers, type> { let Commuted = NAME; }
class Accumulate<list<int> numbers, Element type> : MultiplyAdd<numbers, type> { let Tied = 2; }

//===--- Moves ----------------------------------------------------------------------------------------------------===//

def v_nop : Special<[384, 320, 320, 384, 384, 384], [], []>;
let Dual = 8 in def v_mov_b32 : Unary<[385, 321, 321, 385, 385, 385], B32>;
def v_mov_b64 : Unary<[__, __, 376, __, __, __], B64>;
def v_mov_b16 : Unary<[__, __, __, __, 412, __], B16>;
let Dual = 9 in def v_cndmask_b32
    : Special<[256, 256, 256, 257, 257, 257], [Vgpr<B32>], [AnySource<B32>, AnySource<B32>, LaneMask]>;
def v_cndmask_b16 : Special<[__, __, __, __, 605, 605], [Vgpr<B16>], [AnySource<B16>, AnySource<B16>, LaneMask]>;
// It writes its source too.
def v_swap_b32 : Special<[__, 401, 401, 485, 485, 485], [Vgpr<B32>], [Vgpr<B32>], [ShortOnly, KeepsRest]>;
def v_movreld_b32 : Valu<[450, __, __, 450, 450, 450], B32, [B32], [ReadsM0]>;
def v_movrels_b32 : Special<[451, __, __, 451, 451, 451], [Vgpr<B32>], [Vgpr<B32>], [ReadsM0]>;

def v_readfirstlane_b32 : Special<[386, 322, 322, 386, 386, 386], [Sgpr<B32>], [Vgpr<B32>], [ShortOnly, LaneAccess]>;
def v_readlane_b32
    : Special<[257, 649, 649, 864, 864, 864], [Sgpr<B32>], [Vgpr<B32>, SgprOrConstant<B32>], [LaneAccess]>;
def v_writelane_b32 : Special<[258, 650, 650, 865, 865, 865], [Vgpr<B32>], [SgprOrConstant<B32>, SgprOrConstant<B32>],
    [LaneAccess, KeepsRest]>;
def v_permlane16_b32 : Special<[__, __, __, 887, 603, 603], [Vgpr<B32>],
    [Vgpr<B32>, SgprOrConstant<B32>, SgprOrConstant<B32>], [Permute, KeepsRest]>;
def v_permlanex16_b32 : Special<[__, __, __, 888, 604, 604], [Vgpr<B32>],
    [Vgpr<B32>, SgprOrConstant<B32>, SgprOrConstant<B32>], [Permute, KeepsRest]>;
def v_mbcnt_lo_u32_b32 : Binary<[291, 652, 652, 869, 799, 799], B32>;
def v_mbcnt_hi_u32_b32 : Binary<[292, 653, 653, 870, 800, 800], B32>;

//===--- Integers -------------------------------------------------------------------------------------------------===//

let Dual = 16 in def v_add_nc_u32 : Commutative<[__, 308, 308, 293, 293, 293], U32>;
def v_sub_nc_u32 : Binary<[__, 309, 309, 294, 294, 294], U32, "v_subrev_nc_u32">;
def v_subrev_nc_u32 : Binary<[__, 310, 310, 295, 295, 295], U32, "v_sub_nc_u32">;
def v_add_nc_i32 : Commutative<[__, 668, 668, 895, 806, 806], I32>;
def v_sub_nc_i32 : Binary<[__, 669, 669, 886, 805, 805], I32>;

class Carrying<list<int> numbers, list<OperandInfo> carryIn, string commuted>
    : Special<numbers, [Vgpr<U32>, LaneMask], [AnySource<U32>, AnySource<U32>] # carryIn, [CarryOut]> {
  let Commuted = commuted;
}
def v_add_co_u32 : Carrying<[293, 281, 281, 783, 768, 768], [], "v_add_co_u32">;
def v_sub_co_u32 : Carrying<[294, 282, 282, 784, 769, 769], [], "v_subrev_co_u32">;
def v_subrev_co_u32 : Carrying<[295, 283, 283, 793, 770, 770], [], "v_sub_co_u32">;
def v_add_co_ci_u32 : Carrying<[296, 284, 284, 296, 288, 288], [LaneMask], "v_add_co_ci_u32">;
def v_sub_co_ci_u32 : Carrying<[297, 285, 285, 297, 289, 289], [LaneMask], "v_subrev_co_ci_u32">;
def v_subrev_co_ci_u32 : Carrying<[298, 286, 286, 298, 290, 290], [LaneMask], "v_sub_co_ci_u32">;

def v_mul_lo_u32 : Commutative<[361, 645, 645, 361, 812, 812], U32>;
def v_mul_hi_u32 : Commutative<[362, 646, 646, 362, 813, 813], U32>;
def v_mul_u32_u24 : Commutative<[267, 264, 264, 267, 267, 267], U32>;
def v_mul_hi_u32_u24 : Commutative<[268, 265, 265, 268, 268, 268], U32>;
def v_min_u32 : Commutative<[275, 270, 270, 275, 275, 275], U32>;
def v_max_u32 : Commutative<[276, 271, 271, 276, 276, 276], U32>;
def v_mul_hi_i32 : Commutative<[364, 647, 647, 364, 814, 814], I32>;
def v_mul_i32_i24 : Commutative<[265, 262, 262, 265, 265, 265], I32>;
def v_mul_hi_i32_i24 : Commutative<[266, 263, 263, 266, 266, 266], I32>;
def v_min_i32 : Commutative<[273, 268, 268, 273, 273, 273], I32>;
def v_max_i32 : Commutative<[274, 269, 269, 274, 274, 274], I32>;
def v_mad_u32_u24 : MultiplyAdd<[323, 451, 451, 323, 523, 523], U32>;
def v_add3_u32 : MultiplyAdd<[__, 511, 511, 877, 597, 597], U32>;
def v_add_lshl_u32 : MultiplyAdd<[__, 510, 510, 839, 583, 583], U32>;
def v_xad_u32 : MultiplyAdd<[__, 499, 499, 837, 581, 581], U32>;
def v_min3_u32 : MultiplyAdd<[339, 466, 466, 339, 539, 539], U32>;
def v_max3_u32 : MultiplyAdd<[342, 469, 469, 342, 542, 542], U32>;
def v_med3_u32 : MultiplyAdd<[345, 472, 472, 345, 545, 545], U32>;
def v_minmax_u32 : MultiplyAdd<[__, __, __, __, 611, 611], U32>;
def v_maxmin_u32 : MultiplyAdd<[__, __, __, __, 610, 610], U32>;
def v_sad_u32 : MultiplyAdd<[349, 476, 476, 349, 549, 549], U32>;
def v_sad_u16 : MultiplyAdd<[348, 475, 475, 348, 548, 548], U32>;
def v_sad_u8 : MultiplyAdd<[346, 473, 473, 346, 546, 546], U32>;
def v_lerp_u8 : MultiplyAdd<[333, 461, 461, 333, 533, 533], U32>;
def v_mad_i32_i24 : MultiplyAdd<[322, 450, 450, 322, 522, 522], I32>;
def v_min3_i32 : MultiplyAdd<[338, 465, 465, 338, 538, 538], I32>;
def v_max3_i32 : MultiplyAdd<[341, 468, 468, 341, 541, 541], I32>;
def v_med3_i32 : MultiplyAdd<[344, 471, 471, 344, 544, 544], I32>;
def v_minmax_i32 : MultiplyAdd<[__, __, __, __, 613, 613], I32>;
def v_maxmin_i32 : MultiplyAdd<[__, __, __, __, 612, 612], I32>;
def v_lshl_add_u32 : Ternary<[__, 509, 509, 838, 582, 582], U32>;
def v_bfe_u32 : Ternary<[328, 456, 456, 328, 528, 528], U32>;
def v_bfe_i32 : Valu<[329, 457, 457, 329, 529, 529], I32, [I32, U32, U32]>;
let Needs = [WideAdd] in def v_lshl_add_u64 : Valu<[__, __, 520, __, __, __], U64, [U64, U32, U64]>;
// RDNA3 starts to write the result before it has read the factors.
def v_mad_u64_u32 : Special<[__, 488, 488, 374, 766, 766], [Vgpr<U64>, LaneMask],
    [AnySource<U32>, AnySource<U32>, AnySource<U64>], [CarryOut, EarlyClobber]>;
def v_mad_i64_i32 : Special<[__, 489, 489, 375, 767, 767], [Vgpr<I64>, LaneMask],
    [AnySource<I32>, AnySource<I32>, AnySource<I64>], [CarryOut, EarlyClobber]>;

let Dual = 18 in def v_and_b32 : Commutative<[283, 275, 275, 283, 283, 283], B32>;
def v_or_b32 : Commutative<[284, 276, 276, 284, 284, 284], B32>;
def v_xor_b32 : Commutative<[285, 277, 277, 285, 285, 285], B32>;
def v_xnor_b32 : Commutative<[__, 317, 317, 286, 286, 286], B32>;
def v_and_or_b32 : MultiplyAdd<[__, 513, 513, 881, 599, 599], B32>;
def v_or3_b32 : MultiplyAdd<[__, 514, 514, 882, 600, 600], B32>;
def v_xor3_b32 : MultiplyAdd<[__, __, __, 376, 576, 576], B32>;
def v_lshl_or_b32 : Ternary<[__, 512, 512, 879, 598, 598], B32>;
def v_bfi_b32 : Ternary<[330, 458, 458, 330, 530, 530], B32>;
def v_alignbit_b32 : Ternary<[334, 462, 462, 334, 534, 534], B32>;
def v_alignbyte_b32 : Ternary<[335, 463, 463, 335, 535, 535], B32>;
def v_perm_b32 : Ternary<[__, 493, 493, 836, 580, 580], B32>;
// Its truth table is spread over the fields of `omod`, `abs` and `neg`, from the top bit down.
let Needs = [Gfx950] in {
  def v_bitop3_b32 : Ternary<[__, __, 564, __, __, __], B32>;
  def v_bitop3_b16 : Ternary<[__, __, 563, __, __, __], B16>;
}
def v_not_b32 : Unary<[439, 363, 363, 439, 439, 439], B32>;
def v_bfrev_b32 : Unary<[440, 364, 364, 440, 440, 440], B32>;
def v_clz_i32_u32 : Unary<[441, 365, 365, 441, 441, 441], B32>;
def v_ctz_i32_b32 : Unary<[442, 366, 366, 442, 442, 442], B32>;
def v_cls_i32 : Unary<[443, 367, 367, 443, 443, 443], B32>;
def v_bfm_b32 : Binary<[286, 659, 659, 867, 797, 797], B32>;
def v_bcnt_u32_b32 : Binary<[290, 651, 651, 868, 798, 798], B32>;

// The count comes first in the `rev` forms.
let Dual = 17 in def v_lshlrev_b32 : Binary<[282, 274, 274, 282, 280, 280], B32>;
def v_lshrrev_b32 : Binary<[278, 272, 272, 278, 281, 281], B32>;
def v_ashrrev_i32 : Binary<[280, 273, 273, 280, 282, 282], I32>;
def v_lshlrev_b64 : Valu<[__, 655, 655, 767, 828, 287], B64, [U32, B64], [OneScalarSource]>;
def v_lshrrev_b64 : Valu<[__, 656, 656, 768, 829, 829], B64, [U32, B64], [OneScalarSource]>;
def v_ashrrev_i64 : Valu<[__, 657, 657, 769, 830, 830], I64, [U32, I64], [OneScalarSource]>;
def v_lshl_b64 : Valu<[353, __, __, __, __, __], B64, [B64, U32]>;
def v_lshr_b64 : Valu<[354, __, __, __, __, __], B64, [B64, U32]>;
def v_ashr_i64 : Valu<[355, __, __, __, __, __], I64, [I64, U32]>;
def v_lshl_b32 : Binary<[281, __, __, __, __, __], B32>;
def v_lshr_b32 : Binary<[277, __, __, __, __, __], B32>;
def v_ashr_i32 : Binary<[279, __, __, __, __, __], I32>;

def v_add_nc_u16 : Commutative<[__, 294, 294, 771, 771, 771], U16>;
def v_mul_lo_u16 : Commutative<[__, 297, 297, 773, 773, 773], U16>;
def v_min_u16 : Commutative<[__, 305, 305, 779, 779, 779], U16>;
def v_max_u16 : Commutative<[__, 303, 303, 777, 777, 777], U16>;
def v_add_nc_i16 : Commutative<[__, 670, 670, 781, 781, 781], I16>;
def v_min_i16 : Commutative<[__, 306, 306, 780, 780, 780], I16>;
def v_max_i16 : Commutative<[__, 304, 304, 778, 778, 778], I16>;
def v_sub_nc_u16 : Binary<[__, 295, 295, 772, 772, 772], U16>;
def v_subrev_u16 : Binary<[__, 296, 296, __, __, __], U16>;
def v_sub_nc_i16 : Binary<[__, 671, 671, 782, 782, 782], I16>;
def v_ashrrev_i16 : Binary<[__, 300, 300, 776, 826, 826], I16>;
def v_lshlrev_b16 : Binary<[__, 298, 298, 788, 824, 824], B16>;
def v_lshrrev_b16 : Binary<[__, 299, 299, 775, 825, 825], B16>;
def v_and_b16 : Commutative<[__, __, __, __, 866, 866], B16>;
def v_or_b16 : Commutative<[__, __, __, __, 867, 867], B16>;
def v_xor_b16 : Commutative<[__, __, __, __, 868, 868], B16>;
def v_not_b16 : Unary<[__, __, __, __, 489, 489], B16>;
def v_mad_u16 : MultiplyAdd<[__, 516, 516, 832, 577, 577], U16>;
def v_mad_legacy_u16 : MultiplyAdd<[__, 491, 491, __, __, __], U16>;
def v_min3_u16 : MultiplyAdd<[__, 502, 502, 851, 587, 587], U16>;
def v_max3_u16 : MultiplyAdd<[__, 505, 505, 854, 590, 590], U16>;
def v_med3_u16 : MultiplyAdd<[__, 508, 508, 857, 593, 593], U16>;
def v_mad_i16 : MultiplyAdd<[__, 517, 517, 862, 595, 595], I16>;
def v_mad_legacy_i16 : MultiplyAdd<[__, 492, 492, __, __, __], I16>;
def v_min3_i16 : MultiplyAdd<[__, 501, 501, 850, 586, 586], I16>;
def v_max3_i16 : MultiplyAdd<[__, 504, 504, 853, 589, 589], I16>;
def v_med3_i16 : MultiplyAdd<[__, 507, 507, 856, 592, 592], I16>;
def v_mad_u32_u16 : Valu<[__, 497, 497, 883, 601, 601], U32, [U16, U16, U32]>;
def v_mad_i32_i16 : Valu<[__, 498, 498, 885, 602, 602], I32, [I16, I16, I32]>;

//===--- Floating point -------------------------------------------------------------------------------------------===//

let Dual = 4 in def v_add_f32 : Commutative<[259, 257, 257, 259, 259, 259], F32>;
let Dual = 5 in def v_sub_f32 : Binary<[260, 258, 258, 260, 260, 260], F32, "v_subrev_f32">;
let Dual = 6 in def v_subrev_f32 : Binary<[261, 259, 259, 261, 261, 261], F32, "v_sub_f32">;
let Dual = 3 in def v_mul_f32 : Commutative<[264, 261, 261, 264, 264, 264], F32>;
let Dual = 7 in def v_mul_dx9_zero_f32 : Commutative<[263, 673, 673, 263, 263, 263], F32>;
let Dual = 10 in def v_max_f32 : Commutative<[272, 267, 267, 272, 272, 278], F32>;
let Dual = 11 in def v_min_f32 : Commutative<[271, 266, 266, 271, 271, 277], F32>;
let Dual = 0 in def v_fmac_f32 : Accumulate<[__, 315, 315, 299, 299, 299], F32>;
def v_minimum_f32 : Commutative<[__, __, __, __, __, 869], F32>;
def v_maximum_f32 : Commutative<[__, __, __, __, __, 870], F32>;
def v_min_legacy_f32 : Binary<[269, __, __, __, __, __], F32>;
def v_max_legacy_f32 : Binary<[270, __, __, __, __, __], F32>;
def v_fma_f32 : MultiplyAdd<[331, 459, 459, 331, 531, 531], F32>;
def v_min3_f32 : MultiplyAdd<[337, 464, 464, 337, 537, 553], F32>;
def v_max3_f32 : MultiplyAdd<[340, 467, 467, 340, 540, 554], F32>;
def v_med3_f32 : MultiplyAdd<[343, 470, 470, 343, 543, 561], F32>;
def v_minmax_f32 : MultiplyAdd<[__, __, __, __, 607, 616], F32>;
def v_maxmin_f32 : MultiplyAdd<[__, __, __, __, 606, 617], F32>;
// `mad` and `mac` round the product, and flush denormals.
def v_mad_f32 : MultiplyAdd<[321, 449, __, __, __, __], F32>;
def v_mac_f32 : Accumulate<[287, 278, __, __, __, __], F32>;

// One operand is the literal: the factor (`mk`) or the addend (`ak`).
class LiteralFactor<list<int> numbers, Element type>
    : Special<numbers, [Vgpr<type>], [AnySource<type>, Literal<type>, Vgpr<type>], [ShortOnly]>;
class LiteralAddend<list<int> numbers, Element type>
    : Special<numbers, [Vgpr<type>], [AnySource<type>, Vgpr<type>, Literal<type>], [ShortOnly]>;
let Dual = 2 in def v_fmamk_f32 : LiteralFactor<[__, __, 279, 300, 300, 300], F32>;
let Dual = 1 in def v_fmaak_f32 : LiteralAddend<[__, __, 280, 301, 301, 301], F32>;
def v_madmk_f32 : LiteralFactor<[288, 279, __, __, __, __], F32>;
def v_madak_f32 : LiteralAddend<[289, 280, __, __, __, __], F32>;
def v_fmamk_f16 : LiteralFactor<[__, __, __, 311, 311, 311], F16>;
def v_fmaak_f16 : LiteralAddend<[__, __, __, 312, 312, 312], F16>;

def v_add_f64 : Commutative<[356, 640, 640, 356, 807, 258], F64>;
def v_mul_f64 : Commutative<[357, 641, 641, 357, 808, 262], F64>;
def v_min_f64 : Commutative<[358, 642, 642, 358, 809, 269], F64>;
def v_max_f64 : Commutative<[359, 643, 643, 359, 810, 270], F64>;
def v_minimum_f64 : Commutative<[__, __, __, __, __, 833], F64>;
def v_maximum_f64 : Commutative<[__, __, __, __, __, 834], F64>;
def v_fma_f64 : MultiplyAdd<[332, 460, 460, 332, 532, 532], F64>;
def v_fmac_f64 : Accumulate<[__, 260, 260, __, __, __], F64>;

def v_add_f16 : Commutative<[__, 287, 287, 306, 306, 306], F16>;
def v_mul_f16 : Commutative<[__, 290, 290, 309, 309, 309], F16>;
def v_min_f16 : Commutative<[__, 302, 302, 314, 314, 304], F16>;
def v_max_f16 : Commutative<[__, 301, 301, 313, 313, 305], F16>;
def v_minimum_f16 : Commutative<[__, __, __, __, __, 871], F16>;
def v_maximum_f16 : Commutative<[__, __, __, __, __, 872], F16>;
def v_sub_f16 : Binary<[__, 288, 288, 307, 307, 307], F16, "v_subrev_f16">;
def v_subrev_f16 : Binary<[__, 289, 289, 308, 308, 308], F16, "v_sub_f16">;
def v_fma_f16 : MultiplyAdd<[__, 518, 518, 843, 584, 584], F16>;
def v_fma_legacy_f16 : MultiplyAdd<[__, 494, 494, __, __, __], F16>;
def v_min3_f16 : MultiplyAdd<[__, 500, 500, 849, 585, 555], F16>;
def v_max3_f16 : MultiplyAdd<[__, 503, 503, 852, 588, 556], F16>;
def v_med3_f16 : MultiplyAdd<[__, 506, 506, 855, 591, 562], F16>;
def v_minmax_f16 : MultiplyAdd<[__, __, __, __, 609, 618], F16>;
def v_maxmin_f16 : MultiplyAdd<[__, __, __, __, 608, 619], F16>;
def v_fmac_f16 : Accumulate<[__, __, __, 310, 310, 310], F16>;

// An operation in each precision.
multiclass Precisions<list<int> half, list<int> single, list<int> double, list<Trait> traits = []> {
  def _f16 : Valu<half, F16, [F16], traits>;
  def _f32 : Valu<single, F32, [F32], traits>;
  def _f64 : Valu<double, F64, [F64], traits>;
}
defm v_trunc : Precisions<[__, 390, 390, 477, 477, 477], [417, 348, 348, 417, 417, 417], [__, 343, 343, 407, 407, 407]>;
defm v_ceil : Precisions<[__, 389, 389, 476, 476, 476], [418, 349, 349, 418, 418, 418], [__, 344, 344, 408, 408, 408]>;
defm v_floor : Precisions<[__, 388, 388, 475, 475, 475], [420, 351, 351, 420, 420, 420], [__, 346, 346, 410, 410, 410]>;
defm v_rndne : Precisions<[__, 391, 391, 478, 478, 478], [419, 350, 350, 419, 419, 419], [__, 345, 345, 409, 409, 409]>;
defm v_fract
    : Precisions<[__, 392, 392, 479, 479, 479], [416, 347, 347, 416, 416, 416], [446, 370, 370, 446, 446, 446]>;
defm v_frexp_mant
    : Precisions<[__, 386, 386, 473, 473, 473], [448, 372, 372, 448, 448, 448], [445, 369, 369, 445, 445, 445]>;
defm v_rcp : Precisions<[__, 381, 381, 468, 468, 468], [426, 354, 354, 426, 426, 426], [431, 357, 357, 431, 431, 431],
    [Transcendental]>;
defm v_rsq : Precisions<[__, 383, 383, 470, 470, 470], [430, 356, 356, 430, 430, 430], [433, 358, 358, 433, 433, 433],
    [Transcendental]>;
defm v_sqrt : Precisions<[__, 382, 382, 469, 469, 469], [435, 359, 359, 435, 435, 435], [436, 360, 360, 436, 436, 436],
    [Transcendental]>;
// The base is 2, and angles are in turns.
def v_exp_f32 : Approximate<[421, 352, 352, 421, 421, 421], F32>;
def v_log_f32 : Approximate<[423, 353, 353, 423, 423, 423], F32>;
def v_sin_f32 : Approximate<[437, 361, 361, 437, 437, 437], F32>;
def v_cos_f32 : Approximate<[438, 362, 362, 438, 438, 438], F32>;
def v_rcp_iflag_f32 : Approximate<[427, 355, 355, 427, 427, 427], F32>;
def v_exp_f16 : Approximate<[__, 385, 385, 472, 472, 472], F16>;
def v_log_f16 : Approximate<[__, 384, 384, 471, 471, 471], F16>;
def v_sin_f16 : Approximate<[__, 393, 393, 480, 480, 480], F16>;
def v_cos_f16 : Approximate<[__, 394, 394, 481, 481, 481], F16>;

class ScalarApproximate<list<int> numbers, Element type>
    : Special<numbers, [Sgpr<type>], [SgprOrConstant<type>], [Transcendental]>;
def v_s_exp_f32 : ScalarApproximate<[__, __, __, __, __, 640], F32>;
def v_s_log_f32 : ScalarApproximate<[__, __, __, __, __, 642], F32>;
def v_s_rcp_f32 : ScalarApproximate<[__, __, __, __, __, 644], F32>;
def v_s_rsq_f32 : ScalarApproximate<[__, __, __, __, __, 646], F32>;
def v_s_sqrt_f32 : ScalarApproximate<[__, __, __, __, __, 648], F32>;
def v_s_exp_f16 : ScalarApproximate<[__, __, __, __, __, 641], F16>;
def v_s_log_f16 : ScalarApproximate<[__, __, __, __, __, 643], F16>;
def v_s_rcp_f16 : ScalarApproximate<[__, __, __, __, __, 645], F16>;
def v_s_rsq_f16 : ScalarApproximate<[__, __, __, __, __, 647], F16>;
def v_s_sqrt_f16 : ScalarApproximate<[__, __, __, __, __, 649], F16>;

def v_ldexp_f16 : Valu<[__, 307, 307, 315, 315, 315], F16, [F16, I16]>;
def v_ldexp_f32 : Valu<[299, 648, 648, 866, 796, 796], F32, [F32, I32]>;
def v_ldexp_f64 : Valu<[360, 644, 644, 360, 811, 811], F64, [F64, I32]>;
def v_frexp_exp_i16_f16 : Convert<[__, 387, 387, 474, 474, 474], I16, F16>;
def v_frexp_exp_i32_f32 : Convert<[447, 371, 371, 447, 447, 447], I32, F32>;
def v_frexp_exp_i32_f64 : Convert<[444, 368, 368, 444, 444, 444], I32, F64>;
def v_trig_preop_f64 : Valu<[372, 658, 658, 372, 815, 815], F64, [F64, U32]>;

// The steps of an IEEE division.
def v_div_scale_f32 : Special<[365, 480, 480, 365, 764, 764], [Vgpr<F32>, LaneMask],
    [AnySource<F32>, AnySource<F32>, AnySource<F32>], [CarryOut]>;
def v_div_scale_f64 : Special<[366, 481, 481, 366, 765, 765], [Vgpr<F64>, LaneMask],
    [AnySource<F64>, AnySource<F64>, AnySource<F64>], [CarryOut]>;
def v_div_fmas_f32 : Valu<[367, 482, 482, 367, 567, 567], F32, [F32, F32, F32], [ReadsVcc]>;
def v_div_fmas_f64 : Valu<[368, 483, 483, 368, 568, 568], F64, [F64, F64, F64], [ReadsVcc]>;
def v_div_fixup_f16 : Ternary<[__, 519, 519, 863, 596, 596], F16>;
def v_div_fixup_legacy_f16 : Ternary<[__, 495, 495, __, __, __], F16>;
def v_div_fixup_f32 : Ternary<[351, 478, 478, 351, 551, 551], F32>;
def v_div_fixup_f64 : Ternary<[352, 479, 479, 352, 552, 552], F64>;

//===--- Conversions ----------------------------------------------------------------------------------------------===//

// `v_cvt_TO_FROM`, and the one that goes back.
multiclass Conversions<Element to, Element from, list<int> there, list<int> back> {
  defvar toName = !tolower(!cast<string>(to));
  defvar fromName = !tolower(!cast<string>(from));
  def _ # toName # _ # fromName : Convert<there, to, from>;
  def _ # fromName # _ # toName : Convert<back, from, to>;
}
defm v_cvt : Conversions<F32, I32, [389, 325, 325, 389, 389, 389], [392, 328, 328, 392, 392, 392]>;
defm v_cvt : Conversions<F32, U32, [390, 326, 326, 390, 390, 390], [391, 327, 327, 391, 391, 391]>;
defm v_cvt : Conversions<F64, I32, [388, 324, 324, 388, 388, 388], [387, 323, 323, 387, 387, 387]>;
defm v_cvt : Conversions<F64, U32, [406, 342, 342, 406, 406, 406], [405, 341, 341, 405, 405, 405]>;
defm v_cvt : Conversions<F16, I16, [__, 378, 378, 465, 465, 465], [__, 380, 380, 467, 467, 467]>;
defm v_cvt : Conversions<F16, U16, [__, 377, 377, 464, 464, 464], [__, 379, 379, 466, 466, 466]>;
defm v_cvt : Conversions<F32, F16, [395, 331, 331, 395, 395, 395], [394, 330, 330, 394, 394, 394]>;
defm v_cvt : Conversions<F32, F64, [399, 335, 335, 399, 399, 399], [400, 336, 336, 400, 400, 400]>;
foreach byte = 0...3 in
  def v_cvt_f32_ubyte # byte : Convert<Shifted<[401, 337, 337, 401, 401, 401], byte>.Numbers, F32, B32>;
def v_cvt_floor_i32_f32 : Convert<[397, 333, 333, 397, 397, 397], I32, F32>;
def v_cvt_nearest_i32_f32 : Convert<[396, 332, 332, 396, 396, 396], I32, F32>;
def v_cvt_i32_i16 : Convert<[__, __, __, __, 490, 490], I32, I16>;
def v_cvt_u32_u16 : Convert<[__, __, __, __, 491, 491], U32, U16>;
def v_cvt_pk_rtz_f16_f32 : Valu<[303, 662, 662, 303, 303, 303], B32, [F32, F32]>;
def v_cvt_pk_u16_u32 : Valu<[304, 663, 663, 874, 803, 803], B32, [U32, U32]>;
def v_cvt_pk_i16_i32 : Valu<[305, 664, 664, 875, 804, 804], B32, [I32, I32]>;
def v_pack_b32_f16 : Valu<[__, 672, 672, 785, 785, 785], B32, [F16, F16]>;
let Needs = [Gfx950] in {
  def v_cvt_pk_f16_f32 : Valu<[__, __, 615, __, __, __], B32, [F32, F32]>;
  def v_cvt_pk_bf16_f32 : Valu<[__, __, 616, __, __, __], B32, [F32, F32]>;
  def v_cvt_f32_bf16 : Convert<[__, __, 411, __, __, __], F32, Bf16>;
}

//===--- Compares -------------------------------------------------------------------------------------------------===//

// `v_cmpx` writes EXEC too. On RDNA it writes nothing else, and its result is given as EXEC.
multiclass CompareBothWays<string condition, string mirrored, int truth, Element type, Element second,
                           list<int> plain, list<int> masking> {
  defvar suffix = "_" # !tolower(!cast<string>(type));
  foreach x = ["", "x"] in {
    defvar stem = "v_cmp" # x # "_";
    let Condition = truth, Commuted = !if(!empty(mirrored), "", stem # mirrored # suffix) in
    def x # _ # condition # suffix
        : Special<!if(!empty(x), plain, masking), [LaneMask], [AnySource<type>, AnySource<second>],
                  !if(!empty(x), [Compare], [Compare, WritesExec])>;
  }
}

// The numbers are those of `lt`, which the other conditions follow in the order of their codes. RDNA2 keeps the
// unordered half of the f16 ones `gap` further on.
class CompareNumbers<list<int> first, int truth, int gap> {
  list<int> Numbers = !foreach(at, !range(first), !if(!eq(first[at], __), __,
      !add(first[at], truth, -1, !if(!and(!eq(at, 3), !ge(truth, 8)), gap, 0))));
}
multiclass Compares<Element type, list<int> plain, list<int> masking, int gap = 0> {
  defvar names = !if(type.IsFloat, FloatConditions, ["f", "lt", "eq", "le", "gt", "ne", "ge"]);
  foreach truth = !range(1, !size(names)) in
    defm "" : CompareBothWays<names[truth], names[Mirrored<truth>.Code], truth, type, type,
                              CompareNumbers<plain, truth, gap>.Numbers, CompareNumbers<masking, truth, gap>.Numbers>;
}
defm v_cmp : Compares<F16, [__, 33, 33, 201, 1, 1], [__, 49, 49, 217, 129, 129], 24>;
defm v_cmp : Compares<F32, [1, 65, 65, 1, 17, 17], [17, 81, 81, 17, 145, 145]>;
defm v_cmp : Compares<F64, [33, 97, 97, 33, 33, 33], [49, 113, 113, 49, 161, 161]>;
defm v_cmp : Compares<I16, [__, 161, 161, 137, 49, 49], [__, 177, 177, 153, 177, 177]>;
defm v_cmp : Compares<U16, [__, 169, 169, 169, 57, 57], [__, 185, 185, 185, 185, 185]>;
defm v_cmp : Compares<I32, [129, 193, 193, 129, 65, 65], [145, 209, 209, 145, 193, 193]>;
defm v_cmp : Compares<U32, [193, 201, 201, 193, 73, 73], [209, 217, 217, 209, 201, 201]>;
defm v_cmp : Compares<I64, [161, 225, 225, 161, 81, 81], [177, 241, 241, 177, 209, 209]>;
defm v_cmp : Compares<U64, [225, 233, 233, 225, 89, 89], [241, 249, 249, 241, 217, 217]>;
// The second source has a bit for each class of value. These have no condition.
defm v_cmp : CompareBothWays<"class", "", 0, F16, U16, [__, 20, 20, 143, 125, 125], [__, 21, 21, 159, 253, 253]>;
defm v_cmp : CompareBothWays<"class", "", 0, F32, U32, [136, 16, 16, 136, 126, 126], [152, 17, 17, 152, 254, 254]>;
defm v_cmp : CompareBothWays<"class", "", 0, F64, U32, [168, 18, 18, 168, 127, 127], [184, 19, 19, 184, 255, 255]>;

//===--- Packed arithmetic ----------------------------------------------------------------------------------------===//

class Vop3pInst<list<int> numbers, OperandInfo result, list<OperandInfo> sources, list<Trait> traits>
    : GcnInstruction<VectorUnit, Vop3pSpace, numbers, [result], sources, traits>;
class Pairs<list<int> numbers, Element type, int sources = 2>
    : Vop3pInst<numbers, Vgpr<type, 2>, !listsplat(AnySource<type, 2>, sources), [Packed]>;

def v_pk_add_f16 : Pairs<[__, 15, 15, 15, 15, 15], F16>;
def v_pk_mul_f16 : Pairs<[__, 16, 16, 16, 16, 16], F16>;
def v_pk_min_f16 : Pairs<[__, 17, 17, 17, 17, 27], F16>;
def v_pk_max_f16 : Pairs<[__, 18, 18, 18, 18, 28], F16>;
def v_pk_fma_f16 : Pairs<[__, 14, 14, 14, 14, 14], F16, 3>;
def v_pk_add_u16 : Pairs<[__, 10, 10, 10, 10, 10], U16>;
def v_pk_sub_u16 : Pairs<[__, 11, 11, 11, 11, 11], U16>;
def v_pk_mul_lo_u16 : Pairs<[__, 1, 1, 1, 1, 1], U16>;
def v_pk_min_u16 : Pairs<[__, 13, 13, 13, 13, 13], U16>;
def v_pk_max_u16 : Pairs<[__, 12, 12, 12, 12, 12], U16>;
def v_pk_lshlrev_b16 : Pairs<[__, 4, 4, 4, 4, 4], U16>;
def v_pk_lshrrev_b16 : Pairs<[__, 5, 5, 5, 5, 5], U16>;
def v_pk_add_i16 : Pairs<[__, 2, 2, 2, 2, 2], I16>;
def v_pk_sub_i16 : Pairs<[__, 3, 3, 3, 3, 3], I16>;
def v_pk_min_i16 : Pairs<[__, 8, 8, 8, 8, 8], I16>;
def v_pk_max_i16 : Pairs<[__, 7, 7, 7, 7, 7], I16>;
def v_pk_ashrrev_i16 : Pairs<[__, 6, 6, 6, 6, 6], I16>;
def v_pk_mad_u16 : Pairs<[__, 9, 9, 9, 9, 9], U16, 3>;
def v_pk_mad_i16 : Pairs<[__, 0, 0, 0, 0, 0], I16, 3>;
def v_pk_add_f32 : Pairs<[__, 50, 50, __, __, __], F32>;
def v_pk_mul_f32 : Pairs<[__, 49, 49, __, __, __], F32>;
def v_pk_fma_f32 : Pairs<[__, 48, 48, __, __, __], F32, 3>;
def v_pk_mov_b32 : Pairs<[__, 51, 51, __, __, __], B32>;

defvar Mixed = !listsplat(AnySource<F32>, 3);
def v_fma_mix_f32 : Vop3pInst<[__, 32, 32, 32, 32, 32], Vgpr<F32>, Mixed, [Mix]>;
def v_fma_mixlo_f16 : Vop3pInst<[__, 33, 33, 33, 33, 33], Vgpr<F16>, Mixed, [Mix, KeepsRest]>;
def v_fma_mixhi_f16 : Vop3pInst<[__, 34, 34, 34, 34, 34], Vgpr<F16>, Mixed, [Mix, KeepsRest, HighHalf]>;

class Dot<list<int> numbers, Element sum, OperandInfo factor, list<Trait> traits = []>
    : Vop3pInst<numbers, Vgpr<sum>, [factor, factor, AnySource<sum>], [DotProduct] # traits>;
def v_dot2_f32_f16 : Dot<[__, 35, 35, 19, 19, 19], F32, AnySource<F16, 2>, [Packed]>;
let Needs = [DotBf16] in
def v_dot2_f32_bf16 : Dot<[__, __, 26, __, 26, 26], F32, AnySource<Bf16, 2>, [Packed]>;
def v_dot2_i32_i16 : Dot<[__, 38, 38, 20, __, __], I32, AnySource<I16, 2>, [Packed]>;
def v_dot2_u32_u16 : Dot<[__, 39, 39, 21, __, __], U32, AnySource<U16, 2>, [Packed]>;
def v_dot4_i32_i8 : Dot<[__, 40, 40, 22, __, __], I32, AnySource<B32>>;
def v_dot8_i32_i4 : Dot<[__, 42, 42, 24, __, __], I32, AnySource<B32>>;
def v_dot4_u32_u8 : Dot<[__, 41, 41, 23, 23, 23], U32, AnySource<B32>>;
def v_dot8_u32_u4 : Dot<[__, 43, 43, 25, 25, 25], U32, AnySource<B32>>;
// `neg` says which factors are signed.
def v_dot4_i32_iu8 : Dot<[__, __, __, __, 22, 22], I32, AnySource<B32>>;
def v_dot8_i32_iu4 : Dot<[__, __, __, __, 24, 24], I32, AnySource<B32>>;
let Tied = 2 in {
  let Dual = 12 in def v_dot2acc_f32_f16
    : Valu<[__, 311, 311, 258, 258, __], F32, [B32, B32, F32], [ShortOnly, DotProduct]>;
  def v_dot4c_i32_i8 : Valu<[__, 313, 313, 269, __, __], I32, [B32, B32, I32], [ShortOnly, DotProduct]>;
}
