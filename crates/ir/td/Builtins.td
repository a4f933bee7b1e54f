// The C functions that are one IR operation each. Those named `__ws_*` are for the device library.

include "Ops.td"

// How a parameter or result looks to C (a Rust `CType`), and the type that the operation takes or gives.
// Where the two differ in size the value is a truth value; otherwise its bits are kept.
class CType<string variant, ValueType operand, string suffix = ""> {
  string Variant = variant;
  ValueType Operand = operand;
  string Suffix = suffix;
}

def Void : CType<"Void", void>;
def Bool : CType<"Bool", i1>;
def IntAsBool : CType<"Int", i1>;
def UShort : CType<"UShort", i16, "u16">;
def Int : CType<"Int", i32, "i32">;
def UInt : CType<"UInt", i32, "u32">;
def Long : CType<"Long", i64>;
def LongLong : CType<"LongLong", i64, "i64">;
def ULongLong : CType<"ULongLong", i64, "u64">;
def Short : CType<"Short", i16, "i16">;
def Float : CType<"Float", f32, "f32">;
def Double : CType<"Double", f64, "f64">;
def HalfBits : CType<"UShort", f16, "f16">;
def BFloatBits : CType<"UShort", bf16, "bf16">;
def HalfPairBits : CType<"UInt", f16x2, "f16x2">;
def BFloatPairBits : CType<"UInt", bf16x2, "bf16x2">;
def Pointer : CType<"Pointer", ptr>;

class Builtin<string name, CType returns, list<CType> params, Op op, list<ModeValue> mode = []> {
  string Name = name;
  CType Returns = returns;
  list<CType> Params = params;
  Op Operation = op;
  list<ModeValue> Mode = mode;
  // Constant i32 operands that follow the arguments.
  list<int> Constants = [];
  // The operation's immediate, if it has one.
  SpecialRegister Register = ?;
  ValueType Space = ?;
  // Like an operator, it contracts or approximates where the compile's options say so.
  bit FollowsOptions = false;
  // Its mode alone decides whether it flushes denormals.
  bit IgnoresFtzOption = false;
}

class Uniform<string name, CType type, Op op, list<ModeValue> mode = []>
    : Builtin<name, type, !listsplat(type, !size(op.Operands)), op, mode>;

class Rounding<string suffix, ModeValue mode> {
  string Suffix = suffix;
  ModeValue Mode = mode;
}
defvar Roundings = [Rounding<"rn", NEAREST>, Rounding<"rz", TOWARD_ZERO>, Rounding<"rd", DOWN>, Rounding<"ru", UP>];

//===--- Thread identity and counters ---===//

class Read<string name, SpecialRegister register, CType type = Int>
    : Builtin<name, type, [], !if(register.CanChange, read_counter, special)> {
  let Register = register;
}

foreach axis = ["x", "y", "z"] in {
  def : Read<"__builtin_ptx_read_tid_" # axis, !cast<SpecialRegister>(axis # "_thread")>;
  def : Read<"__builtin_ptx_read_ntid_" # axis, !cast<SpecialRegister>(axis # "_block_size")>;
  def : Read<"__builtin_ptx_read_ctaid_" # axis, !cast<SpecialRegister>(axis # "_block")>;
  def : Read<"__builtin_ptx_read_nctaid_" # axis, !cast<SpecialRegister>(axis # "_grid_size")>;
  def : Read<"__ws_global_offset_" # axis, !cast<SpecialRegister>(axis # "_global_offset"), ULongLong>;
}
def : Read<"__ws_work_dimensions", work_dimensions, UInt>;
// The PTX ISA defines the fourth element of these vectors as zero.
foreach register = ["tid", "ntid", "ctaid", "nctaid"] in
  def : Builtin<"__builtin_ptx_read_" # register # "_w", Int, [], const>;
foreach relation = ["eq", "le", "lt", "ge", "gt"] in
  def : Read<"__builtin_ptx_read_lanemask_" # relation, !cast<SpecialRegister>("lanes_" # relation)>;
foreach index = 0...3 in
  def : Read<"__builtin_ptx_read_pm" # index, !cast<SpecialRegister>("performance_counter" # index)>;
def : Read<"__builtin_ptx_read_laneid", lane>;
def : Read<"__builtin_ptx_read_warpid", warp_slot>;
def : Read<"__builtin_ptx_read_nwarpid", warps_per_processor>;
def : Read<"__builtin_ptx_read_smid", processor>;
def : Read<"__builtin_ptx_read_nsmid", processors>;
def : Read<"__builtin_ptx_read_gridid", grid_id>;
def : Read<"__builtin_ptx_read_clock", clock>;
def : Read<"__builtin_ptx_read_clock64", clock64, Long>;
def : Read<"__ws_global_timer", global_timer, ULongLong>;
def : Read<"__ws_dynamic_shared_bytes", dynamic_shared_bytes, UInt>;

//===--- Barriers, warps and control ---===//

def : Builtin<"__builtin_ptx_bar_sync", Void, [Int], barrier>;
let Constants = [0] in
def : Builtin<"__syncthreads", Void, [], barrier>;
def : Builtin<"__syncthreads_count", Int, [IntAsBool], barrier_count>;
def : Builtin<"__syncthreads_and", IntAsBool, [IntAsBool], barrier_all>;
def : Builtin<"__syncthreads_or", IntAsBool, [IntAsBool], barrier_any>;
def : Builtin<"__ws_warp_sync", Void, [UInt], warp_sync>;
def : Builtin<"__threadfence_block", Void, [], fence, [SEQUENTIAL, BLOCK_SCOPE]>;
def : Builtin<"__threadfence", Void, [], fence, [SEQUENTIAL, DEVICE_SCOPE]>;
def : Builtin<"__threadfence_system", Void, [], fence, [SEQUENTIAL, SYSTEM_SCOPE]>;

foreach op = [shuffle_index, shuffle_up, shuffle_down, shuffle_xor] in
  def : Uniform<"__ws_" # !cast<string>(op), UInt, op>;
def : Builtin<"__ballot_sync", UInt, [UInt, IntAsBool], ballot>;
def : Builtin<"__all_sync", IntAsBool, [UInt, IntAsBool], vote_all>;
def : Builtin<"__any_sync", IntAsBool, [UInt, IntAsBool], vote_any>;
def : Builtin<"__uni_sync", IntAsBool, [UInt, IntAsBool], vote_uniform>;
def : Builtin<"__activemask", UInt, [], active_mask>;
// HIP gives CUDA's names for these to functions of its own.
def : Builtin<"__ws_ballot", UInt, [UInt, Bool], ballot>;
def : Builtin<"__ws_active_mask", UInt, [], active_mask>;
foreach op = [match_any, match_all] in
  foreach type = [UInt, ULongLong] in
    def : Builtin<"__ws_" # !cast<string>(op) # "_" # type.Suffix, UInt, [UInt, type], op>;

defvar BitCombiners = [COMBINE_AND, COMBINE_OR, COMBINE_XOR];
defvar OrderCombiners = [COMBINE_SMIN, COMBINE_SMAX, COMBINE_UMIN, COMBINE_UMAX];
foreach combiner = [COMBINE_ADD] # BitCombiners # OrderCombiners in
  def : Uniform<"__ws_warp_reduce_" # combiner.Spelling, UInt, warp_reduce, [combiner]>;

def : Builtin<"__nanosleep", Void, [UInt], sleep>;
def : Builtin<"__trap", Void, [], trap>;
def : Builtin<"__builtin_trap", Void, [], trap>;
def : Builtin<"__brkpt", Void, [], breakpoint>;

//===--- Memory ---===//

class Atomic<ModeValue combiner, CType type, ModeValue scope>
    : Builtin<"__ws_atomic_" # combiner.Spelling # "_" # type.Suffix # "_" # scope.Spelling,
              type, [Pointer, type], atomic, [combiner, RELAXED, scope]>;

foreach scope = [BLOCK_SCOPE, DEVICE_SCOPE, SYSTEM_SCOPE] in {
  foreach type = [UInt, ULongLong] in
    foreach combiner = [COMBINE_EXCHANGE, COMBINE_ADD] # BitCombiners # OrderCombiners in
      def : Atomic<combiner, type, scope>;
  foreach combiner = [COMBINE_INCREMENT, COMBINE_DECREMENT] in
    def : Atomic<combiner, UInt, scope>;
  foreach type = [Float, Double, HalfBits, BFloatBits, HalfPairBits, BFloatPairBits] in
    def : Atomic<COMBINE_ADD, type, scope>;
  foreach type = [UShort, UInt, ULongLong] in
    def : Builtin<"__ws_compare_swap_" # type.Suffix # "_" # scope.Spelling,
                  type, [Pointer, type, type], compare_swap, [RELAXED, scope]>;
}

class IsSpace<string name, ValueType space> : Builtin<name, CType<"UInt", i1>, [Pointer], is_space> {
  let Space = space;
}
def : IsSpace<"__isGlobal", global_ptr>;
def : IsSpace<"__isShared", shared_ptr>;
def : IsSpace<"__isConstant", constant_ptr>;
def : IsSpace<"__isLocal", local_ptr>;

multiclass SpaceCasts<string space, CType address> {
  def : Builtin<"__ws_to_" # space, address, [Pointer], space_cast>;
  def : Builtin<"__ws_from_" # space, Pointer, [address], space_cast>;
}
defm : SpaceCasts<"global", CType<"ULongLong", global_ptr>>;
defm : SpaceCasts<"constant", CType<"ULongLong", constant_ptr>>;
defm : SpaceCasts<"shared", CType<"UInt", shared_ptr>>;
defm : SpaceCasts<"local", CType<"UInt", local_ptr>>;

// Copies of (to, from, bytes) with a known alignment, for `__ldg`.
foreach bytes = [1, 2, 4, 8, 16] in
  def : Builtin<"__ws_copy_read_only_" # bytes, Void, [Pointer, Pointer, ULongLong], copy,
                [READ_ONLY, !cast<ModeValue>("ALIGN_" # bytes), !cast<ModeValue>("SOURCE_ALIGN_" # bytes)]>;

//===--- Integers ---===//

def : Builtin<"__popc", Int, [UInt], popcount>;
def : Builtin<"__popcll", Int, [ULongLong], popcount>;
def : Builtin<"__clz", Int, [Int], leading_zeros>;
def : Builtin<"__clzll", Int, [LongLong], leading_zeros>;
def : Uniform<"__brev", UInt, bit_reverse>;
def : Uniform<"__brevll", ULongLong, bit_reverse>;
def : Uniform<"__mulhi", Int, smulhi>;
def : Uniform<"__umulhi", UInt, umulhi>;
def : Uniform<"__mul64hi", LongLong, smulhi>;
def : Uniform<"__umul64hi", ULongLong, umulhi>;
def : Uniform<"__funnelshift_l", UInt, funnel_shl>;
def : Uniform<"__funnelshift_r", UInt, funnel_shr>;
def : Uniform<"__ws_byte_permute", UInt, byte_permute>;
def : Uniform<"__ws_dot4_i32", Int, dot4, [FIRST_SIGNED, SECOND_SIGNED]>;
def : Uniform<"__ws_dot4_u32", UInt, dot4>;
foreach type = [Int, LongLong] in {
  def : Uniform<"__ws_min_" # type.Suffix, type, smin>;
  def : Uniform<"__ws_max_" # type.Suffix, type, smax>;
  def : Uniform<"__ws_abs_" # type.Suffix, type, abs>;
}
foreach type = [UInt, ULongLong] in {
  def : Uniform<"__ws_min_" # type.Suffix, type, umin>;
  def : Uniform<"__ws_max_" # type.Suffix, type, umax>;
}

//===--- Floats ---===//

def : Builtin<"__float_as_int", Int, [Float], bitcast>;
def : Builtin<"__float_as_uint", UInt, [Float], bitcast>;
def : Builtin<"__int_as_float", Float, [Int], bitcast>;
def : Builtin<"__uint_as_float", Float, [UInt], bitcast>;
def : Builtin<"__double_as_longlong", LongLong, [Double], bitcast>;
def : Builtin<"__longlong_as_double", Double, [LongLong], bitcast>;

// C's own names: `sqrtf` and `sqrt`, and so on.
multiclass Standard<string name, Op op, list<ModeValue> mode = []> {
  let FollowsOptions = true in {
    def : Uniform<name # "f", Float, op, mode>;
    def : Uniform<name, Double, op, mode>;
  }
}
defm : Standard<"sqrt", sqrt>;
defm : Standard<"fma", fma>;
defm : Standard<"fabs", fabs>;
defm : Standard<"fmin", fmin>;
defm : Standard<"fmax", fmax>;
defm : Standard<"copysign", copysign>;
defm : Standard<"rint", fround, [NEAREST]>;
defm : Standard<"nearbyint", fround, [NEAREST]>;
defm : Standard<"trunc", fround, [TOWARD_ZERO]>;
defm : Standard<"floor", fround, [DOWN]>;
defm : Standard<"ceil", fround, [UP]>;

def : Uniform<"__saturatef", Float, saturate>;
def : Uniform<"__fdividef", Float, fdiv, [APPROX]>;
foreach op = [rsqrt, exp2, log2, sin, cos, tanh] in
  def : Uniform<"__ws_approx_" # !cast<string>(op), Float, op>;
foreach op = [rcp, sqrt] in
  def : Uniform<"__ws_approx_" # !cast<string>(op), Float, op, [APPROX]>;
def : Uniform<"__ws_approx_rsqrt_f64", Double, rsqrt>;

// The library picks these for their cost, having seen to denormals itself, or for bf16, which never flushes.
let IgnoresFtzOption = true in {
  foreach op = [rsqrt, exp2, log2, rcp, sqrt] in {
    defvar mode = !if(!or(!eq(op, rcp), !eq(op, sqrt)), [APPROX], []<ModeValue>);
    def : Uniform<"__ws_approx_" # !cast<string>(op) # "_ftz", Float, op, mode # [FTZ]>;
    def : Uniform<"__ws_approx_" # !cast<string>(op) # "_no_ftz", Float, op, mode>;
  }
  def : Uniform<"__ws_approx_rcp_f64", Double, rcp, [APPROX, FTZ]>;
  def : Uniform<"__ws_divide_full_range", Float, fdiv, [FULL_RANGE]>;
}

class Named<string name, CType type> {
  string Name = name;
  CType Type = type;
}
defvar Integers = [Named<"int", Int>, Named<"uint", UInt>, Named<"ll", LongLong>, Named<"ull", ULongLong>];

class IsSigned<CType type> {
  bit Value = !eq(!substr(type.Suffix, 0, 1), "i");
}
class ToInt<string name, CType to, CType from, Rounding rounding>
    : Builtin<name # "_" # rounding.Suffix, to, [from], !if(IsSigned<to>.Value, ftos, ftou), [rounding.Mode]>;
class FromInt<string name, CType to, CType from, Rounding rounding>
    : Builtin<name # "_" # rounding.Suffix, to, [from], !if(IsSigned<from>.Value, stof, utof), [rounding.Mode]>;

foreach rounding = Roundings in {
  defvar suffix = "_" # rounding.Suffix;
  defvar mode = [rounding.Mode];
  foreach float = [Named<"f", Float>, Named<"d", Double>] in {
    def : Uniform<"__" # float.Name # "add" # suffix, float.Type, fadd, mode>;
    def : Uniform<"__" # float.Name # "sub" # suffix, float.Type, fsub, mode>;
    def : Uniform<"__" # float.Name # "mul" # suffix, float.Type, fmul, mode>;
    def : Uniform<"__" # float.Name # "div" # suffix, float.Type, fdiv, mode>;
    def : Uniform<"__" # float.Name # "rcp" # suffix, float.Type, rcp, mode>;
    def : Uniform<"__" # float.Name # "sqrt" # suffix, float.Type, sqrt, mode>;
  }
  def : Uniform<"__fmaf" # suffix, Float, fma, mode>;
  def : Uniform<"__fma" # suffix, Double, fma, mode>;
  let IgnoresFtzOption = true in
  def : Uniform<"__fmaf_ieee" # suffix, Float, fma, mode>;
  def : Builtin<"__double2float" # suffix, Float, [Double], fconvert, mode>;

  foreach integer = Integers in
    foreach float = [Named<"float", Float>, Named<"double", Double>] in {
      def : ToInt<"__" # float.Name # "2" # integer.Name, integer.Type, float.Type, rounding>;
      def : FromInt<"__" # integer.Name # "2" # float.Name, float.Type, integer.Type, rounding>;
    }
}

//===--- 16-bit floats, which C passes as their bits ---===//

foreach half = [HalfBits, BFloatBits] in {
  let IgnoresFtzOption = true in {
    def : Builtin<"__ws_" # half.Suffix # "_to_f32", Float, [half], fconvert>;
    def : Builtin<"__ws_f64_to_" # half.Suffix # "_rn", half, [Double], fconvert>;
    foreach rounding = Roundings in
      def : Builtin<"__ws_f32_to_" # half.Suffix # "_" # rounding.Suffix, half, [Float], fconvert, [rounding.Mode]>;
  }
  foreach rounding = Roundings in {
    def : Uniform<"__ws_round_" # half.Suffix # "_" # rounding.Suffix, half, fround, [rounding.Mode]>;
    foreach integer = [Short, UShort, Int, UInt, LongLong, ULongLong] in {
      def : ToInt<"__ws_" # half.Suffix # "_to_" # integer.Suffix, integer, half, rounding>;
      def : FromInt<"__ws_" # integer.Suffix # "_to_" # half.Suffix, half, integer, rounding>;
    }
  }
  foreach condition = [FOEQ, FONE, FOLT, FOLE, FOGT, FOGE, FUEQ, FUNE, FULT, FULE, FUGT, FUGE] in
    def : Builtin<"__ws_" # condition.Spelling # "_" # half.Suffix, Bool, [half, half], fcmp, [condition]>;
}

foreach type = [HalfBits, BFloatBits, HalfPairBits, BFloatPairBits] in {
  foreach op = [fadd, fsub, fmul] in {
    def : Uniform<"__ws_" # !cast<string>(op) # "_" # type.Suffix # "_rn", type, op>;
    let FollowsOptions = true in
    def : Uniform<"__ws_" # !cast<string>(op) # "_" # type.Suffix, type, op>;
  }
  foreach op = [fma, fneg, fabs, fmin, fmax] in
    def : Uniform<"__ws_" # !cast<string>(op) # "_" # type.Suffix, type, op>;
}

//===--- 8-bit floats, for processors that convert them ---===//

let IgnoresFtzOption = true in
foreach format = ["e4m3", "e5m2"] in {
  def : Builtin<"__ws_to_" # format, UShort, [Float, Float], !cast<Op>("to_" # format)>;
  def : Builtin<"__ws_from_" # format, HalfPairBits, [UShort], !cast<Op>("from_" # format)>;
}
