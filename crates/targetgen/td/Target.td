// The classes that every target description is written with.

#ifndef TARGET_TD
#define TARGET_TD

//===--- Tables ---------------------------------------------------------------------------------------------------===//

// Makes a Rust enum of the records that derive from `className`, with a method for each of `fields`. A record's
// `Name` field, where it has one, is its spelling; otherwise its own name is. A field whose name starts with `Is`
// gives a `bool`.
class Enumeration<string className, list<string> fields = [], string rustName = className> {
  string ClassName = className;
  list<string> Fields = fields;
  string RustName = rustName;
}

//===--- Features and processors ----------------------------------------------------------------------------------===//

// Something that a processor may have. Having it means having all that it implies.
class SubtargetFeature<string name, string description, list<SubtargetFeature> implies = []> {
  string Name = name;
  string Description = description;
  list<SubtargetFeature> Implies = implies;
}

class Processor<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}

// Mixed into a record that exists only on processors with all of `needs`.
class Requires<list<SubtargetFeature> needs> {
  list<SubtargetFeature> Needs = needs;
}

//===--- Registers ------------------------------------------------------------------------------------------------===//

class RegisterClass<int width> {
  int Bits = width;
}

//===--- Instructions that are spelled `mnemonic.modifier.modifier` -----------------------------------------------===//

// A place in an instruction's name, which one of `choices` fills.
class Slot<list<string> choices, bit optional> {
  list<string> Choices = choices;
  bit IsOptional = optional;
}
class OneOf<list<string> choices> : Slot<choices, false>;
class Maybe<list<string> choices> : Slot<choices, true>;
class Word<string text> : Slot<[text], false>;
class Flag<string text> : Slot<[text], true>;

// Says what a modifier needs wherever it appears. Other modifiers need no record.
class Modifier<string name, list<SubtargetFeature> needs> {
  string Name = name;
  list<SubtargetFeature> Needs = needs;
}

class OperandKind<bit optional = false> {
  bit IsOptional = optional;
}

// A family of instructions: every spelling that fills the slots, in any order. Slots with a choice in common fill
// from the left. Where several forms take a spelling, the first one defined has it.
class Form<string mnemonic, list<Slot> slots, list<OperandKind> operands, list<SubtargetFeature> needs = []> {
  string Mnemonic = mnemonic;
  list<Slot> Slots = slots;
  list<OperandKind> Operands = operands;
  list<SubtargetFeature> Needs = needs;
  // An open form also takes modifiers and operands that it does not list.
  bit Open = false;
}

#endif
