// Floating-point arithmetic, and conversions.

//===--- Arithmetic -----------------------------------------------------------------------------------------------===//

def F32 : Word<"f32">;
def F64 : Word<"f64">;
def Approx : Word<"approx">;
def Rounding : OneOf<Roundings>;

// With no rounding modifier these round to nearest, and the assembler is free to fuse them.
foreach mnemonic = ["add", "sub", "mul"] in {
  def : Form<mnemonic, [Maybe<["rn", "rz"]>, Ftz, Sat, F32], Binary>;
  def : Form<mnemonic, [Rounding, Ftz, Sat, F32], Binary, [SM20]>;
  def : Form<mnemonic, [Maybe<Roundings>, F64], Binary>;
  def : Form<mnemonic, [Flag<"rn">, Ftz, Sat, OneOf<Halves>], Binary, [SM53]>;
  def : Form<mnemonic, [Flag<"rn">, OneOf<Brains>], Binary, [SM90]>;
}

foreach mnemonic = ["fma", "mad"] in {
  def : Form<mnemonic, [Rounding, Ftz, Sat, F32], Ternary, [SM20]>;
  def : Form<mnemonic, [Rounding, F64], Ternary>;
}
// The unfused multiply-add of sm_1x.
def : Form<"mad", [Ftz, Sat, F32], Ternary>;
def : Form<"fma", [Word<"rn">, Ftz, Maybe<["sat", "relu"]>, OneOf<Halves>], Ternary, [SM53]>;
def : Form<"fma", [Word<"rn">, Flag<"relu">, OneOf<Brains>], Ternary>;

multiclass CorrectlyRounded<string mnemonic, list<string> approximations, list<OperandKind> operands> {
  def : Form<mnemonic, [OneOf<approximations>, Ftz, F32], operands>;
  def : Form<mnemonic, [Word<"rn">, F64], operands>;
  def : Form<mnemonic, [Rounding, Ftz, F32], operands, [SM20]>;
  def : Form<mnemonic, [Rounding, F64], operands, [SM20]>;
}
defm : CorrectlyRounded<"div", ["approx", "full"], Binary>;
defm : CorrectlyRounded<"rcp", ["approx"], Unary>;
defm : CorrectlyRounded<"sqrt", ["approx"], Unary>;

foreach mnemonic = ["rsqrt", "sin", "cos", "lg2", "ex2"] in
  def : Form<mnemonic, [Approx, Ftz, F32], Unary>;
def : Form<"rcp", [Approx, Word<"ftz">, F64], Unary, [SM20, PTX21]>;
def : Form<"rsqrt", [Approx, F64], Unary>;
def : Form<"rsqrt", [Approx, Word<"ftz">, F64], Unary, [SM20, PTX40]>;
def : Form<"ex2", [Approx, OneOf<Halves>], Unary, [SM75, PTX70]>;
def : Form<"ex2", [Approx, Word<"ftz">, OneOf<Brains>], Unary, [SM90]>;
def : Form<"tanh", [Approx, OneOf<["f32"] # Halves>], Unary, [SM75, PTX70]>;
def : Form<"tanh", [Approx, OneOf<Brains>], Unary, [SM90]>;

multiclass EveryFloat<string mnemonic, list<Slot> slots, list<OperandKind> operands, list<SubtargetFeature> halves> {
  def : Form<mnemonic, slots # [Ftz, F32], operands>;
  def : Form<mnemonic, [F64], operands>;
  def : Form<mnemonic, slots # [Ftz, OneOf<Halves>], operands, halves>;
  def : Form<mnemonic, slots # [OneOf<Brains>], operands>;
}
defm : EveryFloat<"neg", [], Unary, [SM53, PTX60]>;
defm : EveryFloat<"abs", [], Unary, [SM53, PTX65]>;
foreach mnemonic = ["min", "max"] in
  defm : EveryFloat<mnemonic, [Flag<"NaN">, Flag<"xorsign">, Flag<"abs">], Binary, [SM80]>;

def : Form<"copysign", [OneOf<["f32", "f64"]>], Binary, [SM20]>;
def : Form<"testp", [OneOf<["finite", "infinite", "number", "notanumber", "normal", "subnormal"]>,
                     OneOf<["f32", "f64"]>], Unary, [SM20]>;

//===--- Conversions: the result's type comes first ---------------------------------------------------------------===//

class Cvt<list<Slot> slots, list<string> to, list<string> from, list<SubtargetFeature> needs = [],
                 list<OperandKind> operands = Unary>
    : Form<"cvt", slots # [OneOf<to>, OneOf<from>], operands, needs>;

defvar AllIntegers = ["u8", "s8"] # IntegerTypes;
defvar Floats = ["f16", "f32", "f64"];
defvar Bytes = ["e4m3x2", "e5m2x2"];
def Relu : Flag<"relu">;
def NearestOrZero : OneOf<["rn", "rz"]>;
def SatFinite : Word<"satfinite">;

def : Cvt<[Sat], AllIntegers, AllIntegers>;
def : Cvt<[Rounding, Ftz, Sat], Floats, AllIntegers>;
def : Cvt<[OneOf<IntegerRoundings>, Ftz, Sat], AllIntegers, Floats>;
def : Cvt<[Maybe<Roundings # IntegerRoundings>, Ftz, Sat], Floats, Floats>;

def : Cvt<[NearestOrZero, Relu], ["f16", "bf16"], ["f32"], [SM80]>;
def : Cvt<[NearestOrZero, Relu, SatFinite], ["f16", "bf16"], ["f32"], [SM80, PTX81]>;
def : Cvt<[NearestOrZero, Relu], ["f16x2", "bf16x2"], ["f32"], [SM80], Binary>;
def : Cvt<[NearestOrZero, Relu, SatFinite], ["f16x2", "bf16x2"], ["f32"], [SM80, PTX81], Binary>;

def : Cvt<[], ["f32"], ["bf16"], [PTX71]>;
def : Cvt<[Maybe<Roundings # IntegerRoundings>, Ftz], ["bf16"], AllIntegers # Floats # ["bf16"], [SM90]>;
def : Cvt<[Maybe<Roundings # IntegerRoundings>, Ftz], AllIntegers # Floats, ["bf16"], [SM90]>;

def : Cvt<[Word<"rna">], ["tf32"], ["f32"]>;
def : Cvt<[Word<"rna">, SatFinite], ["tf32"], ["f32"], [PTX81]>;
def : Cvt<[NearestOrZero, Relu], ["tf32"], ["f32"], [SM90]>;

// sm_90 has had the 8-bit formats since PTX 7.8, and sm_89 since 8.1. The later version serves both.
let Needs = [SM89, PTX81] in {
  def : Cvt<[Word<"rn">, SatFinite, Relu], Bytes, ["f32"], [], Binary>;
  def : Cvt<[Word<"rn">, SatFinite, Relu], Bytes, ["f16x2"]>;
  def : Cvt<[Word<"rn">, Relu], ["f16x2"], Bytes>;
}

def : Form<"cvt", [Word<"pack">, Word<"sat">, OneOf<["u16", "s16", "u8", "s8"]>, Word<"s32">, Flag<"b32">],
           Binary # [MaybeSource], [SM72, PTX65]>;
