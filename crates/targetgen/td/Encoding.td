// The classes for instruction sets that are encoded in bits, and that change from one generation to the next.

#ifndef ENCODING_TD
#define ENCODING_TD

// Processors of one generation encode and spell an instruction alike.
class Generation;

// Instructions are numbered within a space.
class Space;

// Something that holds for some instructions.
class Trait;

// How an operand becomes the value of a field. The target's code gives each its meaning.
class Codec;

// One way to lay an instruction out. A format derives from this, declares `bits<N> Inst` and fills that with
// constants and with bits of unset fields, one of which is `opcode`. Bits that it leaves unset are zero.
// Where several formats could hold an instruction, the first one defined is preferred.
class Format<list<Generation> generations, Space space, list<Codec> codecs> {
  list<Generation> Generations = generations;
  Space InSpace = space;
  // It holds the instructions numbered from `First` to `Last`, and `opcode` counts from `First`.
  int First = 0;
  int Last = 0xffff;
  list<Trait> Wants = [];
  list<Trait> Rejects = [];
  // For each result and then each source: its codec, and the field that holds it.
  list<Codec> Codecs = codecs;
  list<string> Holders;
  list<string> SignedFields = [];
}

// In place of formats: a kind of word that becomes the struct `shape`, with a member for each unset field that
// `bits<N> Inst` is filled from. The layouts of one shape cover every generation between them.
class BitLayout<string shape, list<Generation> generations> {
  string Shape = shape;
  list<Generation> Generations = generations;
}

// An instruction. Its record's name is its mnemonic.
class Encoded<Space space, list<int> numbers, list<Trait> traits> {
  Space InSpace = space;
  // One for each generation; `__` where it has no such instruction.
  list<int> Numbers = numbers;
  list<Trait> Traits = traits;
}
defvar __ = -1;

// On `generations`, names that start with one of `prefixes` have `to` for `from`. A `$` stands for the end of the
// name. Rules apply in the order of their definitions.
class Respell<list<Generation> generations, list<string> prefixes, string from, string to> {
  list<Generation> Generations = generations;
  list<string> Prefixes = prefixes;
  string From = from;
  string To = to;
}

#endif
