// Matrix instructions, and the registers that accumulate for them.

def v_accvgpr_read_b32 : Vop3pInst<[__, 88, 88, __, __, __], Vgpr<B32>, [Agpr], []>;
def v_accvgpr_write_b32 : Vop3pInst<[__, 89, 89, __, __, __], Agpr, [AnySource<B32>], []>;
def v_accvgpr_mov_b32 : Special<[__, 402, 402, __, __, __], [Agpr], [Agpr], [ShortOnly]>;

// A wave multiplies a `size` by `depth` matrix with the transpose of another, and adds a third.
class MfmaInst<list<int> numbers, Element sum, Element first, int size, int depth, list<int> passes,
               Element second = first>
    : Vop3pInst<numbers, Data<sum, !div(!mul(size, size), 64)>,
                [Data<first, !div(!mul(size, depth), 64)>, Data<second, !div(!mul(size, depth), 64)>,
                 OperandInfo<AccumulatorKind, sum, !div(!mul(size, size), 64)>],
                !if(!eq(size, 32), [Mfma, EarlyClobber], [Mfma])> {
  let Passes = passes;
}

def v_mfma_f32_16x16x4_f32 : MfmaInst<[__, 69, 69, __, __, __], F32, F32, 16, 4, [8, 8]>;
def v_mfma_f32_32x32x2_f32 : MfmaInst<[__, 68, 68, __, __, __], F32, F32, 32, 2, [16, 16]>;
def v_mfma_f32_16x16x16_f16 : MfmaInst<[__, 77, 77, __, __, __], F32, F16, 16, 16, [8, 4]>;
def v_mfma_f32_32x32x8_f16 : MfmaInst<[__, 76, 76, __, __, __], F32, F16, 32, 8, [16, 8]>;
def v_mfma_f32_16x16x16_bf16 : MfmaInst<[__, 103, 97, __, __, __], F32, Bf16, 16, 16, [8, 4]>;
def v_mfma_f32_32x32x8_bf16 : MfmaInst<[__, 102, 96, __, __, __], F32, Bf16, 32, 8, [16, 8]>;
def v_mfma_i32_16x16x16_i8 : MfmaInst<[__, 85, __, __, __, __], I32, I8, 16, 16, [8, 0]>;
def v_mfma_i32_32x32x8_i8 : MfmaInst<[__, 84, __, __, __, __], I32, I8, 32, 8, [16, 0]>;
def v_mfma_i32_16x16x32_i8 : MfmaInst<[__, __, 87, __, __, __], I32, I8, 16, 32, [0, 4]>;
def v_mfma_i32_32x32x16_i8 : MfmaInst<[__, __, 86, __, __, __], I32, I8, 32, 16, [0, 8]>;
foreach first = [0, 1] in
  foreach second = [0, 1] in {
    defvar types = [Bf8, Fp8];
    defvar tail = !tolower(!cast<string>(types[first]) # "_" # !cast<string>(types[second]));
    defvar distance = !add(first, first, second);
    def v_mfma_f32_16x16x32_ # tail
        : MfmaInst<Shifted<[__, __, 112, __, __, __], distance>.Numbers,
                   F32, types[first], 16, 32, [0, 4], types[second]>;
    def v_mfma_f32_32x32x16_ # tail
        : MfmaInst<Shifted<[__, __, 116, __, __, __], distance>.Numbers,
                   F32, types[first], 32, 16, [0, 8], types[second]>;
  }
let Needs = [Gfx950] in {
  def v_mfma_f32_16x16x32_f16 : MfmaInst<[__, __, 84, __, __, __], F32, F16, 16, 32, [0, 4]>;
  def v_mfma_f32_32x32x16_f16 : MfmaInst<[__, __, 85, __, __, __], F32, F16, 32, 16, [0, 8]>;
  def v_mfma_f32_16x16x32_bf16 : MfmaInst<[__, __, 53, __, __, __], F32, Bf16, 16, 32, [0, 4]>;
  def v_mfma_f32_32x32x16_bf16 : MfmaInst<[__, __, 55, __, __, __], F32, Bf16, 32, 16, [0, 8]>;
  def v_mfma_i32_16x16x64_i8 : MfmaInst<[__, __, 54, __, __, __], I32, I8, 16, 64, [0, 4]>;
  def v_mfma_i32_32x32x32_i8 : MfmaInst<[__, __, 56, __, __, __], I32, I8, 32, 32, [0, 8]>;
}

// 16 by 16 by 16. On RDNA3 both halves of a wave hold the whole of each factor, and every sum has a register to
// itself. RDNA4 keeps the names, and holds each element once. For integers, `neg` says which factors are signed.
class WmmaInst<list<int> numbers, Element sum, int sums, Element factor, int factors>
    : Vop3pInst<numbers, Vgpr<sum, sums>,
                [Vgpr<factor, factors>, Vgpr<factor, factors>, OperandInfo<AccumulatorKind, sum, sums>],
                [Wmma, EarlyClobber]>;
multiclass Wmmas<list<int> numbers, Element sum, Element factor> {
  def "" : WmmaInst<[__, __, __, __, numbers[4], __], sum, !div(256, sum.Bits), factor, 16>;
  def _gfx12 : WmmaInst<[__, __, __, __, __, numbers[5]], sum, 8, factor, 8>;
}
defm v_wmma_f32_16x16x16_f16 : Wmmas<[__, __, __, __, 64, 64], F32, F16>;
defm v_wmma_f32_16x16x16_bf16 : Wmmas<[__, __, __, __, 65, 65], F32, Bf16>;
defm v_wmma_f16_16x16x16_f16 : Wmmas<[__, __, __, __, 66, 66], F16, F16>;
defm v_wmma_bf16_16x16x16_bf16 : Wmmas<[__, __, __, __, 67, 67], Bf16, Bf16>;
defm v_wmma_i32_16x16x16_iu8 : Wmmas<[__, __, __, __, 68, 68], I32, B8>;
