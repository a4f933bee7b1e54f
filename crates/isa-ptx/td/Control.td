// Control flow, barriers, and operations across a warp.

//===--- Control flow ---------------------------------------------------------------------------------------------===//

def Uni : Flag<"uni">;

def : Form<"bra", [Uni], [Label]>;
def : Form<"brx", [Word<"idx">, Uni], [Source, Label], [SM30, PTX60]>;
def : OpenForm<"call", [], []>;
def : Form<"ret", [Uni], []>;
foreach mnemonic = ["exit", "trap"] in
  def : Form<mnemonic, [], []>;
def : Form<"brkpt", [], [], [SM11]>;
def : Form<"pmevent", [Flag<"mask">], [Source]>;
def : Form<"nanosleep", [Word<"u32">], [Source], [SM70, PTX63]>;
def : Form<"griddepcontrol", [OneOf<["wait", "launch_dependents"]>], [], [SM90]>;
def : Form<"setmaxnreg", [OneOf<["inc", "dec"]>, Sync, Aligned, Word<"u32">], [Source], [SM90, PTX80]>;

//===--- Barriers: the operands are the barrier's number and, optionally, how many threads it awaits --------------===//

multiclass Barrier<string mnemonic, list<Slot> slots, list<SubtargetFeature> needs> {
  defvar reducing = [Result, Source, Source, MaybeSource];
  def : Form<mnemonic, slots # [Sync], [Source, MaybeSource], needs>;
  def : Form<mnemonic, slots # [Word<"arrive">], [Source, Source], needs # [SM20]>;
  def : Form<mnemonic, slots # [Word<"red">, Word<"popc">, Word<"u32">], reducing, needs # [SM20]>;
  def : Form<mnemonic, slots # [Word<"red">, OneOf<["and", "or"]>, Word<"pred">], reducing, needs # [SM20]>;
}
defm : Barrier<"bar", [], []>;
defm : Barrier<"bar", [Word<"cta">], [PTX78]>;
defm : Barrier<"barrier", [Flag<"aligned">], [SM30, PTX60]>;
defm : Barrier<"barrier", [Word<"cta">, Flag<"aligned">], [SM30, PTX78]>;
def : OpenForm<"barrier", ["cluster"], [SM90, PTX80]>;

//===--- Across a warp: `.sync` adds a last operand, the mask of the lanes that take part -------------------------===//

multiclass Collective<string mnemonic, list<Slot> slots, list<OperandKind> operands, list<SubtargetFeature> needs> {
  def : Form<mnemonic, slots, operands, needs>;
  def : Form<mnemonic, [Sync] # slots, operands # [Source], [SM30, PTX60]>;
}
defm : Collective<"shfl", [OneOf<["up", "down", "bfly", "idx"]>, Word<"b32">], Ternary, [SM30]>;
defm : Collective<"vote", [OneOf<["all", "any", "uni"]>, Word<"pred">], Unary, [SM12]>;
defm : Collective<"vote", [Word<"ballot">, Word<"b32">], Unary, [SM20]>;

def : Form<"bar", [Word<"warp">, Sync], [Source], [SM30, PTX60]>;
def : Form<"match", [OneOf<["any", "all"]>, Sync, OneOf<["b32", "b64"]>], Binary, [SM70]>;
def : Form<"redux", [Sync, OneOf<["add", "min", "max"]>, OneOf<["u32", "s32"]>], Binary, [SM80]>;
def : Form<"redux", [Sync, Logic, Word<"b32">], Binary, [SM80]>;
def : Form<"elect", [Sync], Unary, [SM90, PTX80]>;
def : Form<"activemask", [Word<"b32">], [Result], [SM30, PTX62]>;
