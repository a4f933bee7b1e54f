// Generations, features and processors.

def Gcn1 : Generation;
def Cdna2 : Generation;
def Cdna3 : Generation;
def Rdna2 : Generation;
def Rdna3 : Generation;
def Rdna4 : Generation;
def : Enumeration<"Generation">;

defvar Cdna = [Cdna2, Cdna3];
defvar Rdna = [Rdna2, Rdna3, Rdna4];
defvar BeforeRdna3 = [Gcn1, Cdna2, Cdna3, Rdna2];
defvar SinceRdna3 = [Rdna3, Rdna4];
defvar Everywhere = [Gcn1] # Cdna # Rdna;

class Has<string name, string description, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, description, implies>;

def FlatAddresses : Has<"flat-addresses", "Flat and global memory instructions, and apertures">;
def Half : Has<"half", "16-bit and packed arithmetic">;
def InlineInverseTwoPi : Has<"inline-inverse-two-pi", "1/2π is an inline constant">;
def Unaligned : Has<"unaligned-access", "Vector accesses to global memory, scratch and LDS need no alignment">;
def Gfx9 : Has<"gfx9", "What every processor since gfx900 has", [FlatAddresses, Half, InlineInverseTwoPi, Unaligned]>;
def LdsLimitInM0 : Has<"lds-limit-in-m0", "LDS addresses are checked against M0, and a base must not be negative">;
def LateStoreData : Has<"late-store-data", "A store reads its data until expcnt says that it is done">;
def Agprs : Has<"agprs", "Accumulation registers, which share a file with the VGPRs; tuples start at even registers">;
def PackedIds : Has<"packed-ids", "The three work-item ids arrive in v0, ten bits each">;
def ArchitectedScratch : Has<"architected-scratch", "Hardware sets up the scratch instructions">;
def ArchitectedIds : Has<"architected-ids", "Work-group ids arrive in ttmp9 and ttmp7">;
def PaddedUserSgprs : Has<"padded-user-sgprs", "User and system SGPRs must add up to 16">;
def SeparateStores : Has<"separate-stores", "Stores have a counter of their own">;
def SplitCounters : Has<"split-counters", "Scalar memory has its own counter, and each counter its own wait">;
def SplitBarrier : Has<"split-barrier", "A barrier is a signal and a wait">;
def CacheScopes : Has<"cache-scopes", "A cache policy is a temporal hint and a scope">;
def Vop3Literal : Has<"vop3-literal", "Long vector encodings take a literal">;
def KeepsHighHalf : Has<"keeps-high-half", "Every 16-bit result leaves the other half of its register alone">;
def Gfx10 : Has<"gfx10", "What all RDNA processors have", [Gfx9, SeparateStores, Vop3Literal, KeepsHighHalf]>;
def HalfRegisters : Has<"half-registers", "Short encodings name either half of v0 to v127 for a 16-bit operand">;
def Gfx11 : Has<"gfx11", "What RDNA3 and later have", [Gfx10, HalfRegisters, PackedIds, ArchitectedScratch]>;
def TransUseHazard : Has<"trans-use-hazard", "No interlock guards the result of a transcendental instruction">;
def IgnoredTrap : Has<"ignored-trap", "s_trap 2 does nothing in a privileged wave, as the runtime's can be">;
def ScratchCarryFault : Has<"scratch-carry-fault",
                            "A scratch address of an SGPR and a VGPR is wrong if their two low bits carry">;
def UnsignedPc : Has<"unsigned-pc", "s_getpc_b64 gives 48 bits, and does not extend their sign">;
def ScalarFloat : Has<"scalar-float", "Floating-point arithmetic in the scalar unit">;
def DotBf16 : Has<"dot-bf16", "v_dot2_f32_bf16">;
def FnuzFloat8 : Has<"fnuz-float8", "8-bit floats have no negative zero, and a bias that is greater by one">;
def WideAdd : Has<"wide-add", "The vector unit adds 64 bits in one instruction">;
def LastVgprFault : Has<"last-vgpr-fault", "A 64-bit shift misreads a count that is in the last VGPR of the wave">;
def FarFloatAtomics : Has<"far-float-atomics", "Below system scope, a float atomic works on memory that the host shares">;
def FixedNanModes : Has<"fixed-nan-modes", "A kernel cannot choose the IEEE mode or the DX10 clamp">;
def Gfx950 : Has<"gfx950", "The instructions that CDNA4 adds", [DotBf16]>;
def : Enumeration<"SubtargetFeature", ["Description"], "Feature">;

class Gpu<string name, Generation generation, int elfFlags, list<SubtargetFeature> features>
    : Processor<name, features> {
  Generation Generation = generation;
  int ElfFlags = elfFlags;
  string Aliases = "";
  int WaveSize = 64;
  int MaxBlockThreads = 1024;
  // What a kernel can name. VCC is apart from these SGPRs.
  int Sgprs;
  int Vgprs = 256;
  int Agprs = 0;
  // The registers of a SIMD, for each lane, which its waves share. SGPRs limit nothing where their file is 0.
  int VgprFile;
  int SgprFile = 0;
  // The steps in which registers are given out, and the step in which a kernel descriptor counts VGPRs.
  int VgprGranule;
  int SgprGranule = 8;
  int VgprBlock = 8;
  int WavesPerSimd;
  // SIMDs and LDS of a compute unit, and the LDS that one work-group can have.
  int Simds = 4;
  int LdsPerUnit = 65536;
  int LdsBytes = 65536;
  // How many SGPRs and literals a vector instruction reads.
  int ConstantBus = 1;
  // The greatest counts that a wait can name.
  int LoadCountLimit = 63;
  int LdsCountLimit = 15;
}

class SouthernIslands<string name, int elfFlags> : Gpu<name, Gcn1, elfFlags, [LdsLimitInM0, LateStoreData]> {
  let Sgprs = 104;
  let VgprFile = 256;
  let SgprFile = 512;
  let VgprGranule = 4;
  let VgprBlock = 4;
  let WavesPerSimd = 10;
  let LdsBytes = 32768;
  let LoadCountLimit = 15;
}

// The flags say that the code runs with XNACK and SRAM ECC on or off.
class Instinct<string name, Generation generation, int machine, list<SubtargetFeature> features>
    : Gpu<name, generation, !or(0x500, machine), [Gfx9, Agprs, PackedIds] # features> {
  let Sgprs = 102;
  let Agprs = 256;
  let VgprFile = 512;
  let SgprFile = 800;
  let VgprGranule = 8;
  let SgprGranule = 16;
  let WavesPerSimd = 8;
}

// These also run waves of 64, which are not described.
class Radeon<string name, Generation generation, int elfFlags, int vgprFile, list<SubtargetFeature> features>
    : Gpu<name, generation, elfFlags, features> {
  let WaveSize = 32;
  let Sgprs = 106;
  let VgprFile = vgprFile;
  let VgprGranule = !div(vgprFile, 64);
  let WavesPerSimd = 16;
  let Simds = 2;
  let ConstantBus = 2;
  let LdsCountLimit = 63;
}

let Aliases = "tahiti" in def : SouthernIslands<"gfx600", 0x20>;
let Aliases = "pitcairn verde" in def : SouthernIslands<"gfx601", 0x21>;

def : Instinct<"gfx90a", Cdna2, 0x3f, [LastVgprFault]>;
defvar Mi300 = [ArchitectedScratch, WideAdd, FarFloatAtomics];
def : Instinct<"gfx942", Cdna3, 0x4c, Mi300 # [FnuzFloat8]>;
let LdsPerUnit = 163840, LdsBytes = 163840 in def : Instinct<"gfx950", Cdna3, 0x4f, Mi300 # [Gfx950]>;

def : Radeon<"gfx1030", Rdna2, 0x36, 1024, [Gfx10]>;

defvar Navi3 = [Gfx11, DotBf16, TransUseHazard, IgnoredTrap, ScratchCarryFault];
def : Radeon<"gfx1100", Rdna3, 0x41, 1536, Navi3 # [PaddedUserSgprs]>;
def : Radeon<"gfx1101", Rdna3, 0x46, 1536, Navi3>;
def : Radeon<"gfx1102", Rdna3, 0x47, 1024, Navi3 # [PaddedUserSgprs]>;
def : Radeon<"gfx1103", Rdna3, 0x44, 1024, Navi3>;

defvar SinceStrix = [Gfx11, DotBf16, ScalarFloat];
defvar Strix = SinceStrix # [ScratchCarryFault];
def : Radeon<"gfx1150", Rdna3, 0x43, 1024, Strix>;
def : Radeon<"gfx1151", Rdna3, 0x4a, 1536, Strix>;

defvar Navi4 = SinceStrix # [
  ArchitectedIds, SplitCounters, SplitBarrier, CacheScopes, UnsignedPc, FarFloatAtomics, FixedNanModes];
def : Radeon<"gfx1200", Rdna4, 0x48, 1536, Navi4>;
def : Radeon<"gfx1201", Rdna4, 0x4e, 1536, Navi4>;

def : Enumeration<"Gpu", [
  "Generation", "Features", "ElfFlags", "Aliases", "WaveSize", "Sgprs", "Vgprs", "Agprs", "VgprFile", "SgprFile",
  "VgprGranule", "SgprGranule", "VgprBlock", "WavesPerSimd", "Simds", "LdsPerUnit", "LdsBytes", "ConstantBus",
  "LoadCountLimit", "LdsCountLimit", "MaxBlockThreads"
], "Processor">;
