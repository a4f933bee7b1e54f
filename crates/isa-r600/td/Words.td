// The bits of each kind of instruction. An instruction of 64 bits has its first dword in the low half.

//===--- Control flow ---------------------------------------------------------------------------------------------===//

// What all but the ALU clauses end with. Evergreen widened the opcode downward, and Cayman ends programs by opcode.
class ControlLayout<string shape, Family generation> : BitLayout<shape, [generation]> {
  defvar isOld = !or(!eq(generation, R600), !eq(generation, R700));
  bits<64> Inst;
  bits<8> opcode;
  bit ends_program;
  bit valid_pixels_only;
  // On an export or a store from Evergreen on: it is acknowledged. Otherwise it runs in whole quads.
  bit mark;
  bit barrier;
  let Inst{52} = !if(isOld, 0, valid_pixels_only);
  let Inst{53} = !if(!eq(generation, Cayman), 0, ends_program);
  let Inst{54} = !if(isOld, valid_pixels_only, opcode{0});
  let Inst{61...55} = !if(isOld, opcode{6...0}, opcode{7...1});
  let Inst{63...62} = {barrier, mark};
}

class FlowLayout<Family generation> : ControlLayout<"FlowWord", generation> {
  bits<24> address;
  bits<3> pops;
  bits<5> constant;
  bits<2> condition;
  // A clause's instructions, less one.
  bits<6> count;
  let Inst{23...0} = address;
  let Inst{44...32} = {count{2...0}, condition, constant, pops};
}
def : FlowLayout<R600>;
def : FlowLayout<R700> { let Inst{51} = count{3}; }
foreach generation = SinceEvergreen in def : FlowLayout<generation> { let Inst{47...45} = count{5...3}; }

def : BitLayout<"AluClauseWord", AllGenerations> {
  bits<22> address;
  bits<4> bank0;
  bits<4> bank1;
  bits<2> mode0;
  bits<2> mode1;
  bits<8> line0;
  bits<8> line1;
  // Its words of 64 bits, less one.
  bits<7> count;
  bits<4> opcode;
  bit whole_quads;
  bit barrier;
  bits<64> Inst = {barrier, whole_quads, opcode, 0, count, line1, line0, mode1, mode0, bank1, bank0, address};
}

// An export or a store.
class WriteLayout<string shape, Family generation> : ControlLayout<shape, generation> {
  bits<2> kind;
  bits<7> gpr;
  bit is_relative;
  bits<7> index_gpr;
  // An element's dwords, less one.
  bits<2> element;
  // The registers that it writes, less one.
  bits<4> burst;
  let Inst{31...13} = {element, index_gpr, is_relative, gpr, kind};
}
class ExportLayout<Family generation> : WriteLayout<"ExportWord", generation> {
  bits<13> base;
  // Three bits for each channel, as in a fetch.
  bits<12> swizzle;
  let Inst{12...0} = base;
  let Inst{43...32} = swizzle;
}
// A store to a random-access target (RAT) has its number, and then its operation, as its `base`.
class StoreLayout<Family generation> : WriteLayout<"StoreWord", generation> {
  bits<13> base;
  bits<12> size;
  bits<4> channels;
  let Inst{12...0} = base;
  let Inst{47...32} = {channels, size};
}
foreach generation = BeforeEvergreen in {
  def : ExportLayout<generation> { let Inst{52...49} = burst; }
  def : StoreLayout<generation> { let Inst{52...49} = burst; }
}
foreach generation = SinceEvergreen in {
  def : ExportLayout<generation> { let Inst{51...48} = burst; }
  def : StoreLayout<generation> { let Inst{51...48} = burst; }
}

//===--- Arithmetic -----------------------------------------------------------------------------------------------===//

// A source is 9 bits that select it, one that makes it relative, two for its channel and one that negates it.
class AluLayout<string shape, list<Generation> generations> : BitLayout<shape, generations> {
  bits<64> Inst;
  bits<13> source0;
  bits<13> source1;
  bits<3> index_mode;
  bits<2> predicate;
  bit is_last;
  bits<3> bank_swizzle;
  bits<2> channel;
  let Inst{31...0} = {is_last, predicate, index_mode, source1, source0};
  let Inst{52...50} = bank_swizzle;
  let Inst{62...61} = channel;
}
class WritingLayout<string shape, list<Generation> generations> : AluLayout<shape, generations> {
  bits<7> gpr;
  bit is_relative;
  bit clamps;
  let Inst{60...53} = {is_relative, gpr};
  let Inst{63} = clamps;
}

class BinaryLayout<list<Generation> generations> : WritingLayout<"BinaryWord", generations> {
  bits<2> absolute;
  bit updates_mask;
  bit updates_predicate;
  bit writes;
  bits<2> scale;
  bits<11> opcode;
  let Inst{36...32} = {writes, updates_predicate, updates_mask, absolute};
}
def : BinaryLayout<[R600]> { let Inst{49...38} = {opcode{9...0}, scale}; }
def : BinaryLayout<[R700, Evergreen, Cayman]> { let Inst{49...37} = {opcode, scale}; }

// Its opcodes start at 4, so one of bits 47 to 49 is set, as in no binary word.
def : WritingLayout<"TernaryWord", AllGenerations> {
  bits<13> source2;
  bits<5> opcode;
  let Inst{49...32} = {opcode, source2};
}

// The ternary opcode 17, from Evergreen on. Its offset takes the place of the modifiers and the destination.
def : AluLayout<"LdsWord", AllGenerations> {
  bits<12> source2;
  bits<6> opcode;
  bits<6> offset;
  let Inst{12} = offset{4};
  let Inst{25} = offset{5};
  let Inst{49...32} = {0b10001, offset{1}, source2};
  let Inst{60...53} = {offset{2}, offset{0}, opcode};
  let Inst{63} = offset{3};
}

//===--- Fetches --------------------------------------------------------------------------------------------------===//

class FetchLayout<string shape, list<Generation> generations> : BitLayout<shape, generations> {
  bits<128> Inst;
  bits<5> opcode;
  bits<7> source_gpr;
  bits<7> gpr;
  // Three bits for each channel of the destination: a component, 4 for zero, 5 for one, or 7 to leave it alone.
  bits<12> swizzle;
  let Inst{4...0} = opcode;
  let Inst{22...16} = source_gpr;
  let Inst{38...32} = gpr;
  let Inst{52...41} = swizzle;
}
class FormattedLayout<string shape, list<Generation> generations> : FetchLayout<shape, generations> {
  bits<2> source_channel;
  bits<6> format;
  bits<2> number_format;
  bit is_signed;
  bit keeps_range;
  let Inst{25...24} = source_channel;
  let Inst{63...54} = {keeps_range, is_signed, number_format, format};
}

class VertexLayout<list<Generation> generations> : FormattedLayout<"VertexFetch", generations> {
  bits<2> kind;
  bits<8> buffer;
  bits<16> offset;
  let Inst{6...5} = kind;
  let Inst{15...8} = buffer;
  let Inst{79...64} = offset;
}
def : VertexLayout<[R600, R700, Evergreen]> {
  bits<6> mega_bytes;
  bit is_mega;
  let Inst{31...26} = mega_bytes;
  let Inst{83} = is_mega;
}
def : VertexLayout<[Cayman]>;

def : FormattedLayout<"ScratchFetch", AllGenerations> {
  bits<2> element;
  bit is_uncached;
  bit is_indexed;
  bits<13> base;
  bits<12> size;
  let Inst{6...5} = element;
  let Inst{12...11} = {is_indexed, is_uncached};
  let Inst{76...64} = base;
  let Inst{95...84} = size;
}

def : FetchLayout<"TextureFetch", AllGenerations> {
  bits<8> resource;
  bits<7> bias;
  // A bit for each coordinate that runs from 0 to 1, and does not count texels.
  bits<4> normalized;
  // Five signed bits for each axis, in half texels.
  bits<15> offsets;
  bits<5> sampler;
  bits<12> source_swizzle;
  let Inst{15...8} = resource;
  let Inst{95...53} = {source_swizzle, sampler, offsets, normalized, bias};
}
