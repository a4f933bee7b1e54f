// The instructions. A record's name gives its mnemonic: `UavRawLoad` is `uav_raw_load`.

def Opcodes : Space;

// What an opcode token's control field holds.
class Controls;
foreach name = ["Nothing", "Ieee", "ZeroRule", "Id", "Resource", "Fences", "Direction", "Sampler", "Count", "Other"] in
  def With # name : Controls { string Name = name; }

class Il<int number, int destinations, int sources, Controls controls = WithNothing, int words = 0>
    : Encoded<Opcodes, [number], []>, Requires<[]> {
  int Destinations = destinations;
  int Sources = sources;
  // The plain words after its operands.
  int Words = words;
  Controls Holds = controls;
  // What selection patterns mean by it.
  int UsualControl = !cond(!eq(controls, WithIeee) : 1, !eq(controls, WithDirection) : 1,
                           !eq(controls, WithZeroRule) : 2, true : 0);
  // The two bits that elsewhere announce modifiers are more of its control field.
  bit IsUnmodified = false;
}
// Instructions with one destination, numbered in a row.
multiclass Row<int first, int sources, list<string> names, Controls controls = WithNothing, int destinations = 1> {
  foreach index = !range(names) in
    def !strconcat(NAME, names[index]) : Il<!add(first, index), destinations, sources, controls>;
}

//===--- Declarations ---------------------------------------------------------------------------------------------===//

// Its one word counts the words of text that follow it.
def Comment : Il<15, 0, 0, WithNothing, 1>;
// With a primary modifier it has no source, and is the immediate buffer: the modifier counts its words.
def DclCb : Il<118, 0, 1>;
def DclIndexedTempArray : Il<119, 0, 1>;
def DclLiteral : Il<121, 0, 1, WithNothing, 4>;
def DclOutput : Il<125, 1, 0, WithOther>;
def DclInput : Il<126, 1, 0, WithOther>;
def DclNumThreadPerGroup : Il<212, 0, 0, WithCount>;
def DclUav : Il<221, 0, 0, WithOther>;
def DclRawUav : Il<222, 0, 0, WithId>;
def DclArenaUav : Il<230, 0, 0, WithId>;
def DclLds : Il<262, 0, 0, WithId, 1>;
def DclGlobalFlags : Il<349, 0, 0, WithOther>;
def DclMaxThreadPerGroup : Il<352, 0, 0, WithNothing, 1>;
let IsUnmodified = true in {
  def DclResource : Il<128, 0, 0, WithOther, 1>;
  def DclTypelessUav : Il<424, 0, 0, WithId, 2>;
  // Its word counts the macro's inputs and, in the next byte, its outputs.
  def Mdef : Il<345, 0, 0, WithOther, 1>;
}
def Mend : Il<346, 0, 0>;

//===--- Control flow ---------------------------------------------------------------------------------------------===//

class Bare<int number> : Il<number, 0, 0>;
def Break : Bare<6>;
def Continue : Bare<16>;
defm "" : Row<39, 0, ["Else", "End", "Endif", "Endloop", "Endmain"], destinations = 0>;
def Call : Il<8, 0, 0, WithNothing, 1>;
def Func : Il<50, 0, 0, WithNothing, 1>;
def Ret : Bare<83>;
def Case : Il<105, 0, 0, WithNothing, 1>;
defm "" : Row<108, 0, ["Default", "Endswitch", "Endfunc"], destinations = 0>;
def Whileloop : Bare<113>;
def Switch : Il<114, 0, 1>;
def RetDyn : Bare<115>;
// These test the bits of x.
multiclass Tests<int first> { defm NAME : Row<first, 1, ["Logicalz", "Logicalnz"], destinations = 0>; }
defm Break : Tests<101>;
defm Continue : Tests<106>;
defm If : Tests<111>;
defm Discard : Tests<130>;
def Fence : Il<218, 0, 0, WithFences>;

//===--- Floats ---------------------------------------------------------------------------------------------------===//

def Abs : Il<1, 1, 1>;
def Add : Il<3, 1, 2>;
def Sub : Il<91, 1, 2>;
def Div : Il<32, 1, 2, WithZeroRule>;
def Frc : Il<49, 1, 1>;
def Mov : Il<71, 1, 1>;
def Mad : Il<64, 1, 3, WithIeee>;
def Max : Il<65, 1, 2, WithIeee>;
def Min : Il<68, 1, 2, WithIeee>;
def Mul : Il<73, 1, 2, WithIeee>;
def Dp2 : Il<188, 1, 2, WithIeee>;
defm Dp : Row<34, 2, ["3", "4"], WithIeee>;
def Fma : Il<389, 1, 3>;
def Acos : Il<2, 1, 1>;
defm A : Row<4, 1, ["sin", "tan"]>;
defm Ds : Row<37, 1, ["x", "y"], WithOther>;
defm "" : Row<168, 1, ["Ftoi", "Ftou", "Itof", "Utof"]>;
def CmovLogical : Il<173, 1, 3>;
def Eq : Il<174, 1, 2>;
def ExpVec : Il<175, 1, 1>;
def Ge : Il<176, 1, 2>;
def LogVec : Il<177, 1, 1>;
defm "" : Row<178, 2, ["Lt", "Ne"]>;
defm Round : Row<180, 1, ["Nearest", "Neginf", "Plusinf", "Z"]>;
defm "" : Row<184, 1, ["RsqVec", "SinVec", "CosVec", "SqrtVec"]>;
def RcpVec : Il<350, 1, 1>;
defm "" : Row<324, 1, ["F2f16", "F162f"]>;

//===--- Integers -------------------------------------------------------------------------------------------------===//

def Inot : Il<142, 1, 1>;
defm I : Row<143, 2, ["or", "xor", "add"]>;
def Imad : Il<146, 1, 3>;
defm I : Row<147, 2, ["max", "min", "mul", "mulHigh", "eq", "ge", "lt"]>;
def Inegate : Il<154, 1, 1>;
defm I : Row<155, 2, ["ne", "shl", "shr"]>;
defm U : Row<158, 2, ["shr", "div", "mod"]>;
def Umad : Il<161, 1, 3>;
defm U : Row<162, 2, ["max", "min", "lt", "ge", "mul", "mulHigh"]>;
def Iand : Il<172, 1, 2>;
def Icbits : Il<295, 1, 1>;
// Its control is 0 to count from the lowest bit, and 1 from the highest.
def Ffb : Il<296, 1, 1, WithDirection>;
// The width and the offset come first.
defm "" : Row<299, 3, ["IbitExtract", "UbitExtract"]>;
def UbitReverse : Il<301, 1, 1>;
def UbitInsert : Il<317, 1, 4>;
defm "" : Row<330, 3, ["Bitalign", "Bytealign"]>;
def Umad24 : Il<387, 1, 3>;
def Umul24 : Il<388, 1, 2>;

//===--- Values of 64 bits ----------------------------------------------------------------------------------------===//

defm D : Row<192, 2, ["add", "mul"]>;
defm "" : Row<194, 1, ["D2f", "F2d"]>;
def Dmad : Il<198, 1, 3>;
defm D : Row<203, 2, ["ne", "eq", "ge", "lt"]>;
def Ddiv : Il<208, 1, 2>;
defm "" : Row<443, 1, ["Dtoi", "Dtou", "Itod", "Utod"]>;
defm I64 : Row<408, 2, ["add", "eq", "ge", "lt", "max", "min", "ne"]>;
def I64negate : Il<415, 1, 1>;
defm I64 : Row<416, 2, ["shl", "shr"]>;
defm U64 : Row<418, 2, ["ge", "lt", "max", "min", "shr"]>;
defm "" : Row<436, 2, ["I64mul", "U64mul"]>;

//===--- Memory ---------------------------------------------------------------------------------------------------===//
// The first source is an address in bytes. A compare-and-swap on a UAV has the new value and then what it
// expects, and one on LDS has them the other way round.

let IsUnmodified = true in {
  def UavRawLoad : Il<225, 1, 1, WithId>;
  defm Uav : Row<402, 1, ["ByteLoad", "ShortLoad", "UbyteLoad", "UshortLoad"], WithId>;
}
def UavRawStore : Il<228, 1, 2, WithId>;
def UavLoad : Il<224, 1, 1, WithId>;
def UavStore : Il<227, 0, 2, WithId>;
def LdsLoad : Il<264, 1, 1, WithId>;
def LdsStore : Il<265, 0, 2, WithId>;
// The second source of these is an offset within an element of structured LDS.
def LdsLoadVec : Il<219, 1, 2, WithId>;
def LdsStoreVec : Il<220, 1, 3, WithId>;
defm LdsLoad : Row<396, 1, ["Byte", "Short", "Ubyte", "Ushort"], WithId>;
defm LdsStore : Row<400, 2, ["Byte", "Short"], WithId, 0>;

defvar AtomicNames = ["Add", "Sub", "Rsub", "Min", "Max", "Umin", "Umax", "And", "Or", "Xor"];
multiclass Atomics<int first, Controls id> {
  defm NAME : Row<first, 2, AtomicNames, id, 0>;
  def Cmp : Il<!add(first, 10), 0, 3, id>;
  defm Read : Row<!add(first, 11), 2, AtomicNames # ["Xchg"], id>;
  def ReadCmpXchg : Il<!add(first, 22), 1, 3, id>;
}
defm Uav : Atomics<233, WithId>;
defm Lds : Atomics<266, WithResource>;
defm Uav : Row<390, 2, ["Uinc", "Udec"], WithId, 0>;
defm UavRead : Row<394, 2, ["Uinc", "Udec"], WithId>;
defm Lds : Row<427, 2, ["Inc", "Dec"], WithResource, 0>;
defm LdsRead : Row<429, 2, ["Inc", "Dec"], WithResource>;

//===--- Textures -------------------------------------------------------------------------------------------------===//

defm "" : Row<134, 1, ["Load", "Resinfo", "Sample"], WithSampler>;
def SampleB : Il<137, 1, 2, WithSampler>;
def SampleG : Il<138, 1, 3, WithSampler>;
defm Sample : Row<139, 2, ["L", "C", "CLz"], WithSampler>;
def Fetch4 : Il<199, 1, 1, WithSampler>;

def : Enumeration<"Space">;
def : Enumeration<"Controls">;
def : Enumeration<"Encoded", ["Destinations", "Sources", "Words", "Holds", "UsualControl", "IsUnmodified"], "Opcode">;
