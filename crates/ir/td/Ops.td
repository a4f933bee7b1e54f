// The IR's operations. A record's name is its spelling in IR text and in selection patterns.

include "Types.td"
include "Modes.td"

class Op<string variant, TypeRule result, list<TypeRule> operands, string summary> {
  string Variant = variant;
  TypeRule Result = result;
  list<TypeRule> Operands = operands;
  string Summary = summary;
  list<ModeField> Fields = [];
  // Any number of further operands may follow those listed.
  bit IsVariadic = false;
  // How many 32-bit numbers the instruction holds beside its operands.
  int Immediates = 0;
  // Roughly the machine instructions that it takes on 32-bit operands.
  int Cost = 1;
  bit IsCommutative = false;
  // A leaf is in no block: each user takes it directly.
  bit IsLeaf = false;
  // A pinned instruction stays in its block, in order. All others are pure and float.
  bit IsPinned = false;
  // It must run even if nothing uses its result.
  bit HasEffect = false;
  bit ReadsMemory = false;
  bit WritesMemory = false;
  // Which threads execute it together matters.
  bit IsConvergent = false;
  bit IsTerminator = false;
}

class Leaf<string variant, TypeRule result, int immediates, string summary> : Op<variant, result, [], summary> {
  let Immediates = immediates;
  let Cost = 0;
  let IsLeaf = true;
}
class IntUnary<string variant, string summary> : Op<variant, AnyInt, [LikeResult], summary>;
class IntBinary<string variant, string summary> : Op<variant, AnyInt, [LikeResult, LikeResult], summary>;
class Shift<string variant, string summary> : Op<variant, AnyInt, [LikeResult, i32], summary>;
class FloatOp<string variant, int arity, list<ModeField> fields, string summary>
    : Op<variant, AnyFloat, !listsplat(LikeResult, arity), summary> {
  let Fields = fields;
}
class Conversion<string variant, TypeRule to, TypeRule from, string summary> : Op<variant, to, [from], summary>;

def const : Leaf<"Const", Any, 2, "A constant: its low and high bits, zero-extended.">;
def undef : Leaf<"Undef", Any, 0, "Any value.">;
def slot_address : Leaf<"SlotAddress", local_ptr, 1, "The address of a stack slot.">;
def global_address : Leaf<"GlobalAddress", AnyPointer, 2, "A variable's address, and the log2 of its alignment.">;
def function_address : Leaf<"FunctionAddress", ptr, 1, "The address of a function.">;

let Immediates = 1 in {
  def param : Op<"Param", Any, [], "The parameter with this index or, for a block of bytes, its address.">;
  def special : Op<"Special", AnyInt, [], "A `SpecialRegister` that never changes while a thread runs.">;
  // No access moves across it, so that two reads of a clock time what is between them.
  let IsPinned = true, HasEffect = true, ReadsMemory = true, WritesMemory = true in
  def read_counter : Op<"ReadCounter", AnyInt, [], "A `SpecialRegister` that may change.">;
}

let Fields = [NSW_FIELD, NUW_FIELD] in {
  let IsCommutative = true in {
    def add : IntBinary<"Add", "The sum.">;
    def mul : IntBinary<"Mul", "The low half of the product.">;
  }
  def sub : IntBinary<"Sub", "The difference. Negation is a difference from zero.">;
  def shl : Shift<"Shl", "A left shift. Every shift by the type's width or more is unspecified.">;
}
def lshr : Shift<"LShr", "A right shift that brings in zeros.">;
def ashr : Shift<"AShr", "A right shift that brings in the sign.">;

let IsCommutative = true in {
  def smulhi : IntBinary<"SMulHi", "The high half of the signed product.">;
  def umulhi : IntBinary<"UMulHi", "The high half of the unsigned product.">;
  def and : IntBinary<"And", "Bitwise and.">;
  def or : IntBinary<"Or", "Bitwise or.">;
  def xor : IntBinary<"Xor", "Bitwise exclusive or. With all ones, it is the complement.">;
  def smin : IntBinary<"SMin", "The signed minimum.">;
  def smax : IntBinary<"SMax", "The signed maximum.">;
  def umin : IntBinary<"UMin", "The unsigned minimum.">;
  def umax : IntBinary<"UMax", "The unsigned maximum.">;
}

let Cost = 20 in {
  def sdiv : IntBinary<"SDiv", "The signed quotient, toward zero. No division traps: by zero it is unspecified.">;
  def udiv : IntBinary<"UDiv", "The unsigned quotient.">;
  def srem : IntBinary<"SRem", "The signed remainder, with the dividend's sign.">;
  def urem : IntBinary<"URem", "The unsigned remainder.">;
}

def abs : IntUnary<"Abs", "The magnitude. The least value stays as it is.">;
def bit_reverse : IntUnary<"BitReverse", "The bits in reverse order.">;
def popcount : Op<"PopCount", i32, [AnyInt], "The number of set bits.">;
def leading_zeros : Op<"LeadingZeros", i32, [AnyInt], "The zeros above the highest set bit; the width for zero.">;
def byte_permute : Op<"BytePermute", i32, [i32, i32, i32],
  "Each nibble of the third picks a byte from the first two; with its top bit set, that byte's sign.">;
def funnel_shl : Op<"FunnelShl", i32, [i32, i32, i32], "Of (low, high, n): the high half of the pair << n mod 32.">;
def funnel_shr : Op<"FunnelShr", i32, [i32, i32, i32], "Of (low, high, n): the low half of the pair >> n mod 32.">;
let Fields = [FIRST_SIGNED_FIELD, SECOND_SIGNED_FIELD] in
def dot4 : Op<"Dot4", i32, [i32, i32, i32], "The dot product of two sets of four bytes, plus the third.">;

let Fields = [INT_CONDITION] in
def icmp : Op<"ICmp", i1, [IntOrPointer, LikeFirst], "Compares integers or pointers.">;
let Fields = [FLOAT_CONDITION, FTZ_FIELD] in
def fcmp : Op<"FCmp", i1, [AnyFloat, LikeFirst], "Compares scalar floats.">;
def select : Op<"Select", Any, [i1, LikeResult, LikeResult], "The second if the first is true, else the third.">;

defvar Fusable = [ROUNDING, FTZ_FIELD, CONTRACT_FIELD];
let IsCommutative = true in {
  def fadd : FloatOp<"FAdd", 2, Fusable, "The sum.">;
  def fmul : FloatOp<"FMul", 2, Fusable, "The product.">;
  def fmin : FloatOp<"FMin", 2, [FTZ_FIELD], "The lesser, where -0 is below +0. If one is NaN, the other.">;
  def fmax : FloatOp<"FMax", 2, [FTZ_FIELD], "The greater, where -0 is below +0. If one is NaN, the other.">;
}
def fsub : FloatOp<"FSub", 2, Fusable, "The difference.">;
def fma : FloatOp<"Fma", 3, [ROUNDING, FTZ_FIELD], "The product of the first two plus the third, rounded once.">;
def fneg : FloatOp<"FNeg", 1, [], "The value with its sign flipped.">;
def fabs : FloatOp<"FAbs", 1, [], "The value with its sign cleared.">;
def copysign : FloatOp<"CopySign", 2, [], "The first's magnitude with the second's sign.">;
def fround : FloatOp<"FRound", 1, [ROUNDING, FTZ_FIELD], "The value rounded to a whole number.">;
def saturate : FloatOp<"Saturate", 1, [FTZ_FIELD], "The value clamped to 0..1, and 0 for NaN.">;

let Cost = 10 in {
  def fdiv : FloatOp<"FDiv", 2, [ROUNDING, FTZ_FIELD, ACCURACY], "The quotient.">;
  def rcp : FloatOp<"Rcp", 1, [ROUNDING, FTZ_FIELD, ACCURACY], "The reciprocal.">;
  def sqrt : FloatOp<"Sqrt", 1, [ROUNDING, FTZ_FIELD, ACCURACY], "The square root.">;
}

let Cost = 3 in {
  def rsqrt : FloatOp<"Rsqrt", 1, [FTZ_FIELD], "The hardware's approximate reciprocal square root.">;
  def exp2 : FloatOp<"Exp2", 1, [FTZ_FIELD], "The hardware's approximate power of two.">;
  def log2 : FloatOp<"Log2", 1, [FTZ_FIELD], "The hardware's approximate logarithm to base two.">;
  def sin : FloatOp<"Sin", 1, [FTZ_FIELD], "The hardware's approximate sine, of radians.">;
  def cos : FloatOp<"Cos", 1, [FTZ_FIELD], "The hardware's approximate cosine, of radians.">;
  def tanh : FloatOp<"Tanh", 1, [], "The hardware's approximate hyperbolic tangent.">;
}

def zext : Conversion<"ZExt", AnyInt, AnyInt, "A wider integer with the same unsigned value.">;
def sext : Conversion<"SExt", AnyInt, AnyInt, "A wider integer with the same signed value.">;
def trunc : Conversion<"Trunc", AnyInt, AnyInt, "The low bits.">;
def high_half : Conversion<"HighHalf", AnyInt, AnyInt, "The high half of an i32 or i64.">;
def pack : Op<"Pack", AnyInt, [AnyInt, LikeFirst], "An i32 or i64 made of its low and high halves.">;
let Cost = 0 in
def bitcast : Conversion<"Bitcast", Any, Any, "The same bits as another type of the same size.">;

let Fields = [ROUNDING, FTZ_FIELD] in {
  def fconvert : Conversion<"FConvert", AnyFloat, AnyFloat, "A scalar float in another format.">;
  def ftos : Conversion<"FToS", AnyInt, AnyFloat, "The rounded signed integer, clamped to the type's range.">;
  def ftou : Conversion<"FToU", AnyInt, AnyFloat, "The rounded unsigned integer, clamped to the type's range.">;
}
let Fields = [ROUNDING] in {
  def stof : Conversion<"SToF", AnyFloat, AnyInt, "A signed integer as a float.">;
  def utof : Conversion<"UToF", AnyFloat, AnyInt, "An unsigned integer as a float.">;
}

foreach format = ["E4m3", "E5m2"] in {
  defvar name = !tolower(format);
  def "to_" # name : Op<"To" # format, i16, [f32, f32], "Two 8-bit floats, the first low: the nearest finite ones.">;
  def "from_" # name : Conversion<"From" # format, f16x2, i16, "Two 8-bit floats as two f16.">;
}

def ptr_add : Op<"PtrAdd", AnyPointer, [LikeResult, IntLikeResult], "A pointer some bytes on, in the same object.">;
def space_cast : Conversion<"SpaceCast", AnyPointer, AnyPointer, "The same place, to or from a generic pointer.">;
let Immediates = 1 in
def is_space : Op<"IsSpace", i1, [ptr], "Whether a generic pointer is in the space of the `Type` with this number.">;

let IsPinned = true in {
  let IsVariadic = true, Cost = 0 in
  def phi : Op<"Phi", Any, [], "The operand that belongs to the predecessor that control came from.">;
  let Immediates = 1, Cost = 0 in
  def result : Op<"Result", Any, [void], "One of an instruction's several results. They follow it, in order.">;
}

defvar AccessFields = [ALIGNMENT, VOLATILE_FIELD, READ_ONLY_FIELD, ORDERING, SCOPE];
let IsPinned = true, ReadsMemory = true, Fields = AccessFields in {
  def load : Op<"Load", Any, [AnyPointer], "Reads a value of any type but i1.">;
  def load_vector : Op<"LoadVector", void, [AnyPointer],
    "Reads two or four neighbours of one size as its results, or three words where the machine can.">;
}

let IsPinned = true, HasEffect = true, WritesMemory = true in {
  let Fields = AccessFields in {
    def store : Op<"Store", void, [AnyPointer, Any], "Writes a value of any type but i1.">;
    let IsVariadic = true in
    def store_vector : Op<"StoreVector", void, [AnyPointer], "Writes as many neighbours.">;
  }
  let Fields = [ALIGNMENT, VOLATILE_FIELD], Cost = 4 in
  def fill : Op<"Fill", void, [AnyPointer, i8, i64], "Sets a number of bytes. No back end sees it.">;
}

let IsPinned = true, HasEffect = true, ReadsMemory = true, WritesMemory = true in {
  let Fields = [ALIGNMENT, VOLATILE_FIELD, READ_ONLY_FIELD, SOURCE_ALIGNMENT], Cost = 4 in
  def copy : Op<"Copy", void, [AnyPointer, AnyPointer, i64],
    "Of (to, from, bytes), which are the same place or do not overlap. No back end sees it.">;
  let Fields = [ORDERING, SCOPE, COMBINER] in
  def atomic : Op<"Atomic", Any, [AnyPointer, LikeResult], "Combines a value into memory, and gives the old one.">;
  let Fields = [ORDERING, SCOPE] in {
    def compare_swap : Op<"CompareSwap", AnyInt, [AnyPointer, LikeResult, LikeResult],
      "Stores the third if memory holds the second, and gives the old value.">;
    def fence : Op<"Fence", void, [], "Orders this thread's accesses.">;
  }

  let IsConvergent = true in {
    def barrier : Op<"Barrier", void, [i32], "Waits for the whole block at the barrier with this number.">;
    def barrier_count : Op<"BarrierCount", i32, [i1], "Barrier 0, giving the number of threads that passed true.">;
    def barrier_all : Op<"BarrierAll", i1, [i1], "Barrier 0, giving whether every thread passed true.">;
    def barrier_any : Op<"BarrierAny", i1, [i1], "Barrier 0, giving whether any thread passed true.">;
    def warp_sync : Op<"WarpSync", void, [i32], "Waits for the lanes of a mask, and orders their accesses.">;

    let IsVariadic = true, Cost = 4 in {
      let Immediates = 1 in {
        let Fields = [NO_EFFECT_FIELD] in
        def call : Op<"Call", Any, [], "Calls the function with this number.">;
        def asm : Op<"Asm", Any, [], "The body's inline assembly with this number, given its inputs.">;
      }
      def call_indirect : Op<"CallIndirect", Any, [ptr], "Calls the function at an address.">;
    }
  }
}

// Each calls the `Intrinsic` with the number in its immediate.
let IsPinned = true, IsVariadic = true, Immediates = 1, Cost = 2 in {
  def pure_intrinsic : Op<"PureIntrinsic", Any, [], "An intrinsic that only gives results, from this thread's operands.">;
  let HasEffect = true, IsConvergent = true in {
    def wave_intrinsic : Op<"WaveIntrinsic", Any, [], "An intrinsic that lanes compute together, with no memory.">;
    let ReadsMemory = true, WritesMemory = true in
    def intrinsic : Op<"Intrinsic", Any, [], "An intrinsic that may do anything.">;
  }
}

// The first operand of each is the mask of the lanes that take part.
let IsPinned = true, HasEffect = true, IsConvergent = true in {
  // Then come the value, the lane or distance, and a control word: the lane bound, and the segment mask << 8.
  defvar Shuffled = [i32, i32, i32, i32];
  def shuffle_index : Op<"ShuffleIndex", i32, Shuffled, "Of (mask, value, lane, control): that lane's value.">;
  def shuffle_up : Op<"ShuffleUp", i32, Shuffled, "The value of the lane this far below.">;
  def shuffle_down : Op<"ShuffleDown", i32, Shuffled, "The value of the lane this far above.">;
  def shuffle_xor : Op<"ShuffleXor", i32, Shuffled, "The value of the lane whose number differs in these bits.">;
  def ballot : Op<"Ballot", i32, [i32, i1], "The mask of the lanes that passed true.">;
  def vote_all : Op<"VoteAll", i1, [i32, i1], "Whether every lane passed true.">;
  def vote_any : Op<"VoteAny", i1, [i32, i1], "Whether any lane passed true.">;
  def vote_uniform : Op<"VoteUniform", i1, [i32, i1], "Whether every lane passed the same.">;
  def match_any : Op<"MatchAny", i32, [i32, AnyInt], "The mask of the lanes that passed the same value as this one.">;
  def match_all : Op<"MatchAll", i32, [i32, AnyInt], "The mask if every lane passed the same value, else 0.">;
  let Fields = [COMBINER] in
  def warp_reduce : Op<"WarpReduce", i32, [i32, i32], "All the lanes' values combined.">;
  def active_mask : Op<"ActiveMask", i32, [], "The mask of the lanes that execute this together.">;
}

let IsPinned = true, HasEffect = true in {
  // Others may read and write memory meanwhile.
  let ReadsMemory = true, WritesMemory = true in {
    def sleep : Op<"Sleep", void, [i32], "Pauses for about this many nanoseconds.">;
    def breakpoint : Op<"Breakpoint", void, [], "Stops in a debugger.">;
  }
  def trap : Op<"Trap", void, [], "Ends the kernel with an error.">;

  let IsTerminator = true in {
    def jump : Op<"Jump", void, [], "Goes to the block's one successor.">;
    def branch : Op<"Branch", void, [i1], "Goes to the block's first successor if true, else to its second.">;
    let IsVariadic = true in
    def return : Op<"Return", void, [], "Leaves the function with these results.">;
    def unreachable : Op<"Unreachable", void, [], "Control never gets here.">;
  }
}

// A number that the hardware keeps for each thread. `Most` bounds it where it is not -1.
class SpecialRegister<string variant, int least = 0, int most = -1> {
  string Variant = variant;
  int Least = least;
  int Most = most;
  ValueType Type = i32;
  bit CanChange = false;
  // The kernel's bound on threads in a block bounds it too.
  bit FollowsBlockSize = false;
  // The axis of a function's bound on blocks in a grid, if that bounds it. With no such bound it may be any word.
  int GridAxis = -1;
}

multiclass Axis<string axis, int number> {
  defvar threads = 1024;
  let FollowsBlockSize = true in {
    def _thread : SpecialRegister<"Thread" # axis, 0, !sub(threads, 1)>;
    def _block_size : SpecialRegister<"BlockSize" # axis, 1, threads>;
  }
  let GridAxis = number in {
    def _block : SpecialRegister<"Block" # axis, 0>;
    def _grid_size : SpecialRegister<"GridSize" # axis, 1>;
  }
}
defm x : Axis<"X", 0>;
defm y : Axis<"Y", 1>;
defm z : Axis<"Z", 2>;

// What an OpenCL launch adds to each global id, and how many axes it has.
foreach axis = ["X", "Y", "Z"] in
  def !tolower(axis) # _global_offset : SpecialRegister<"GlobalOffset" # axis> { let Type = i64; }
def work_dimensions : SpecialRegister<"WorkDimensions", 1, 3>;

def lane : SpecialRegister<"Lane", 0, 31>;
def warps_per_processor : SpecialRegister<"WarpsPerProcessor">;
def processors : SpecialRegister<"Processors">;
def grid_id : SpecialRegister<"GridId">;
def dynamic_shared_bytes : SpecialRegister<"DynamicSharedBytes">;
foreach relation = ["Eq", "Le", "Lt", "Ge", "Gt"] in
  def "lanes_" # !tolower(relation) : SpecialRegister<"Lanes" # relation>;

let CanChange = true in {
  def warp_slot : SpecialRegister<"WarpSlot">;
  def processor : SpecialRegister<"Processor">;
  def clock : SpecialRegister<"Clock">;
  let Type = i64 in {
    def clock64 : SpecialRegister<"Clock64">;
    def global_timer : SpecialRegister<"GlobalTimer">;
  }
  foreach index = 0...3 in
    def performance_counter#index : SpecialRegister<"PerformanceCounter" # index>;
}
