// Integer arithmetic, logic, bit fields, comparison and selection.

//===--- Arithmetic -----------------------------------------------------------------------------------------------===//

defvar PackedIntegers = ["u16x2", "s16x2"];

def : Form<"add", [OneOf<IntegerTypes # PackedIntegers>], Binary>;
foreach mnemonic = ["sub", "div", "rem"] in
  def : Form<mnemonic, [OneOf<IntegerTypes>], Binary>;
foreach mnemonic = ["add", "sub"] in
  def : Form<mnemonic, [Word<"sat">, Word<"s32">], Binary>;
foreach mnemonic = ["min", "max"] in {
  def : Form<mnemonic, [OneOf<IntegerTypes # PackedIntegers>], Binary>;
  def : Form<mnemonic, [Word<"relu">, OneOf<["s32", "s16x2"]>], Binary, [SM90, PTX80]>;
}
foreach mnemonic = ["abs", "neg"] in
  def : Form<mnemonic, [OneOf<SignedTypes>], Unary>;
def : Form<"sad", [OneOf<IntegerTypes>], Ternary>;

def ProductHalf : OneOf<["lo", "hi"]>;

multiclass Product<string mnemonic, list<OperandKind> operands> {
  def : Form<mnemonic, [ProductHalf, OneOf<IntegerTypes>], operands>;
  def : Form<mnemonic, [Word<"wide">, OneOf<["u16", "s16", "u32", "s32"]>], operands>;
  def : Form<mnemonic # "24", [ProductHalf, OneOf<["u32", "s32"]>], operands>;
}
defm : Product<"mul", Binary>;
defm : Product<"mad", Ternary>;
foreach mnemonic = ["mad", "mad24"] in
  def : Form<mnemonic, [Word<"hi">, Word<"sat">, Word<"s32">], Ternary>;

def : Form<"dp4a", [OneOf<["u32", "s32"]>, OneOf<["u32", "s32"]>], Ternary, [SM61]>;
def : Form<"dp2a", [ProductHalf, OneOf<["u32", "s32"]>, OneOf<["u32", "s32"]>], Ternary, [SM61]>;

// `.cc` writes the carry flag, and the mnemonics that end in `c` read it.
multiclass Carrying<string mnemonic, list<Slot> slots, list<OperandKind> operands, list<SubtargetFeature> needs> {
  foreach width = [32, 64] in {
    defvar types = OneOf<["u" # width, "s" # width]>;
    defvar all = !if(!eq(width, 64), [SM20, PTX43], needs);
    def : Form<mnemonic, slots # [Word<"cc">, types], operands, all>;
    def : Form<mnemonic # "c", slots # [Flag<"cc">, types], operands, all>;
  }
}
defm : Carrying<"add", [], Binary, []>;
defm : Carrying<"sub", [], Binary, []>;
defm : Carrying<"mad", [ProductHalf], Ternary, [SM20, PTX30]>;

foreach operation = ["add", "sub", "absdiff", "min", "max", "set"] in {
  def : OpenForm<"v" # operation, [], [SM20]>;
  foreach lanes = [2, 4] in
    def : OpenForm<"v" # operation # lanes, [], [SM30]>;
}
foreach mnemonic = ["vshl", "vshr", "vmad"] in
  def : OpenForm<mnemonic, [], [SM20]>;
foreach mnemonic = ["vavrg2", "vavrg4"] in
  def : OpenForm<mnemonic, [], [SM30]>;

//===--- Logic and bits -------------------------------------------------------------------------------------------===//

foreach mnemonic = ["and", "or", "xor"] in
  def : Form<mnemonic, [OneOf<["pred"] # BitTypes>], Binary>;
def : Form<"not", [OneOf<["pred"] # BitTypes>], Unary>;
def : Form<"cnot", [OneOf<BitTypes>], Unary>;
def : Form<"lop3", [Word<"b32">], Ternary # [Source], [SM50, PTX43]>;

def OutOfRange : OneOf<["clamp", "wrap"]>;

def : Form<"shl", [OneOf<BitTypes>], Binary>;
def : Form<"shr", [OneOf<BitTypes # IntegerTypes>], Binary>;
def : Form<"shf", [OneOf<["l", "r"]>, OutOfRange, Word<"b32">], Ternary, [SM35]>;

let Needs = [SM20] in {
  foreach mnemonic = ["popc", "clz", "brev"] in
    def : Form<mnemonic, [OneOf<["b32", "b64"]>], Unary>;
  def : Form<"bfind", [Flag<"shiftamt">, OneOf<WordTypes>], Unary>;
  def : Form<"bfe", [OneOf<WordTypes>], Ternary>;
  def : Form<"bfi", [OneOf<["b32", "b64"]>], Ternary # [Source]>;
  def : Form<"prmt", [Word<"b32">, Maybe<["f4e", "b4e", "rc8", "ecl", "ecr", "rc16"]>], Ternary>;
}
def : Form<"fns", [Word<"b32">], Ternary, [SM30, PTX60]>;
def : Form<"bmsk", [OutOfRange, Word<"b32">], Binary, [SM70, PTX76]>;
def : Form<"szext", [OutOfRange, OneOf<["u32", "s32"]>], Binary, [SM70, PTX76]>;

//===--- Comparison and selection, of floats too ------------------------------------------------------------------===//

defvar Orders = ["eq", "ne", "lt", "le", "gt", "ge"];
def FloatRelation : OneOf<Orders # !foreach(relation, Orders, relation # "u") # ["num", "nan"]>;
def Combination : Maybe<["and", "or", "xor"]>;

// The last operand is a predicate, which the outcome is combined with.
multiclass Comparison<list<Slot> test, list<string> types, list<string> results, list<SubtargetFeature> needs = []> {
  def : Form<"setp", test # [Combination, OneOf<types>], Binary # [MaybeSource], needs>;
  def : Form<"set", test # [Combination, OneOf<results>, OneOf<types>], Binary # [MaybeSource], needs>;
}
defvar WordResults = ["u32", "s32", "f32"];
defvar MaskResults = ["u16", "s16", "u32", "s32"];
defm : Comparison<[OneOf<["eq", "ne"]>], BitTypes, WordResults>;
defm : Comparison<[OneOf<Orders # ["lo", "ls", "hi", "hs"]>], IntegerTypes, WordResults>;
defm : Comparison<[FloatRelation, Ftz], ["f32", "f64"], WordResults>;
defm : Comparison<[FloatRelation, Ftz], Halves, Halves, [SM53]>;
defm : Comparison<[FloatRelation], Brains, Brains # MaskResults, [SM90]>;
def : Form<"set", [FloatRelation, Ftz, Combination, OneOf<MaskResults>, OneOf<Halves>], Binary # [MaybeSource],
           [SM53, PTX65]>;

def : Form<"selp", [OneOf<RegisterTypes>], Ternary>;
def : Form<"slct", [Ftz, OneOf<RegisterTypes>, OneOf<["s32", "f32"]>], Ternary>;
