// Operand types, and the class that every instruction derives from.

// A variant of a Rust enum whose record needs a longer name than it does.
class Named<string name> { string Name = name; }

class Element<int width, bit signed = false, bit float = false> {
  int Bits = width;
  bit IsSigned = signed;
  bit IsFloat = float;
}
foreach width = [8, 16, 32, 64] in {
  def B # width : Element<width>;
  def U # width : Element<width>;
  def I # width : Element<width, signed = true>;
}
foreach width = [16, 32, 64] in def F # width : Element<width, float = true>;
def Bf16 : Element<16, float = true>;
def Fp8 : Element<8, float = true>;
def Bf8 : Element<8, float = true>;
def : Enumeration<"Element", ["Bits", "IsSigned", "IsFloat"]>;

class Kind<string name> : Named<name>;
def NoKind : Kind<"none">;
def ScalarKind : Kind<"scalar">;                // A scalar register
def ScalarSourceKind : Kind<"scalar source">;   // That, or a constant
def MaskKind : Kind<"mask">;                    // Scalar registers with a bit for each lane
def VectorKind : Kind<"vector">;                // A VGPR
def SourceKind : Kind<"source">;                // A VGPR, a scalar register or a constant
def LiteralKind : Kind<"literal">;
def AgprKind : Kind<"agpr">;
def DataKind : Kind<"data">;                    // A VGPR or an AGPR
def AccumulatorKind : Kind<"accumulator">;      // That, or an inline constant
def GlobalAddressKind : Kind<"global address">; // A VGPR pair, or one VGPR beside a scalar base
def BufferAddressKind : Kind<"buffer address">; // As many VGPRs as the flags ask for
def : Enumeration<"Kind", [], "OperandKind">;

// `count` elements, packed into whole registers.
class OperandInfo<Kind kind, Element element, int count = 1, bit optional = false> {
  Kind Kind = kind;
  Element Element = element;
  int Dwords = !div(!add(!mul(element.Bits, count), 31), 32);
  bit IsOptional = optional;
}
class Sgpr<Element element, int count = 1> : OperandInfo<ScalarKind, element, count>;
class SgprOrConstant<Element element> : OperandInfo<ScalarSourceKind, element>;
class Vgpr<Element element, int count = 1> : OperandInfo<VectorKind, element, count>;
class AnySource<Element element, int count = 1> : OperandInfo<SourceKind, element, count>;
class Literal<Element element> : OperandInfo<LiteralKind, element>;
class Data<Element element, int count = 1> : OperandInfo<DataKind, element, count>;
class Optional<Kind kind, Element element> : OperandInfo<kind, element, 1, true>;
def Nothing : OperandInfo<NoKind, B32, 0>;
def LaneMask : OperandInfo<MaskKind, B64, 0>;
def Agpr : OperandInfo<AgprKind, B32>;

// `Control` is branches, waits and the like. `Flat` may reach LDS or scratch as well as global memory.
class Unit<string name> : Named<name>;
foreach name = ["Scalar", "Control", "Vector", "ScalarMemory", "Lds", "Flat", "Global", "Scratch", "Buffer", "Image",
                "Export"] in
  def name # Unit : Unit<name>;
def : Enumeration<"Unit">;

// `Inc` and `Dec` wrap at their operand. The type of the data says whether a minimum is signed or a sum is of floats.
class Access<string name> : Named<name>;
foreach name = ["None", "Load", "Store", "Swap", "CompareSwap", "Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Inc",
                "Dec", "Invalidate", "WriteBack"] in
  def name # Access : Access<name>;
def : Enumeration<"Access">;

// What waits count. RDNA4 has all of these; see `Processor::counter` for the others.
class Counter<string name> : Named<name>;
foreach name = ["Load", "Store", "Lds", "Scalar", "Export"] in def name # Counter : Counter<name>;
def : Enumeration<"Counter">;

def ReadsScc : Trait;
def WritesScc : Trait;
def ReadsVcc : Trait;
def ReadsExec : Trait;      // Of a scalar instruction
def WritesExec : Trait;
def ReadsM0 : Trait;
def WritesM0 : Trait;
def KeepsRest : Trait;      // It writes a part of its result register
def EarlyClobber : Trait;   // Its result must not overlap its first two sources
def Branch : Trait;         // `offset` is a distance
def Jump : Trait;           // It goes to an address in registers
def Immediate : Trait;      // `offset` is an operand
def Compare : Trait;
def CarryOut : Trait;       // It has a second result
def Transcendental : Trait;
def OneScalarSource : Trait;  // Whatever the width of the constant bus
def LaneAccess : Trait;     // It moves a value between a lane and a scalar register
def Permute : Trait;        // It moves values between lanes
def ShortOnly : Trait;
def Packed : Trait;         // It works on both halves of its operands
def Mix : Trait;            // `op_sel_hi` says which sources are f16
def DotProduct : Trait;
def Mfma : Trait;
def Wmma : Trait;
def HighHalf : Trait;       // Its data is in the upper 16 bits of the register
def TwoAddresses : Trait;
def Stride64 : Trait;
def ExpectsFirst : Trait;   // A compare-and-swap that takes the expected value before the new one
def ReadsClock : Trait;
def : Enumeration<"Trait">;

class GcnInstruction<Unit unit, Space space, list<int> numbers, list<OperandInfo> results,
                  list<OperandInfo> sources, list<Trait> traits>
    : Encoded<space, numbers, traits> {
  Unit Unit = unit;
  list<OperandInfo> Dst = results # !listsplat(Nothing, !sub(2, !size(results)));
  list<OperandInfo> Src = sources # !listsplat(Nothing, !sub(4, !size(sources)));
  int Tied = __;
  string Commuted = "";
  Access Access = NoneAccess;
  int Condition = 0;
  list<int> Passes = [0, 0];
  // Its number as half of a dual-issue pair.
  int Dual = __;
  list<SubtargetFeature> Needs = !if(!eq(numbers[0], __), [Gfx9], []);
}

// `numbers`, moved on by `distance` wherever the instruction exists.
class Shifted<list<int> numbers, int distance> {
  list<int> Numbers = !foreach(number, numbers, !if(!eq(number, __), __, !add(number, distance)));
}
