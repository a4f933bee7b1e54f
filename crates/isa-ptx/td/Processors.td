// Features and processors.

class PtxFeature<string name, string description, list<SubtargetFeature> implies>
    : SubtargetFeature<name, description, implies> {
  // For a version of the language, ten times its number.
  int Version = 0;
}
def : Enumeration<"PtxFeature", ["Description", "Version"], "Feature">;

def Double : PtxFeature<"double", "Do not demote f64 to f32", []>;

//===--- Language versions: each implies the one before -----------------------------------------------------------===//

defvar Versions = [20, 21, 22, 23, 30, 31, 32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65,
                   70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90];

class LanguageVersion<int number, list<SubtargetFeature> implies>
    : PtxFeature<"ptx" # number, "PTX " # !div(number, 10) # "." # !sub(number, !mul(!div(number, 10), 10)), implies> {
  let Version = number;
}

def PTX20 : LanguageVersion<20, []>;
foreach i = !range(1, !size(Versions)) in {
  defvar number = Versions[i];
  defvar previous = Versions[!sub(i, 1)];
  def PTX # number : LanguageVersion<number, [!cast<SubtargetFeature>("PTX" # previous)]>;
}

//===--- Shader models: each has the instructions of the one before -----------------------------------------------===//

class ShaderModel<string number, list<SubtargetFeature> implies>
    : PtxFeature<"sm" # number, "The instructions of sm_" # number, implies>;

def SM10 : ShaderModel<"10", [PTX20]>;
def SM11 : ShaderModel<"11", [SM10]>;
def SM12 : ShaderModel<"12", [SM11]>;
def SM13 : ShaderModel<"13", [SM12, Double]>;
def SM20 : ShaderModel<"20", [SM13]>;
def SM30 : ShaderModel<"30", [SM20, PTX30]>;
def SM35 : ShaderModel<"35", [SM30, PTX31]>;
def SM50 : ShaderModel<"50", [SM35, PTX40]>;
def SM52 : ShaderModel<"52", [SM50, PTX41]>;
def SM53 : ShaderModel<"53", [SM52, PTX42]>;
def SM60 : ShaderModel<"60", [SM53, PTX50]>;
def SM61 : ShaderModel<"61", [SM60]>;
def SM70 : ShaderModel<"70", [SM61, PTX60]>;
def SM72 : ShaderModel<"72", [SM70, PTX61]>;
def SM75 : ShaderModel<"75", [SM72, PTX63]>;
def SM80 : ShaderModel<"80", [SM75, PTX70]>;
def SM86 : ShaderModel<"86", [SM80, PTX71]>;
def SM89 : ShaderModel<"89", [SM86, PTX78]>;
def SM90 : ShaderModel<"90", [SM89]>;
def SM100 : ShaderModel<"100", [SM90, PTX86]>;

// What only the `a` and `f` processors have. Later processors do not inherit it.
def SM90a : ShaderModel<"90a", [SM90, PTX80]>;
def SM100f : ShaderModel<"100f", [SM100]>;
def SM120f : ShaderModel<"120f", [SM100, PTX87]>;

//===--- Processors -----------------------------------------------------------------------------------------------===//

class Gpu<int capability, list<SubtargetFeature> features, string suffix = "">
    : Processor<"sm_" # capability # suffix, features> {
  // Ten times the compute capability.
  int Capability = capability;
  // Whether later processors can run code compiled for this one.
  bit IsPortable = !empty(suffix);
  int MaxBlockThreads = !if(!lt(capability, 20), 512, 1024);
  // With dynamic shared memory, once a kernel has opted in.
  int MaxSharedKib = !cond(!lt(capability, 20): 16, !lt(capability, 70): 48, !lt(capability, 75): 96,
                           !eq(capability, 75): 64, !or(!eq(capability, 80), !eq(capability, 87)): 163,
                           !or(!lt(capability, 90), !ge(capability, 120)): 99, true: 227);
}
def : Enumeration<"Gpu", ["Features", "Capability", "IsPortable", "MaxBlockThreads", "MaxSharedKib"], "Processor">;

// From sm_100 on, each processor also comes as `a`, for itself alone, and as `f`, for its family.
multiclass GpuFamily<int capability, SubtargetFeature version, SubtargetFeature family> {
  def "" : Gpu<capability, [SM100, version]>;
  def a : Gpu<capability, [family, version], "a">;
  def f : Gpu<capability, [family, version, PTX88], "f">;
}

def : Gpu<10, [SM10]>;
def : Gpu<11, [SM11]>;
def : Gpu<12, [SM12]>;
def : Gpu<13, [SM13]>;
def : Gpu<20, [SM20]>;
def : Gpu<30, [SM30]>;
def : Gpu<32, [SM35, PTX40]>;
def : Gpu<35, [SM35]>;
def : Gpu<37, [SM35, PTX41]>;
def : Gpu<50, [SM50]>;
def : Gpu<52, [SM52]>;
def : Gpu<53, [SM53]>;
def : Gpu<60, [SM60]>;
def : Gpu<61, [SM61]>;
def : Gpu<62, [SM61]>;
def : Gpu<70, [SM70]>;
def : Gpu<72, [SM72]>;
def : Gpu<75, [SM75]>;
def : Gpu<80, [SM80]>;
def : Gpu<86, [SM86]>;
def : Gpu<87, [SM86, PTX74]>;
def : Gpu<88, [SM86, PTX90]>;
def : Gpu<89, [SM89]>;
def : Gpu<90, [SM90]>;
def : Gpu<90, [SM90a], "a">;
defm sm_100 : GpuFamily<100, PTX86, SM100f>;
defm sm_101 : GpuFamily<101, PTX86, SM100f>;
defm sm_103 : GpuFamily<103, PTX88, SM100f>;
defm sm_110 : GpuFamily<110, PTX90, SM100f>;
defm sm_120 : GpuFamily<120, PTX87, SM120f>;
defm sm_121 : GpuFamily<121, PTX88, SM120f>;
