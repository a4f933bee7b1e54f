// Memory instructions. Numbers are for Gcn1, Cdna2, Cdna3, Rdna2, Rdna3 and Rdna4.

//===--- Scalar memory --------------------------------------------------------------------------------------------===//

class ScalarLoad<list<int> numbers, Element type, int count = 1, int base = 2>
    : GcnInstruction<ScalarMemoryUnit, SmemSpace, numbers, [Sgpr<type, count>],
                  [Sgpr<B32, base>, Optional<ScalarKind, U32>], []> {
  let Access = LoadAccess;
}
foreach power = 0...4 in {
  defvar size = "load_b" # !shl(32, power);
  def s_ # size : ScalarLoad<!listsplat(power, 6), B32, !shl(1, power)>;
  def s_buffer_ # size
      : ScalarLoad<Shifted<[8, 8, 8, 8, 8, 16], power>.Numbers, B32, !shl(1, power), 4>;
}
def s_memtime : GcnInstruction<ScalarMemoryUnit, SmemSpace, [30, 36, 36, 36, __, __], [Sgpr<B64>], [], [ReadsClock]>;
def s_load_b96 : ScalarLoad<[__, __, __, __, __, 5], B32, 3>;
def s_load_u8 : ScalarLoad<[__, __, __, __, __, 9], U8>;
def s_load_i8 : ScalarLoad<[__, __, __, __, __, 8], I8>;
def s_load_u16 : ScalarLoad<[__, __, __, __, __, 11], U16>;
def s_load_i16 : ScalarLoad<[__, __, __, __, __, 10], I16>;

//===--- LDS ------------------------------------------------------------------------------------------------------===//

class Lds<list<int> numbers, Access access, list<OperandInfo> results, list<OperandInfo> data,
          list<Trait> traits = []>
    : GcnInstruction<LdsUnit, DsSpace, numbers, results, [Vgpr<U32>] # data, traits> {
  let Access = access;
}
class LdsLoad<list<int> numbers, Element type, int count = 1, list<Trait> traits = []>
    : Lds<numbers, LoadAccess, [Data<type, count>], [], traits>;
class LdsStore<list<int> numbers, Element type, int count = 1, list<Trait> traits = []>
    : Lds<numbers, StoreAccess, [], [Data<type, count>], traits>;
class LdsStoreTwo<list<int> numbers, Element type, list<Trait> traits = []>
    : Lds<numbers, StoreAccess, [], [Data<type>, Data<type>], [TwoAddresses] # traits>;

def ds_load_u8 : LdsLoad<[58, 58, 58, 58, 58, 58], U8>;
def ds_load_i8 : LdsLoad<[57, 57, 57, 57, 57, 57], I8>;
def ds_load_u16 : LdsLoad<[60, 60, 60, 60, 60, 60], U16>;
def ds_load_i16 : LdsLoad<[59, 59, 59, 59, 59, 59], I16>;
def ds_load_b32 : LdsLoad<[54, 54, 54, 54, 54, 54], B32>;
def ds_load_b64 : LdsLoad<[118, 118, 118, 118, 118, 118], B32, 2>;
def ds_load_b96 : LdsLoad<[__, 254, 254, 254, 254, 254], B32, 3>;
def ds_load_b128 : LdsLoad<[__, 255, 255, 255, 255, 255], B32, 4>;
def ds_load_u8_d16 : LdsLoad<[__, 86, 86, 162, 162, 162], U8, 1, [KeepsRest]>;
def ds_load_i8_d16 : LdsLoad<[__, 88, 88, 164, 164, 164], I8, 1, [KeepsRest]>;
def ds_load_u16_d16 : LdsLoad<[__, 90, 90, 166, 166, 166], U16, 1, [KeepsRest]>;
def ds_load_u8_d16_hi : LdsLoad<[__, 87, 87, 163, 163, 163], U8, 1, [KeepsRest, HighHalf]>;
def ds_load_i8_d16_hi : LdsLoad<[__, 89, 89, 165, 165, 165], I8, 1, [KeepsRest, HighHalf]>;
def ds_load_u16_d16_hi : LdsLoad<[__, 91, 91, 167, 167, 167], U16, 1, [KeepsRest, HighHalf]>;
def ds_load_2addr_b32 : LdsLoad<[55, 55, 55, 55, 55, 55], B32, 2, [TwoAddresses]>;
def ds_load_2addr_b64 : LdsLoad<[119, 119, 119, 119, 119, 119], B64, 2, [TwoAddresses]>;
def ds_load_2addr_stride64_b32 : LdsLoad<[56, 56, 56, 56, 56, 56], B32, 2, [TwoAddresses, Stride64]>;
def ds_load_2addr_stride64_b64 : LdsLoad<[120, 120, 120, 120, 120, 120], B64, 2, [TwoAddresses, Stride64]>;
def ds_store_b8 : LdsStore<[30, 30, 30, 30, 30, 30], B8>;
def ds_store_b16 : LdsStore<[31, 31, 31, 31, 31, 31], B16>;
def ds_store_b32 : LdsStore<[13, 13, 13, 13, 13, 13], B32>;
def ds_store_b64 : LdsStore<[77, 77, 77, 77, 77, 77], B32, 2>;
def ds_store_b96 : LdsStore<[__, 222, 222, 222, 222, 222], B32, 3>;
def ds_store_b128 : LdsStore<[__, 223, 223, 223, 223, 223], B32, 4>;
def ds_store_b8_d16_hi : LdsStore<[__, 84, 84, 160, 160, 160], B8, 1, [HighHalf]>;
def ds_store_b16_d16_hi : LdsStore<[__, 85, 85, 161, 161, 161], B16, 1, [HighHalf]>;
def ds_store_2addr_b32 : LdsStoreTwo<[14, 14, 14, 14, 14, 14], B32>;
def ds_store_2addr_b64 : LdsStoreTwo<[78, 78, 78, 78, 78, 78], B64>;
def ds_store_2addr_stride64_b32 : LdsStoreTwo<[15, 15, 15, 15, 15, 15], B32, [Stride64]>;
def ds_store_2addr_stride64_b64 : LdsStoreTwo<[79, 79, 79, 79, 79, 79], B64, [Stride64]>;

// The form that returns the old value is 32 further on, and the 64-bit forms are 64 further on than those.
multiclass LdsAtomic<list<int> numbers, Access access, string letter, list<Trait> traits = []> {
  defvar operands = !if(!eq(access, CompareSwapAccess), 2, 1);
  foreach width = [32, 64] in {
    defvar suffix = "_" # letter # width;
    defvar data = Data<!cast<Element>(!toupper(letter) # width)>;
    defvar distance = !if(!eq(width, 64), 64, 0);
    def suffix : Lds<Shifted<numbers, distance>.Numbers, access, [], !listsplat(data, operands), traits>;
    def _rtn # suffix : Lds<Shifted<numbers, !add(distance, 32)>.Numbers, access, [data],
                            !listsplat(data, operands), traits>;
  }
}
defm ds_add : LdsAtomic<[0, 0, 0, 0, 0, 0], AddAccess, "u">;
defm ds_sub : LdsAtomic<[1, 1, 1, 1, 1, 1], SubAccess, "u">;
defm ds_inc : LdsAtomic<[3, 3, 3, 3, 3, 3], IncAccess, "u">;
defm ds_dec : LdsAtomic<[4, 4, 4, 4, 4, 4], DecAccess, "u">;
defm ds_min : LdsAtomic<[5, 5, 5, 5, 5, 5], MinAccess, "i">;
defm ds_max : LdsAtomic<[6, 6, 6, 6, 6, 6], MaxAccess, "i">;
defm ds_min : LdsAtomic<[7, 7, 7, 7, 7, 7], MinAccess, "u">;
defm ds_max : LdsAtomic<[8, 8, 8, 8, 8, 8], MaxAccess, "u">;
defm ds_min : LdsAtomic<[18, 18, 18, 18, 18, 18], MinAccess, "f">;
defm ds_max : LdsAtomic<[19, 19, 19, 19, 19, 19], MaxAccess, "f">;
defm ds_and : LdsAtomic<[9, 9, 9, 9, 9, 9], AndAccess, "b">;
defm ds_or : LdsAtomic<[10, 10, 10, 10, 10, 10], OrAccess, "b">;
defm ds_xor : LdsAtomic<[11, 11, 11, 11, 11, 11], XorAccess, "b">;
defm ds_cmpst : LdsAtomic<[16, 16, 16, 16, __, __], CompareSwapAccess, "b", [ExpectsFirst]>;
defm ds_cmpstore : LdsAtomic<[__, __, __, __, 16, 16], CompareSwapAccess, "b">;
def ds_storexchg_rtn_b32 : Lds<[45, 45, 45, 45, 45, 45], SwapAccess, [Data<B32>], [Data<B32>]>;
def ds_storexchg_rtn_b64 : Lds<[109, 109, 109, 109, 109, 109], SwapAccess, [Data<B64>], [Data<B64>]>;
def ds_add_f32 : Lds<[__, 21, 21, 21, 21, 21], AddAccess, [], [Data<F32>]>;
def ds_add_rtn_f32 : Lds<[__, 53, 53, 85, 121, 121], AddAccess, [Data<F32>], [Data<F32>]>;
def ds_add_f64 : Lds<[__, 92, 92, __, __, __], AddAccess, [], [Data<F64>]>;
def ds_add_rtn_f64 : Lds<[__, 124, 124, __, __, __], AddAccess, [Data<F64>], [Data<F64>]>;

// These use the LDS's crossbar and none of its memory. The swizzle's source is its value, and `offset` its pattern.
def ds_swizzle_b32 : Lds<[53, 61, 61, 53, 53, 53], NoneAccess, [Data<B32>], [], [Permute]>;
def ds_permute_b32 : Lds<[__, 62, 62, 178, 178, 178], NoneAccess, [Data<B32>], [Data<B32>], [Permute]>;
def ds_bpermute_b32 : Lds<[__, 63, 63, 179, 179, 179], NoneAccess, [Data<B32>], [Data<B32>], [Permute]>;

//===--- Flat, global, scratch and buffer -------------------------------------------------------------------------===//

// One operation in each of the four ways to address memory.
multiclass Addressed<list<int> numbers, Access access, OperandInfo result, OperandInfo data, list<Trait> traits,
                     list<int> flatNumbers = numbers> {
  defvar atomic = !not(!or(!eq(access, LoadAccess), !eq(access, StoreAccess)));
  let Access = access in {
    def flat_ # NAME : GcnInstruction<FlatUnit, FlatSpace, flatNumbers, [result], [Vgpr<U64>, data], traits>;
    def global_ # NAME : GcnInstruction<GlobalUnit, GlobalSpace, numbers, [result],
        [OperandInfo<GlobalAddressKind, U64>, data, Optional<ScalarKind, U64>], traits>;
    if !not(atomic) then
      def scratch_ # NAME : GcnInstruction<ScratchUnit, ScratchSpace, numbers, [result],
          [Optional<VectorKind, U32>, data, Optional<ScalarKind, U32>], traits>;
    def buffer_ # NAME : GcnInstruction<BufferUnit, BufferSpace, numbers, [result],
        [Optional<BufferAddressKind, U32>, data, Sgpr<B32, 4>, SgprOrConstant<U32>], traits>;
  }
}
multiclass Load<list<int> numbers, Element type, int count = 1, list<Trait> traits = []>
    : Addressed<numbers, LoadAccess, Data<type, count>, Nothing, traits>;
multiclass Store<list<int> numbers, Element type, int count = 1, list<Trait> traits = []>
    : Addressed<numbers, StoreAccess, Nothing, Data<type, count>, traits>;
// A compare-and-swap's data is the new value and then the expected one.
multiclass Atomic<list<int> numbers, Access access, Element type, list<int> flat = numbers>
    : Addressed<numbers, access, Optional<DataKind, type>, Data<type, !if(!eq(access, CompareSwapAccess), 2, 1)>, [],
                flat>;

defm load_u8 : Load<[8, 16, 16, 8, 16, 16], U8>;
defm load_i8 : Load<[9, 17, 17, 9, 17, 17], I8>;
defm load_u16 : Load<[10, 18, 18, 10, 18, 18], U16>;
defm load_i16 : Load<[11, 19, 19, 11, 19, 19], I16>;
defm load_b32 : Load<[12, 20, 20, 12, 20, 20], B32>;
defm load_b64 : Load<[13, 21, 21, 13, 21, 21], B32, 2>;
defm load_b96 : Load<[__, 22, 22, 15, 22, 22], B32, 3>;
defm load_b128 : Load<[14, 23, 23, 14, 23, 23], B32, 4>;
defm load_d16_u8 : Load<[__, 32, 32, 32, 30, 30], U8, 1, [KeepsRest]>;
defm load_d16_i8 : Load<[__, 34, 34, 34, 31, 31], I8, 1, [KeepsRest]>;
defm load_d16_b16 : Load<[__, 36, 36, 36, 32, 32], U16, 1, [KeepsRest]>;
defm load_d16_hi_u8 : Load<[__, 33, 33, 33, 33, 33], U8, 1, [KeepsRest, HighHalf]>;
defm load_d16_hi_i8 : Load<[__, 35, 35, 35, 34, 34], I8, 1, [KeepsRest, HighHalf]>;
defm load_d16_hi_b16 : Load<[__, 37, 37, 37, 35, 35], U16, 1, [KeepsRest, HighHalf]>;
defm store_b8 : Store<[24, 24, 24, 24, 24, 24], B8>;
defm store_b16 : Store<[26, 26, 26, 26, 25, 25], B16>;
defm store_b32 : Store<[28, 28, 28, 28, 26, 26], B32>;
defm store_b64 : Store<[29, 29, 29, 29, 27, 27], B32, 2>;
defm store_b96 : Store<[__, 30, 30, 31, 28, 28], B32, 3>;
defm store_b128 : Store<[30, 31, 31, 30, 29, 29], B32, 4>;
defm store_d16_hi_b8 : Store<[__, 25, 25, 25, 36, 36], B8, 1, [HighHalf]>;
defm store_d16_hi_b16 : Store<[__, 27, 27, 27, 37, 37], B16, 1, [HighHalf]>;

defm atomic_swap_b32 : Atomic<[48, 64, 64, 48, 51, 51], SwapAccess, B32>;
defm atomic_cmpswap_b32 : Atomic<[49, 65, 65, 49, 52, 52], CompareSwapAccess, B32>;
defm atomic_add_u32 : Atomic<[50, 66, 66, 50, 53, 53], AddAccess, U32>;
defm atomic_sub_u32 : Atomic<[51, 67, 67, 51, 54, 54], SubAccess, U32>;
defm atomic_min_i32 : Atomic<[53, 68, 68, 53, 56, 56], MinAccess, I32>;
defm atomic_min_u32 : Atomic<[54, 69, 69, 54, 57, 57], MinAccess, U32>;
defm atomic_max_i32 : Atomic<[55, 70, 70, 55, 58, 58], MaxAccess, I32>;
defm atomic_max_u32 : Atomic<[56, 71, 71, 56, 59, 59], MaxAccess, U32>;
defm atomic_and_b32 : Atomic<[57, 72, 72, 57, 60, 60], AndAccess, B32>;
defm atomic_or_b32 : Atomic<[58, 73, 73, 58, 61, 61], OrAccess, B32>;
defm atomic_xor_b32 : Atomic<[59, 74, 74, 59, 62, 62], XorAccess, B32>;
defm atomic_inc_u32 : Atomic<[60, 75, 75, 60, 63, 63], IncAccess, U32>;
defm atomic_dec_u32 : Atomic<[61, 76, 76, 61, 64, 64], DecAccess, U32>;
defm atomic_add_f32 : Atomic<[__, 77, 77, __, 86, 86], AddAccess, F32, flat = [__, __, 77, __, 86, 86]>;
defm atomic_min_f32 : Atomic<[63, __, __, 63, 81, 81], MinAccess, F32>;
defm atomic_max_f32 : Atomic<[64, __, __, 64, 82, 82], MaxAccess, F32>;
defm atomic_swap_b64 : Atomic<[80, 96, 96, 80, 65, 65], SwapAccess, B64>;
defm atomic_cmpswap_b64 : Atomic<[81, 97, 97, 81, 66, 66], CompareSwapAccess, B64>;
defm atomic_add_u64 : Atomic<[82, 98, 98, 82, 67, 67], AddAccess, U64>;
defm atomic_sub_u64 : Atomic<[83, 99, 99, 83, 68, 68], SubAccess, U64>;
defm atomic_min_i64 : Atomic<[85, 100, 100, 85, 69, 69], MinAccess, I64>;
defm atomic_min_u64 : Atomic<[86, 101, 101, 86, 70, 70], MinAccess, U64>;
defm atomic_max_i64 : Atomic<[87, 102, 102, 87, 71, 71], MaxAccess, I64>;
defm atomic_max_u64 : Atomic<[88, 103, 103, 88, 72, 72], MaxAccess, U64>;
defm atomic_and_b64 : Atomic<[89, 104, 104, 89, 73, 73], AndAccess, B64>;
defm atomic_or_b64 : Atomic<[90, 105, 105, 90, 74, 74], OrAccess, B64>;
defm atomic_xor_b64 : Atomic<[91, 106, 106, 91, 75, 75], XorAccess, B64>;
defm atomic_inc_u64 : Atomic<[92, 107, 107, 92, 76, 76], IncAccess, U64>;
defm atomic_dec_u64 : Atomic<[93, 108, 108, 93, 77, 77], DecAccess, U64>;
defm atomic_add_f64 : Atomic<[__, 79, 79, __, __, __], AddAccess, F64>;
defm atomic_min_f64 : Atomic<[95, 80, 80, 95, __, __], MinAccess, F64>;
defm atomic_max_f64 : Atomic<[96, 81, 81, 96, __, __], MaxAccess, F64>;

//===--- Caches ---------------------------------------------------------------------------------------------------===//

class CacheControl<list<int> numbers, Access access, Unit unit = BufferUnit, Space space = BufferSpace>
    : GcnInstruction<unit, space, numbers, [], [], []> {
  let Access = access;
}
def buffer_wbinvl1 : CacheControl<[113, 62, __, __, __, __], InvalidateAccess>;
def buffer_wbinvl1_vol : CacheControl<[__, 63, __, __, __, __], InvalidateAccess>;
def buffer_invl2 : CacheControl<[__, 41, __, __, __, __], InvalidateAccess>;
def buffer_inv : CacheControl<[__, __, 41, __, __, __], InvalidateAccess>;
def buffer_gl0_inv : CacheControl<[__, __, __, 113, 43, __], InvalidateAccess>;
def buffer_gl1_inv : CacheControl<[__, __, __, 114, 44, __], InvalidateAccess>;
def buffer_wbl2 : CacheControl<[__, 40, 40, __, __, __], WriteBackAccess>;
def global_inv : CacheControl<[__, __, __, __, __, 43], InvalidateAccess, GlobalUnit, GlobalSpace>;
def global_wb : CacheControl<[__, __, __, __, __, 44], WriteBackAccess, GlobalUnit, GlobalSpace>;
