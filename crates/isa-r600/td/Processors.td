// Generations, features and processors.

// Northern Islands, apart from Cayman, has Evergreen's instruction set.
class Family<int fetches, int pixelResources, int vertexResources, int reserved> : Generation {
  // The most instructions in a fetch clause.
  int MostFetches = fetches;
  // The registers that hold a shader's count of GPRs and its stack size.
  int PixelResources = pixelResources;
  int VertexResources = vertexResources;
  // The stack elements that the first push takes beside its own.
  int ReservedStackElements = reserved;
  // The instructions in a full bundle.
  int Slots = 5;
  // The channel of its data in which a RAT compare-and-swap finds what it expects.
  int ExpectedChannel = 3;
}
def R600 : Family<8, 0x28850, 0x28868, 2>;
def R700 : Family<16, 0x28850, 0x28868, 2>;
def Evergreen : Family<16, 0x28844, 0x28860, 1>;
let Slots = 4, ExpectedChannel = 2 in def Cayman : Family<16, 0x28844, 0x28860, 0>;
defvar AllGenerations = [R600, R700, Evergreen, Cayman];
defvar BeforeEvergreen = [R600, R700];
defvar SinceEvergreen = [Evergreen, Cayman];

def Revolutions : SubtargetFeature<"revolutions", "SIN and COS take whole turns, and not radians">;
def Compute : SubtargetFeature<"compute", "Kernels, LDS, stores, atomics and bit fields", [Revolutions]>;
def FusedMultiplyAdd : SubtargetFeature<"fma", "A multiply-add that rounds once", [Compute]>;
def Vliw4 : SubtargetFeature<"vliw4", "Four slots, and no transcendental one", [FusedMultiplyAdd]>;
def PushBug : SubtargetFeature<"push-bug", "ALU_PUSH_BEFORE can corrupt the stack at the end of an entry">;

class Radeon<string name, Family generation, int machine, int wave, string products, list<SubtargetFeature> more = []>
    : Processor<name, !cond(!eq(generation, R600) : []<SubtargetFeature>, !eq(generation, R700) : [Revolutions],
                            true : [Compute]) # more> {
  Family Generation = generation;
  // The flags of its ELF files.
  int Machine = machine;
  int WaveSize = wave;
  string Products = products;
}

def : Radeon<"r600", R600, 1, 64, "HD 2900">;
def : Radeon<"r630", R600, 2, 32, "HD 2600, HD 3600">;
def : Radeon<"rs880", R600, 3, 16, "HD 2400, HD 3400, HD 4200">;
def : Radeon<"rv670", R600, 4, 64, "HD 3800">;
def : Radeon<"rv710", R700, 5, 32, "HD 4300, HD 4500">;
def : Radeon<"rv730", R700, 6, 32, "HD 4600">;
def : Radeon<"rv770", R700, 7, 64, "HD 4700, HD 4800">;
def : Radeon<"cedar", Evergreen, 8, 32, "HD 5400", [PushBug]>;
def : Radeon<"cypress", Evergreen, 9, 64, "HD 5800, HD 5900", [FusedMultiplyAdd]>;
def : Radeon<"juniper", Evergreen, 10, 64, "HD 5700">;
def : Radeon<"redwood", Evergreen, 11, 64, "HD 5500, HD 5600", [PushBug]>;
def : Radeon<"sumo", Evergreen, 12, 64, "Llano", [PushBug]>;
def : Radeon<"barts", Evergreen, 13, 64, "HD 6800", [PushBug]>;
def : Radeon<"caicos", Evergreen, 14, 64, "HD 6400", [PushBug]>;
def : Radeon<"cayman", Cayman, 15, 64, "HD 6900", [Vliw4]>;
def : Radeon<"turks", Evergreen, 16, 64, "HD 6500, HD 6600", [PushBug]>;

def : Enumeration<"Generation", [
  "MostFetches", "PixelResources", "VertexResources", "ReservedStackElements", "Slots", "ExpectedChannel"]>;
def : Enumeration<"SubtargetFeature", ["Description"], "Feature">;
def : Enumeration<"Processor", ["Features", "Generation", "Machine", "WaveSize", "Products"]>;
