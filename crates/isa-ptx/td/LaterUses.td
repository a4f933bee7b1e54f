// Uses that need a later version than their form does, by an operand, an order of modifiers, or a modifier that an open
// form does not list. Only inline assembly is held to these.

// A word that starts with `stem` and holds `part` may need so much, on a processor that has the rest of it.
class LaterUse<string stem, string part, list<SubtargetFeature> needs> : Requires<needs> {
  string Stem = stem;
  string Part = part;
}
def : Enumeration<"LaterUse", ["Stem", "Part", "Needs"]>;

// A predicate may say whether to ignore the source.
def IgnoredSource : LaterUse<"cp.async.c", ".global", [SM80, PTX75]>;
// The result may be `_`.
def IgnoredArrival : LaterUse<"mbarrier.arrive", "", [SM80, PTX71]>;
def BulkCopyToOwnBlock : LaterUse<"cp.async.bulk", ".shared::cta.global", [SM90, PTX86]>;
def RestrictedFence : LaterUse<"fence", ".sync_restrict", [SM90, PTX86]>;
def WideSurfaceReduction : LaterUse<"sured", "64", [SM50, PTX81]>;
// A predicate may say whether the texel is resident.
def SparseTexture : LaterUse<"tex.", "", [SM60, PTX71]>;
def SparseGather : LaterUse<"tld4.", "", [SM60, PTX71]>;
def SparseFloat8E4 : LaterUse<"mma.sp", ".e4m3", [SM89, PTX84]>;
def SparseFloat8E5 : LaterUse<"mma.sp", ".e5m2", [SM89, PTX84]>;
def MixedSignsUnsignedFirst : LaterUse<"wgmma", ".u8.s8", [SM90a, PTX84]>;
def MixedSignsSignedFirst : LaterUse<"wgmma", ".s8.u8", [SM90a, PTX84]>;
foreach mnemonic = ["ld", "st"] in
  def WholeSystem # mnemonic : LaterUse<mnemonic # ".", ".b128", [SM70, PTX84]>;
foreach mnemonic = ["st", "red"] in
  def GlobalAsync # mnemonic : LaterUse<mnemonic # ".async", ".release", [SM100, PTX87]>;
// These may have a third source.
foreach mnemonic = ["min", "max"] in
  def ThreeWay # mnemonic : LaterUse<mnemonic # ".", ".f32", [SM100, PTX88]>;
// Its operand may name a later element type or swizzle.
def TensorMapField : LaterUse<"tensormap.replace", "", [SM100, PTX88]>;
def FourScales : LaterUse<"tcgen05.mma", ".kind::mxf4nvf4", [SM100f, PTX87]>;
def ScaleBlock16 : LaterUse<"tcgen05.mma", ".block16", [SM100f, PTX88]>;
def ScaleBlock32 : LaterUse<"tcgen05.mma", ".block32", [SM100f, PTX88]>;

def ReservedSharedMemory : LaterUse<"%reserved_smem_offset", "", [SM80, PTX76]>;
def CurrentGraph : LaterUse<"%current_graph_exec", "", [SM50, PTX80]>;

// Pragmas.
def UsedBytes : LaterUse<"used_bytes_mask", "", [SM50, PTX83]>;
def SharedSpilling : LaterUse<"enable_smem_spilling", "", [SM75, PTX90]>;
