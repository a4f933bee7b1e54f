// What is known of every instruction. Its record's name gives its mnemonic: `AddInt` is `ADD_INT`.

foreach name = ["Binary", "Ternary", "Lds", "Flow", "AluClause", "Fetch", "Rat"] in def In # name : Space {
  string Name = name;
}

// The slots of a bundle that can hold an instruction. A vector slot writes only its own channel.
class Unit;
def NoUnit : Unit;
def AnySlot : Unit;
def VectorSlot : Unit;
def TransSlot : Unit;
// It stands in all of x, y and z, or in all four, with the same sources.
def ThreeSlots : Unit;
def FourSlots : Unit;
// It stands in all four, each with its own sources.
def Reduction : Unit;

// How it reads its sources. Floats are flushed and may have modifiers.
class Domain;
foreach name = ["Float", "Signed", "Unsigned"] in def As # name : Domain { string Name = name; }

// What it does with the outcome of its `Relation`.
class Use;
def Computes : Use;
def GivesFloat : Use;
def GivesMask : Use;
def Predicates : Use;
def Kills : Use;
// It compares its first source with zero, and gives its second or else its third.
def Chooses : Use;

class Relation<string suffix> { string Suffix = suffix; }
def Equal : Relation<"e">;
def Greater : Relation<"gt">;
def AtLeast : Relation<"ge">;
def Unequal : Relation<"ne">;

class Machine<Space space, list<int> numbers>
    : Encoded<space, numbers, []>,
      Requires<!cond(!ge(numbers[0], 0) : []<SubtargetFeature>, !ge(numbers[1], 0) : [Revolutions],
                     !ge(numbers[2], 0) : [Compute], true : [Vliw4])> {
  int Sources = 0;
  Domain Reads = AsUnsigned;
  Use Purpose = Computes;
  Relation Condition = Equal;
  // It takes `clamp` and a scale, and its result is flushed.
  bit IsFloatResult = false;
  // An LDS or RAT operation that gives back what memory held.
  bit IsReturning = false;
  Unit UnitOnR600 = NoUnit;
  Unit UnitOnR700 = NoUnit;
  Unit UnitOnVliw5 = NoUnit;
  Unit UnitOnVliw4 = NoUnit;
}

// The numbers of an instruction that Evergreen renumbered, kept, or brought in.
class Moved<int old, int new> { list<int> Numbers = [old, old, new, new]; }
class Kept<int number> : Moved<number, number>;
class New<int number> : Moved<__, number>;

def : Enumeration<"Space">;
def : Enumeration<"Unit">;
def : Enumeration<"Domain">;
def : Enumeration<"Use">;
def : Enumeration<"Relation">;
def : Enumeration<"Encoded", ["InSpace", "Needs", "Sources", "Reads", "Purpose", "Condition", "IsFloatResult",
                              "IsReturning", "UnitOnR600", "UnitOnR700", "UnitOnVliw5", "UnitOnVliw4"], "Opcode">;
