// The intrinsics of graphics shaders. `docs/shaders.md` says what each means.

// `name` follows `llvm.AMDGPU.` with dots for its underscores, and `__builtin_amdgpu_` as it is.
class Graphics<Op operation, string name, list<Passed> results, list<Passed> params>
    : Intrinsic<operation, results, params> {
  let LlvmName = "llvm.AMDGPU." # !subst("_", ".", name);
  let CName = "__builtin_amdgpu_" # name;
}
def FourF32 : Passed<f32, 4>;

//===--- Arithmetic ---===//
// The builder writes these as ordinary operations (`src/graphics.rs`), so they work on every target. In a shader it
// leaves `mul`, `dp4` and `cube` to the back end.

multiclass Arithmetic<list<string> names, Passed result, list<Passed> params> {
  foreach name = names in def _ # name : Graphics<pure_intrinsic, name, [result], params>;
}
defm amdgpu : Arithmetic<["cos", "sin", "floor", "trunc", "rcp", "rsq", "ssg"], OneF32, [OneF32]>;
defm amdgpu : Arithmetic<["div", "mul", "pow", "seq", "sne", "sgt", "sge", "sle"], OneF32, [OneF32, OneF32]>;
defm amdgpu : Arithmetic<["cndlt", "lrp"], OneF32, [OneF32, OneF32, OneF32]>;
defm amdgpu : Arithmetic<["imax", "imin"], OneI32, [OneI32, OneI32]>;
defm amdgpu : Arithmetic<["umax", "umin"], OneU32, [OneU32, OneU32]>;
defm amdgpu : Arithmetic<["arl"], OneI32, [OneF32]>;
defm amdgpu : Arithmetic<["dp4"], OneF32, [FourF32, FourF32]>;
defm amdgpu : Arithmetic<["cube"], FourF32, [FourF32]>;
defm amdgpu : Arithmetic<["swizzle"], FourF32, [FourF32, OneI32]>;
defm amdgpu : Arithmetic<["mullit"], FourF32, [OneF32, OneF32, OneF32]>;
let LlvmName = "llvm.TGSI.lit.z", CName = "__builtin_tgsi_lit_z" in
def tgsi_lit_z : Intrinsic<pure_intrinsic, [OneF32], [OneF32, OneF32, OneF32]>;

//===--- Constants, outputs and discarding ---===//
// An index counts channels, four to a register. The builder writes `load_imm` as four of `load_const`, and `kilp` as
// a `kill` of -1.

def amdgpu_load_const : Graphics<pure_intrinsic, "load_const", [OneF32], [ConstantI32]>;
def amdgpu_load_imm : Graphics<pure_intrinsic, "load_imm", [FourF32], [ConstantI32]>;
def amdgpu_reserve_reg : Graphics<intrinsic, "reserve_reg", [], [ConstantI32]>;
def amdgpu_store_output : Graphics<intrinsic, "store_output", [], [OneF32, ConstantI32]>;
def amdgpu_kill : Graphics<intrinsic, "kill", [], [OneF32]>;
def amdgpu_kilp : Graphics<intrinsic, "kilp", [], []>;

//===--- Textures and derivatives ---===//
// The last two parameters are the texture unit and TGSI's number for the kind of texture.

class Texture<Op operation, string name, list<Passed> more = []>
    : Graphics<operation, name, [FourF32], [FourF32] # more # [ConstantI32, ConstantI32]>;

// These look at the other pixels of a quad.
foreach name = ["tex", "txb", "ddx", "ddy"] in def amdgpu_ # name : Texture<wave_intrinsic, name>;
foreach name = ["txl", "txq"] in def amdgpu_ # name : Texture<pure_intrinsic, name>;
def amdgpu_txf : Texture<pure_intrinsic, "txf", !listsplat(ConstantI32, 3)>;
def amdgpu_txd : Texture<pure_intrinsic, "txd", [FourF32, FourF32]>;
