// The classes that instruction selection is written with.

#ifndef SELECTION_TD
#define SELECTION_TD

include "Target.td"
include "Ops.td"

//===--- What a pattern matches -----------------------------------------------------------------------------------===//
//
// A source is a dag of IR operations. Its leaves are `$name`, an integer constant, or a type or filter with or without
// a name. A type or filter can also be an operator, which narrows its one argument: `(i32 (add $a, $b))`.
// An operation that holds a special register or a type takes that as a further argument.
// An intrinsic is an operator too, whose arguments are the operands that carry its parameters.
// A commutative operation matches in both orders. A name that is used twice stands for one value.

// Ends an argument list: any operands may follow, and the result gets all of them.
def variable_ops;

class Filter {
  list<ValueType> Types = [];
  list<ModeValue> Modes = [];
  // Matches an instruction that has this many results, and applies `Types` to the first.
  int ResultCount = 0;
  // A function in the back end's `matchers`, from a value to an optional operand. A name stands for that operand.
  string Matcher = "";
}

class TypeSet<list<ValueType> types> : Filter {
  let Types = types;
}
class With<list<ModeValue> modes> : Filter {
  let Modes = modes;
}
class Results<int count, list<ValueType> types> : TypeSet<types> {
  let ResultCount = count;
}
class PatLeaf<string matcher, list<ValueType> types = []> : TypeSet<types> {
  let Matcher = matcher;
}
// Matches only constants.
class ConstantLeaf<string matcher> : PatLeaf<matcher>;

// The types whose values live in a class of registers.
class Storage<RegisterClass registers, list<ValueType> types> : TypeSet<types> {
  RegisterClass Registers = registers;
}

// Names a shape that can take several forms. `operands` is `(ops $a, $b)`.
def ops;
class PatFrag<dag operands, list<dag> forms> {
  dag Operands = operands;
  list<dag> Forms = forms;
  // An inner operation is usually matched only if nothing else uses it and it is in the same block.
  // Those of a free fragment cost nothing to repeat, and always match.
  bit IsFree = false;
}

// For each bit: that of `$a` where `$mask` has a 1, and else that of `$b`.
def bit_select : PatFrag<(ops $mask, $a, $b), [(or (and $mask, $a), (and (xor $mask, -1), $b)),
                                               (xor (and $mask, $a), (and (xor $mask, -1), $b)),
                                               (xor (and $mask, (xor $a, $b)), $b)]>;
// For each bit: what at least two of the three have. These are the forms that the builder leaves.
def majority : PatFrag<(ops $a, $b, $c), [(xor (and $a, (xor $b, $c)), (and $b, $c)),
                                          (or (and $a, (or $b, $c)), (and $b, $c))]>;

//===--- What a pattern gives -------------------------------------------------------------------------------------===//

// Code in the back end that writes an instruction, or decides how to.
class Hook;
def NoHook : Hook;
def NoResult : RegisterClass<0>;

// In `text`, `$0` is the result, `$1` and on are the operands, `$*` is all of those, and `${Name}` is a `Spelling`.
// Each statement in it must be one of the target's forms, and the instruction needs what they need.
// It must not write its result before it has read its operands.
class Instruction<string text, RegisterClass result = NoResult, Hook hook = NoHook> {
  string AsmString = text;
  RegisterClass Result = result;
  Hook Handler = hook;
}

// A target that encodes its own instructions uses their records as operators in place of an `Instruction`, and these
// hooks beside them: each is given its operands, and gives a result by any number of instructions.
class Pseudo : Hook;

// No instruction: the result is the operand itself.
def Same;

// Text that depends on the mode of the matched operation. The first case whose modes it has, and whose features the
// processor has, is used. The last must need nothing.
class Case<list<ModeValue> modes, string text, list<SubtargetFeature> needs = []> : Requires<needs> {
  list<ModeValue> Modes = modes;
  string Text = text;
}
class Spelling<list<Case> cases> {
  list<Case> Cases = cases;
}

//===--- Patterns -------------------------------------------------------------------------------------------------===//

// Of the patterns that match, the one with the highest `Priority` wins; then the one with the most operations, the most
// other tests, and the most features. Two that can tie, or one that can never win, fail the build.
//
// Spellings follow the mode of the operation named `$mode`; or else of the pinned operation, or else of the root.
// The instructions take the place of the pinned operation, if there is one.
class Pat<dag source, dag result> {
  dag Source = source;
  dag Result = result;
  list<SubtargetFeature> Needs = [];
  list<SubtargetFeature> Absent = [];
  int Priority = 0;
}

// Mixed into a pattern for processors that have none of these features.
class Lacks<list<SubtargetFeature> absent> {
  list<SubtargetFeature> Absent = absent;
}

#endif
