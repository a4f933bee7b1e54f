// The kinds of token. Each field has its lowest bit lowest, so every range here descends: one that ascends would
// reverse its field.

class Token<string shape> : BitLayout<shape, [Version2]> { bits<32> Inst; }

// A program starts with these two.
def : Token<"LanguageToken"> {
  bits<8> client;
  let Inst{7...0} = client;
}
def : Token<"VersionToken"> {
  bits<8> minor;
  bits<8> major;
  bits<8> stage;
  bit is_multipass;
  bit is_realtime;
  let Inst{25...0} = {is_realtime, is_multipass, stage, major, minor};
}

// An instruction is this, its primary and secondary modifiers, its destination, its sources, and any plain words.
def : Token<"OpcodeToken"> {
  bits<16> number;
  bits<14> control;
  bit has_secondary;
  bit has_primary;
  let Inst = {has_primary, has_secondary, control, number};
}

// An operand, destination or source, is this, its modifier, what indexes it, and its immediate.
def : Token<"RegisterToken"> {
  bits<16> number;
  bits<6> kind;
  bit has_modifier;
  // 0 for no index, 1 for a `RelativeToken`, and 2 for a source.
  bits<2> addressing;
  bit has_dimension;
  bit has_immediate;
  bit is_extended;
  let Inst{26...0} = {has_immediate, has_dimension, addressing, has_modifier, kind, number};
  let Inst{31} = is_extended;
}

def : Token<"DestinationModifier"> {
  // Two bits for each of x, y, z and w: leave it, write it, write 0, or write 1.
  bits<8> components;
  bit clamps;
  bits<4> scale;
  let Inst{12...0} = {scale, clamps, components};
}

def : Token<"SourceModifier"> {
  // Three bits for each of x, y, z and w: a component, 4 for 0, or 5 for 1.
  bits<12> swizzle;
  bits<4> negated;
  bit inverts;
  bit biases;
  bit doubles;
  bit takes_sign;
  bit is_absolute;
  bits<3> divisor;
  bit clamps;
  let Inst{15...0} = {negated{3}, swizzle{11...9}, negated{2}, swizzle{8...6},
                      negated{1}, swizzle{5...3}, negated{0}, swizzle{2...0}};
  let Inst{24...16} = {clamps, divisor, is_absolute, takes_sign, doubles, biases, inverts};
}

def : Token<"RelativeToken"> {
  bits<16> register;
  bit follows_loop;
  bits<3> component;
  let Inst{19...0} = {component, follows_loop, register};
}

def : Token<"LiteralToken"> {
  bits<32> value;
  let Inst = value;
}

//===--- Kinds of register ----------------------------------------------------------------------------------------===//

class RegisterKind<int number, string prefix, bit numbered = true> {
  int Number = number;
  string Prefix = prefix;
  bit IsNumbered = numbered;
}
def Temporary : RegisterKind<4, "r">;
def IndexedTemporary : RegisterKind<30, "x">;
def ConstantBuffer : RegisterKind<31, "cb">;
def Literal : RegisterKind<32, "l">;
def Input : RegisterKind<33, "v">;
def Output : RegisterKind<34, "o">;
def ImmediateBuffer : RegisterKind<35, "icb", false>;
def GlobalBuffer : RegisterKind<38, "g", false>;
multiclass LaunchNumber<int number, string prefix> {
  def NAME : RegisterKind<number, prefix, false>;
  def Flat : RegisterKind<!add(number, 1), prefix # "Flat", false>;
}
defm ThreadInGroup : LaunchNumber<41, "vTidInGrp">;
defm AbsoluteThread : LaunchNumber<43, "vAbsTid">;
defm GroupId : LaunchNumber<45, "vThreadGrpId">;
// The destination of a store, whose mask says which words it writes.
def Memory : RegisterKind<47, "mem">;
def MacroInput : RegisterKind<61, "in">;
def MacroOutput : RegisterKind<62, "out">;
def : Enumeration<"RegisterKind", ["Number", "Prefix", "IsNumbered"]>;
