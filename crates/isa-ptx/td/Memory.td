// Moves, loads, stores, atomics, fences and asynchronous copies.

def : Form<"mov", [OneOf<["pred", "b128"] # RegisterTypes>], Unary>;

//===--- Addresses ------------------------------------------------------------------------------------------------===//

multiclass Window<list<string> spaces, list<SubtargetFeature> needs> {
  def : Form<"cvta", [Flag<"to">, OneOf<spaces>, OneOf<["u32", "u64"]>], Unary, needs>;
  def : Form<"isspacep", [OneOf<spaces>], Unary, needs>;
}
defm : Window<["global", "local"] # SharedSpaces, [SM20]>;
defm : Window<["const"], [SM20, PTX31]>;
defm : Window<["param", "param::entry"], [SM70, PTX77]>;

def : Form<"alloca", [OneOf<["u32", "u64"]>], Unary # [MaybeSource], [SM52, PTX73]>;
def : Form<"stacksave", [OneOf<["u32", "u64"]>], [Result], [SM52, PTX73]>;
def : Form<"stackrestore", [OneOf<["u32", "u64"]>], [Source], [SM52, PTX73]>;
foreach mnemonic = ["mapa", "getctarank"] in
  def : OpenForm<mnemonic, [], [SM90]>;

//===--- Loads and stores -----------------------------------------------------------------------------------------===//

def MemoryType : OneOf<["b8", "u8", "s8", "b128"] # RegisterTypes>;
def Vector : Maybe<["v2", "v4"]>;
def CacheHint : Flag<"L2::cache_hint">;
def PrefetchSize : Maybe<["L2::64B", "L2::128B", "L2::256B"]>;

// sm_1x has neither generic addresses nor cache operators. The last operand is a cache policy.
multiclass Access<string mnemonic, list<string> spaces, list<Slot> slots, list<OperandKind> operands> {
  defvar all = spaces # ["global", "local", "param", "param::func"] # SharedSpaces;
  def : Form<mnemonic, [Flag<"volatile">, OneOf<all>, Vector, MemoryType], operands>;
  def : Form<mnemonic, slots # [Maybe<Scopes>, Flag<"mmio">, Maybe<all>, Maybe<EvictionHints>, CacheHint, Vector,
                                MemoryType], operands # [MaybeSource], [SM20]>;
}
defm : Access<"ld", ["const", "param::entry"],
              [Maybe<["weak", "volatile", "relaxed", "acquire"]>, Maybe<["ca", "cg", "cs", "lu", "cv"]>, Flag<"nc">,
               PrefetchSize], [Result, Address]>;
defm : Access<"st", [], [Maybe<["weak", "volatile", "relaxed", "release"]>, Maybe<["wb", "cg", "cs", "wt"]>],
              [Address, Source]>;
def : Form<"ldu", [Flag<"global">, Vector, MemoryType], [Result, Address], [SM20]>;

def : Form<"prefetch", [Maybe<["global", "local"]>, OneOf<["L1", "L2"]>], [Address], [SM20]>;
def : Form<"prefetch", [Word<"global">, OneOf<["L2::evict_last", "L2::evict_normal"]>], [Address], [SM80, PTX74]>;
def : OpenForm<"prefetch", ["tensormap"], [SM90, PTX80]>;
def : Form<"prefetchu", [Word<"L1">], [Address], [SM20]>;
defvar Priorities = ["L2::evict_last", "L2::evict_normal", "L2::evict_first", "L2::evict_unchanged"];
let Needs = [SM80, PTX74] in {
  def : Form<"createpolicy", [Word<"fractional">, OneOf<Priorities>, Maybe<Priorities>, Word<"b64">],
             [Result, MaybeSource]>;
  def : Form<"applypriority", [Flag<"global">, Word<"L2::evict_normal">], [Address, Source]>;
  def : Form<"discard", [Flag<"global">, Word<"L2">], [Address, Source]>;
}
def : OpenForm<"createpolicy", [], [SM80, PTX74]>;

//===--- Atomics: `red` is `atom` with no result ------------------------------------------------------------------===//

class AtomicForm<string mnemonic, list<Slot> slots, list<SubtargetFeature> needs, list<OperandKind> more = []>
    : Form<mnemonic, slots, !if(!eq(mnemonic, "atom"), [Result], []<OperandKind>) # [Address, Source] # more, needs>;

// `needs` is for global memory. Shared memory, generic addresses and scopes each came later.
multiclass Atomic<list<string> mnemonics, list<Slot> slots, list<SubtargetFeature> needs,
                  list<SubtargetFeature> inShared = needs, list<OperandKind> more = []> {
  foreach mnemonic = mnemonics in {
    def : AtomicForm<mnemonic, slots # [Word<"global">], needs, more>;
    def : AtomicForm<mnemonic, slots # [OneOf<SharedSpaces>], inShared, more>;
    def : AtomicForm<mnemonic, slots, needs # [SM20], more>;
    def : AtomicForm<mnemonic, slots # [Maybe<["relaxed", "acquire", "release", "acq_rel"]>, Maybe<Scopes>,
                                        Maybe<["global"] # SharedSpaces>, CacheHint],
                     needs # [SM60], more # [MaybeSource]>;
  }
}

defvar Both = ["atom", "red"];
def Logic : OneOf<["and", "or", "xor"]>;
def Add : Word<"add">;
def NoFtz : Word<"noftz">;

defm : Atomic<Both, [Logic, Word<"b32">], [SM11], [SM12]>;
defm : Atomic<Both, [Logic, Word<"b64">], [SM35]>;
defm : Atomic<Both, [OneOf<["add", "min", "max"]>, OneOf<["u32", "s32"]>], [SM11], [SM12]>;
defm : Atomic<Both, [OneOf<["inc", "dec"]>, Word<"u32">], [SM11], [SM12]>;
defm : Atomic<Both, [Add, Word<"u64">], [SM12], [SM20]>;
defm : Atomic<Both, [OneOf<["min", "max"]>, OneOf<["u64", "s64"]>], [SM35]>;
defm : Atomic<Both, [Add, F32], [SM20]>;
defm : Atomic<Both, [Add, F64], [SM60]>;
defm : Atomic<Both, [Add, NoFtz, Word<"f16x2">], [SM60, PTX62]>;
defm : Atomic<Both, [Add, NoFtz, Word<"f16">], [SM70, PTX63]>;
defm : Atomic<Both, [Add, NoFtz, OneOf<Brains>], [SM90]>;
defm : Atomic<Both, [Add, OneOf<["v2", "v4"]>, F32], [SM90, PTX81]>;
defm : Atomic<Both, [OneOf<["add", "min", "max"]>, NoFtz, OneOf<["v2", "v4", "v8"]>, OneOf<Halves # Brains>],
              [SM90, PTX81]>;
defm : Atomic<["atom"], [Word<"exch">, Word<"b32">], [SM11], [SM12]>;
defm : Atomic<["atom"], [Word<"exch">, Word<"b64">], [SM12], [SM20]>;
defm : Atomic<["atom"], [Word<"cas">, Word<"b16">], [SM70, PTX63], [SM70, PTX63], [Source]>;
defm : Atomic<["atom"], [Word<"cas">, Word<"b32">], [SM11], [SM12], [Source]>;
defm : Atomic<["atom"], [Word<"cas">, Word<"b64">], [SM12], [SM20], [Source]>;

//===--- Fences ---------------------------------------------------------------------------------------------------===//

def : Form<"membar", [OneOf<["cta", "gl"]>], []>;
def : Form<"membar", [Word<"sys">], [], [SM20]>;
def : Form<"fence", [Maybe<["sc", "acq_rel"]>, OneOf<Scopes>], [], [SM70]>;
def : Form<"fence", [OneOf<["acquire", "release"]>, OneOf<Scopes>], [], [SM90, PTX86]>;
def : OpenForm<"fence", ["proxy", "alias"], [SM70, PTX75]>;
foreach kind = ["proxy", "mbarrier_init"] in
  def : OpenForm<"fence", [kind], [SM90, PTX80]>;

//===--- Asynchronous copies, and the barriers that await them ----------------------------------------------------===//

def Async : Word<"async">;

def : Form<"cp", [Async, OneOf<["ca", "cg"]>, OneOf<["shared", "shared::cta"]>, Word<"global">, CacheHint,
                  PrefetchSize], [Address, Address, Source, MaybeSource, MaybeSource], [SM80]>;
def : Form<"cp", [Async, OneOf<["commit_group", "wait_all"]>], [], [SM80]>;
def : Form<"cp", [Async, Word<"wait_group">], [Source], [SM80]>;
def : OpenForm<"cp", ["async", "bulk"], [SM90, PTX80]>;
def : OpenForm<"cp", ["async", "mbarrier"], [SM80]>;
foreach mnemonic = ["st", "red"] in
  def : OpenForm<mnemonic, ["async"], [SM90, PTX81]>;
def : OpenForm<"tensormap", [], [SM90, PTX83]>;

foreach operation = ["arrive", "arrive_drop", "test_wait", "try_wait"] in
  def : OpenForm<"mbarrier", [operation, "relaxed"], [SM90, PTX86]>;
foreach operation = ["expect_tx", "complete_tx", "try_wait", "cluster", "shared::cluster", "release", "acquire"] in
  def : OpenForm<"mbarrier", [operation], [SM90, PTX80]>;
def : OpenForm<"mbarrier", ["parity"], [SM80, PTX71]>;
def : OpenForm<"mbarrier", [], [SM80]>;

//===--- Textures and surfaces ------------------------------------------------------------------------------------===//

foreach mnemonic = ["tex", "tld4", "txq", "suld", "sust", "sured", "suq", "istypep"] in
  def : OpenForm<mnemonic, [], [SM30, PTX43]>;
