// Matrix instructions, which a whole warp executes on fragments that are spread over its lanes.

//===--- mma: D = A * B + C, and the types are written in that order ----------------------------------------------===//

def Layout : OneOf<["row", "col"]>;

class Mma<list<string> shapes, list<string> inputs, list<string> sums, list<SubtargetFeature> needs,
          list<Slot> slots = []>
    : Form<"mma", [Sync, Aligned, OneOf<shapes>, Word<"row">, Word<"col">,
                   OneOf<sums>, OneOf<inputs>, OneOf<inputs>, OneOf<sums>] # slots, Ternary, needs>;

def : Mma<["m16n8k8"], ["f16"], ["f16", "f32"], [SM75, PTX65]>;
def : Mma<["m16n8k16"], ["f16"], ["f16", "f32"], [SM80]>;
def : Mma<["m16n8k8", "m16n8k16"], ["bf16"], ["f32"], [SM80]>;
def : Mma<["m16n8k4", "m16n8k8"], ["tf32"], ["f32"], [SM80]>;
def : Mma<["m8n8k4"], ["f64"], ["f64"], [SM80], [Flag<"rn">]>;
def : Mma<["m16n8k4", "m16n8k8", "m16n8k16"], ["f64"], ["f64"], [SM90], [Flag<"rn">]>;
def : Mma<["m16n8k32"], ["e4m3", "e5m2"], ["f32"], [SM89, PTX84]>;
def : Mma<["m16n8k16", "m16n8k32"], ["e4m3", "e5m2"], ["f16", "f32"], [SM89, PTX87]>;
foreach width = [8, 4] in {
  defvar inputs = ["u" # width, "s" # width];
  defvar k = !div(128, width);
  def : Mma<["m8n8k" # k], inputs, ["s32"], [SM75, PTX65], [Flag<"satfinite">]>;
  def : Mma<["m16n8k" # k, "m16n8k" # !mul(2, k)], inputs, ["s32"], [SM80], [Flag<"satfinite">]>;
}
def : OpenForm<"mma", ["m8n8k4"], [SM70, PTX64]>;
def : OpenForm<"mma", ["b1"], [SM80, PTX71]>;
def : OpenForm<"mma", ["sp"], [SM80, PTX71]>;

defvar Tiles = [Sync, Aligned, Word<"m8n8">, OneOf<["x1", "x2", "x4"]>, Flag<"trans">,
                Maybe<["shared", "shared::cta"]>, Word<"b16">];
def : Form<"ldmatrix", Tiles, [Result, Address], [SM75, PTX65]>;
def : Form<"stmatrix", Tiles, [Address, Source], [SM90]>;
def : Form<"movmatrix", [Sync, Aligned, Word<"m8n8">, Word<"trans">, Word<"b16">], Unary, [SM75, PTX78]>;

//===--- wmma: fragments have no stated layout --------------------------------------------------------------------===//

// With f16 inputs, `wmma.mma` names only the types of D and C.
multiclass Wmma<list<string> shapes, list<string> inputs, list<string> sums, list<SubtargetFeature> needs> {
  defvar common = [Sync, Aligned, OneOf<shapes>, Layout];
  defvar space = Maybe<["global", "shared", "shared::cta"]>;
  defvar inputTypes = !if(!eq(inputs[0], "f16"), []<Slot>, [OneOf<inputs>, OneOf<inputs>]);
  let Needs = needs in {
    def : Form<"wmma", common # [Word<"load">, OneOf<["a", "b"]>, space, OneOf<inputs>],
               [Result, Address, MaybeSource]>;
    def : Form<"wmma", common # [Word<"load">, Word<"c">, space, OneOf<sums>], [Result, Address, MaybeSource]>;
    def : Form<"wmma", common # [Word<"store">, Word<"d">, space, OneOf<sums>], [Address, Source, MaybeSource]>;
    def : Form<"wmma", common # [Word<"mma">, Layout, OneOf<sums>] # inputTypes
                              # [OneOf<sums>, Maybe<["satfinite", "rn"]>], Ternary>;
  }
}
defvar Depth16 = ["m16n16k16", "m8n32k16", "m32n8k16"];
defm : Wmma<Depth16, ["f16"], ["f16", "f32"], [SM70, PTX63]>;
defm : Wmma<Depth16, ["u8", "s8"], ["s32"], [SM72, PTX63]>;
defm : Wmma<Depth16, ["bf16"], ["f32"], [SM80]>;
defm : Wmma<["m16n16k8"], ["tf32"], ["f32"], [SM80]>;
defm : Wmma<["m8n8k4"], ["f64"], ["f64"], [SM80]>;

//===--- Across a warp group --------------------------------------------------------------------------------------===//

def : OpenForm<"wgmma", ["sp"], [SM90a, PTX82]>;
def : OpenForm<"wgmma", [], [SM90a]>;
def : OpenForm<"tcgen05", [], [SM100f]>;
