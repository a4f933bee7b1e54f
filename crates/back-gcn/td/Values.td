// Where values live, and the hooks that move between their parts.
//
// A value is one register or two. The bits above an 8-bit or 16-bit value are undefined. An i1 is a mask with a bit for
// each lane, which is undefined for lanes that are off; a scalar i1 is all zeros or all ones.
//
// Steps are emitted in the order of their arguments, so one that sets SCC or VCC for another is its last argument.
// Any operand may be anywhere: it is moved to where its instruction can read it.

defvar NarrowInts = [i8, i16, i32];
defvar ShortPointers = [shared_ptr, local_ptr, param_ptr];
defvar LongPointers = [ptr, global_ptr, constant_ptr];
def Narrow : TypeSet<NarrowInts # ShortPointers>;
def Wide : TypeSet<[i64] # LongPointers>;
def OneRegister : TypeSet<NarrowInts # ShortPointers # [f16, bf16, f32, f16x2, bf16x2]>;
def TwoRegisters : TypeSet<[i64, f64] # LongPointers>;

// The same in every lane, and wanted in scalar registers. Where only a vector pattern matches, a lane is read back.
def InScalar : PatLeaf<"scalar">;
class ScalarPat<dag source, dag result> : Pat<(InScalar source), result> { let Priority = 10; }

// RDNA has waves of 32, and its pattern wins by needing more.
multiclass ByWave<dag source, dag wave32, dag wave64> {
  def : Pat<source, wave32>, Requires<[Gfx10]>;
  def : Pat<source, wave64>;
}

// Its operands still hold wherever it is used: it does not leave a loop that lanes leave at different times.
def Transparent : PatLeaf<"transparent">;
def FitsU24 : PatLeaf<"fits_u24">;
def FitsI24 : PatLeaf<"fits_i24">;
def FitsU32 : PatLeaf<"fits_u32">;
// For a shift's count, the factor that it stands for.
def ShiftFactor : ConstantLeaf<"shift_factor">;
// For a mask of low bits, how many they are.
def LowBits : ConstantLeaf<"low_bits">;

// These take no instruction, unless a user cannot do the work for nothing.
def Reuse : Pseudo;
def LowWord : Pseudo;
def HighWord : Pseudo;
def Pair : Pseudo;
def Negated : Pseudo;
def Magnitude : Pseudo;
// A narrow integer, extended to 32 bits.
def AsUnsigned : Pseudo;
def AsSigned : Pseudo;
// The second result of the step that it is given.
def CarryOf : Pseudo;
// A mask, for an instruction that reads VCC.
def InVcc : Pseudo;
def ActiveLanes : Pseudo;

def : Pat<(bitcast $a), (Reuse $a)>;
