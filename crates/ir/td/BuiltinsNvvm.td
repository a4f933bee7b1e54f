// The NVVM intrinsics that are one IR operation each, and so work on any target. No C name has a dot, so only LLVM IR
// can call them. Each name says whether it flushes denormals.

class NvvmBuiltin<string name, CType returns, list<CType> params, Op op, list<ModeValue> mode = []>
    : Builtin<"llvm.nvvm." # name, returns, params, op, mode>;
class NvvmUniform<string name, CType type, Op op, list<ModeValue> mode = []>
    : Uniform<"llvm.nvvm." # name, type, op, mode>;

//===--- Special registers ---===//

class NvvmRead<string name, SpecialRegister register, CType type = Int>
    : Read<"llvm.nvvm.read.ptx.sreg." # name, register, type>;

foreach axis = ["x", "y", "z"] in {
  def : NvvmRead<"tid." # axis, !cast<SpecialRegister>(axis # "_thread")>;
  def : NvvmRead<"ntid." # axis, !cast<SpecialRegister>(axis # "_block_size")>;
  def : NvvmRead<"ctaid." # axis, !cast<SpecialRegister>(axis # "_block")>;
  def : NvvmRead<"nctaid." # axis, !cast<SpecialRegister>(axis # "_grid_size")>;
}
foreach register = ["tid", "ntid", "ctaid", "nctaid", "clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid"] in
  def : NvvmBuiltin<"read.ptx.sreg." # register # ".w", Int, [], const>;
foreach relation = ["eq", "le", "lt", "ge", "gt"] in
  def : NvvmRead<"lanemask." # relation, !cast<SpecialRegister>("lanes_" # relation)>;
foreach index = 0...3 in
  def : NvvmRead<"pm" # index, !cast<SpecialRegister>("performance_counter" # index)>;
def : NvvmRead<"laneid", lane>;
def : NvvmRead<"warpid", warp_slot>;
def : NvvmRead<"nwarpid", warps_per_processor>;
def : NvvmRead<"smid", processor>;
def : NvvmRead<"nsmid", processors>;
def : NvvmRead<"gridid", grid_id>;
def : NvvmRead<"dynamic_smem_size", dynamic_shared_bytes>;
def : NvvmRead<"clock", clock>;
def : NvvmRead<"clock64", clock64, Long>;
def : NvvmRead<"globaltimer", global_timer, Long>;

//===--- Barriers, warps and memory ---===//

let Constants = [0] in def : NvvmBuiltin<"barrier0", Void, [], barrier>;
def : NvvmBuiltin<"barrier.cta.sync.aligned.all", Void, [Int], barrier>;
def : NvvmBuiltin<"barrier0.popc", Int, [IntAsBool], barrier_count>;
def : NvvmBuiltin<"barrier0.and", IntAsBool, [IntAsBool], barrier_all>;
def : NvvmBuiltin<"barrier0.or", IntAsBool, [IntAsBool], barrier_any>;
def : NvvmBuiltin<"bar.warp.sync", Void, [Int], warp_sync>;
def : NvvmBuiltin<"membar.cta", Void, [], fence, [SEQUENTIAL, BLOCK_SCOPE]>;
def : NvvmBuiltin<"membar.gl", Void, [], fence, [SEQUENTIAL, DEVICE_SCOPE]>;
def : NvvmBuiltin<"membar.sys", Void, [], fence, [SEQUENTIAL, SYSTEM_SCOPE]>;
def : NvvmBuiltin<"fence.sc.cluster", Void, [], fence, [SEQUENTIAL, CLUSTER_SCOPE]>;
def : NvvmBuiltin<"nanosleep", Void, [Int], sleep>;

def : NvvmBuiltin<"activemask", Int, [], active_mask>;
def : NvvmBuiltin<"vote.ballot.sync", Int, [Int, Bool], ballot>;
def : NvvmBuiltin<"vote.all.sync", Bool, [Int, Bool], vote_all>;
def : NvvmBuiltin<"vote.any.sync", Bool, [Int, Bool], vote_any>;
def : NvvmBuiltin<"vote.uni.sync", Bool, [Int, Bool], vote_uniform>;
foreach type = [Int, LongLong] in
  def : NvvmBuiltin<"match.any.sync." # type.Suffix, Int, [Int, type], match_any>;

class NvvmIsSpace<string name, ValueType space> : NvvmBuiltin<"isspacep." # name, Bool, [Pointer], is_space> {
  let Space = space;
}
def : NvvmIsSpace<"global", global_ptr>;
def : NvvmIsSpace<"shared", shared_ptr>;
def : NvvmIsSpace<"const", constant_ptr>;
def : NvvmIsSpace<"local", local_ptr>;

//===--- Integers ---===//

foreach integer = [Named<"s", Short>, Named<"i", Int>, Named<"ll", LongLong>] in {
  def : NvvmUniform<"mulhi." # integer.Name, integer.Type, smulhi>;
  def : NvvmUniform<"mulhi.u" # integer.Name, integer.Type, umulhi>;
  if !ne(integer.Name, "s") then {
    def : NvvmBuiltin<"clz." # integer.Name, Int, [integer.Type], leading_zeros>;
    def : NvvmBuiltin<"popc." # integer.Name, Int, [integer.Type], popcount>;
  }
}
def : NvvmUniform<"prmt", Int, byte_permute>;
def : NvvmUniform<"idp4a.u.u", Int, dot4>;
def : NvvmUniform<"idp4a.s.u", Int, dot4, [FIRST_SIGNED]>;
def : NvvmUniform<"idp4a.u.s", Int, dot4, [SECOND_SIGNED]>;
def : NvvmUniform<"idp4a.s.s", Int, dot4, [FIRST_SIGNED, SECOND_SIGNED]>;

//===--- Floats ---===//

// With and without flushing. `suffix` follows the place of `.ftz`.
multiclass NvvmFlushing<string name, string suffix, CType returns, list<CType> params, Op op, list<ModeValue> mode> {
  def : NvvmBuiltin<name # suffix, returns, params, op, mode>;
  def : NvvmBuiltin<name # ".ftz" # suffix, returns, params, op, mode # [FTZ]>;
}
multiclass NvvmSingle<string name, Op op, list<ModeValue> mode = [], string suffix = ".f">
    : NvvmFlushing<name, suffix, Float, !listsplat(Float, !size(op.Operands)), op, mode>;
multiclass NvvmFloats<string name, Op op, list<ModeValue> mode = []> : NvvmSingle<name, op, mode> {
  def : NvvmUniform<name # ".d", Double, op, mode>;
}

foreach rounding = [NEAREST, TOWARD_ZERO, DOWN, UP] in {
  defvar suffix = "." # rounding.Spelling;
  defm : NvvmFloats<"add" # suffix, fadd, [rounding]>;
  defm : NvvmFloats<"sub" # suffix, fsub, [rounding]>;
  defm : NvvmFloats<"mul" # suffix, fmul, [rounding]>;
  defm : NvvmFloats<"div" # suffix, fdiv, [rounding]>;
  foreach op = [fma, rcp, sqrt] in
    defm : NvvmFloats<!cast<string>(op) # suffix, op, [rounding]>;
  defm : NvvmFlushing<"d2f" # suffix, "", Float, [Double], fconvert, [rounding]>;
  foreach integer = [Named<"i", Int>, Named<"ui", UInt>, Named<"ll", LongLong>, Named<"ull", ULongLong>] in {
    defvar to = !if(IsSigned<integer.Type>.Value, ftos, ftou);
    defvar from = !if(IsSigned<integer.Type>.Value, stof, utof);
    defm : NvvmFlushing<"f2" # integer.Name # suffix, "", integer.Type, [Float], to, [rounding]>;
    def : NvvmBuiltin<"d2" # integer.Name # suffix, integer.Type, [Double], to, [rounding]>;
    def : NvvmBuiltin<integer.Name # "2f" # suffix, Float, [integer.Type], from, [rounding]>;
    def : NvvmBuiltin<integer.Name # "2d" # suffix, Double, [integer.Type], from, [rounding]>;
  }
}

defm : NvvmFloats<"fmin", fmin>;
defm : NvvmFloats<"fmax", fmax>;
defm : NvvmFloats<"saturate", saturate>;
defm : NvvmFloats<"floor", fround, [DOWN]>;
defm : NvvmFloats<"ceil", fround, [UP]>;
defm : NvvmFloats<"trunc", fround, [TOWARD_ZERO]>;
// Unlike C's function, it rounds a tie to even.
defm : NvvmFloats<"round", fround, [NEAREST]>;

defm : NvvmFloats<"rsqrt.approx", rsqrt>;
defm : NvvmSingle<"lg2.approx", log2>;
defm : NvvmSingle<"sin.approx", sin>;
defm : NvvmSingle<"cos.approx", cos>;
foreach suffix = [".f", ".f32"] in
  defm : NvvmSingle<"ex2.approx", exp2, [], suffix>;
defm : NvvmSingle<"sqrt.approx", sqrt, [APPROX]>;
defm : NvvmSingle<"rcp.approx", rcp, [APPROX]>;
defm : NvvmSingle<"div.approx", fdiv, [APPROX]>;
defm : NvvmSingle<"div.full", fdiv, [FULL_RANGE], "">;
def : NvvmUniform<"rsqrt.approx.ftz.d", Double, rsqrt, [FTZ]>;
def : NvvmUniform<"rcp.approx.ftz.d", Double, rcp, [APPROX, FTZ]>;
def : NvvmUniform<"tanh.approx.f32", Float, tanh>;

def : NvvmBuiltin<"h2f", Float, [HalfBits], fconvert>;
defm : NvvmFlushing<"f2h.rn", "", HalfBits, [Float], fconvert, []>;
foreach rounding = [NEAREST, TOWARD_ZERO] in
  foreach half = [HalfBits, BFloatBits] in
    def : NvvmBuiltin<"f2" # half.Suffix # "." # rounding.Spelling, half, [Float], fconvert, [rounding]>;
foreach type = [HalfBits, BFloatBits, HalfPairBits, BFloatPairBits] in {
  def : NvvmUniform<"fma.rn." # type.Suffix, type, fma>;
  def : NvvmUniform<"fmin." # type.Suffix, type, fmin>;
  def : NvvmUniform<"fmax." # type.Suffix, type, fmax>;
  def : NvvmUniform<"neg." # type.Suffix, type, fneg>;
  def : NvvmUniform<"abs." # type.Suffix, type, fabs>;
}
