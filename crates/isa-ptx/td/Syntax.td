// The operands, slots and modifiers that many instructions share.

//===--- Operands -------------------------------------------------------------------------------------------------===//

// A register, `_`, a pair `d|p`, or a vector of registers.
def Result : OperandKind;
// A register, a special register, a constant, a variable's address, or a vector of these.
def Source : OperandKind;
def MaybeSource : OperandKind<true>;
// `[base + offset]`.
def Address : OperandKind;
def Label : OperandKind;
def : Enumeration<"OperandKind", ["IsOptional"]>;

defvar Unary = [Result, Source];
defvar Binary = [Result, Source, Source];
defvar Ternary = [Result, Source, Source, Source];

// An instruction that is described only so far as to know what it needs.
class OpenForm<string mnemonic, list<string> words, list<SubtargetFeature> needs>
    : Form<mnemonic, !foreach(word, words, Word<word>), [], needs> {
  let Open = true;
}

//===--- Slots ----------------------------------------------------------------------------------------------------===//

defvar BitTypes = ["b16", "b32", "b64"];
defvar SignedTypes = ["s16", "s32", "s64"];
defvar IntegerTypes = ["u16", "u32", "u64"] # SignedTypes;
defvar WordTypes = ["u32", "s32", "u64", "s64"];
defvar RegisterTypes = BitTypes # IntegerTypes # ["f32", "f64"];
defvar Halves = ["f16", "f16x2"];
defvar Brains = ["bf16", "bf16x2"];
defvar Roundings = ["rn", "rz", "rm", "rp"];
defvar IntegerRoundings = ["rni", "rzi", "rmi", "rpi"];
defvar Scopes = ["cta", "cluster", "gpu", "sys"];
defvar SharedSpaces = ["shared", "shared::cta", "shared::cluster"];

def Ftz : Flag<"ftz">;
def Sat : Flag<"sat">;
def Sync : Word<"sync">;
def Aligned : Word<"aligned">;

//===--- Modifiers that came later than the instructions which take them ------------------------------------------===//

multiclass Modifiers<list<string> names, list<SubtargetFeature> needs> {
  foreach name = names in
    def : Modifier<name, needs>;
}

defm : Modifiers<["f64"], [Double]>;
defm : Modifiers<["nc"], [SM35]>;
defm : Modifiers<["relaxed", "acquire", "release", "acq_rel", "weak"], [SM70]>;
defm : Modifiers<["mmio"], [SM70, PTX82]>;
defm : Modifiers<["b128"], [SM70, PTX83]>;
defm : Modifiers<["shared::cta"], [SM30, PTX78]>;
defm : Modifiers<["param::entry", "param::func"], [PTX83]>;
defm : Modifiers<["cluster", "shared::cluster"], [SM90]>;
defm : Modifiers<["NaN", "relu", "bf16", "bf16x2", "tf32"], [SM80]>;
defm : Modifiers<["xorsign"], [SM86, PTX72]>;
defm : Modifiers<["u16x2", "s16x2"], [SM90, PTX80]>;
defm : Modifiers<["tensormap::generic"], [SM90, PTX83]>;

defvar EvictionHints = ["L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
                        "L1::no_allocate"];
defm : Modifiers<EvictionHints, [SM70, PTX74]>;
defm : Modifiers<["L2::64B", "L2::128B"], [SM75, PTX74]>;
defm : Modifiers<["L2::256B", "L2::cache_hint"], [SM80, PTX74]>;
