// How instructions are laid out in bits. A 32-bit literal may follow any of the ALU formats.

foreach name = ["Sop1", "Sop2", "Sopk", "Sopc", "Sopp", "Smem", "Valu", "Vop3p", "Dual", "Ds", "Flat", "Global",
                "Scratch", "Buffer", "Image", "Export"] in
  def name # Space : Space, Named<name>;
def : Enumeration<"Space">;

def Absent : Codec;
def Source : Codec;       // The operand's own number, with bit 9 for an AGPR
def Register : Codec;     // Eight bits, in the file that the operand's kind implies; 0 if it is left out
def EitherFile : Codec;   // The same, and `acc` says whether it is an AGPR
def Addend : Codec;       // As `Source`, and `acc` says whether it is an AGPR
def ImpliedVcc : Codec;   // No bits. RDNA's v_cmpx implies EXEC instead
def OrNull : Codec;       // A scalar register; `null` if it is left out
def OrOff : Codec;        // A scalar register; 0x7f if it is left out
def IfPresent : Codec;    // A VGPR, and `present` says whether there is one
def SdwaSource : Codec;   // As `Source`, with bit 8 inverted
def SdwaMask : Codec;     // 0 for VCC, or a scalar register with bit 7 set
def : Enumeration<"Codec">;

// Every field. A value that needs a bit which the format does not place does not fit the format.
class Layout<list<Generation> generations, Space space, list<Codec> codecs>
    : Format<generations, space, codecs # !listsplat(Absent, !sub(6, !size(codecs)))> {
  let Holders = ["dst0", "dst1", "src0", "src1", "src2", "src3"];
  bits<10> opcode;
  bits<8> dst0;
  bits<8> dst1;
  bits<10> src0;
  bits<10> src1;
  bits<9> src2;
  bits<8> src3;
  bits<1> acc;
  bits<1> present;
  bits<24> offset;
  bits<3> neg;
  bits<3> abs;
  bits<4> opSel;
  bits<3> opSelHi;
  bits<2> omod;
  bits<5> cache;
  // Clamp, offen, idxen and addr64.
  bits<4> flags;
  // SDWA
  bits<3> dstSel;
  bits<2> dstUnused;
  bits<6> srcSel;
  bits<2> sext;
  // DPP
  bits<9> control;
  bits<4> rowMask;
  bits<4> bankMask;
  bits<1> boundCtrl;
  bits<1> fetchInactive;
  // MFMA
  bits<3> cbsz;
  bits<4> abid;
  bits<3> blgp;
  // Bits that belong to the other half of a dual-issue pair.
  bits<32> other;
}

//===--- Scalar ALU -----------------------------------------------------------------------------------------------===//

def Sop2 : Layout<Everywhere, Sop2Space, [Source, Absent, Source, Source]> {
  bits<32> Inst = {0b10, opcode{6-0}, dst0{6-0}, src1{7-0}, src0{7-0}};
}
def Sop1 : Layout<Everywhere, Sop1Space, [Source, Absent, Source]> {
  bits<32> Inst = {0b101111101, dst0{6-0}, opcode{7-0}, src0{7-0}};
}
def Sopc : Layout<Everywhere, SopcSpace, [Absent, Absent, Source, Source]> {
  bits<32> Inst = {0b101111110, opcode{6-0}, src1{7-0}, src0{7-0}};
}
let SignedFields = ["offset"] in {
  def Sopk : Layout<Everywhere, SopkSpace, [Source, Absent, Source]> {
    let Holders = ["dst0", "dst1", "dst0", "src1", "src2", "src3"];
    bits<32> Inst = {0b1011, opcode{4-0}, dst0{6-0}, offset{15-0}};
  }
  def Sopp : Layout<Everywhere, SoppSpace, []> {
    bits<32> Inst = {0b101111111, opcode{6-0}, offset{15-0}};
  }
}

//===--- Vector ALU -----------------------------------------------------------------------------------------------===//
// Instructions go by their VOP3 numbers. Three ranges of those have short formats too.

class Short<list<Generation> generations, int first, int count, list<Codec> codecs>
    : Layout<generations, ValuSpace, codecs> {
  let First = first;
  let Last = !add(first, count, -1);
  // The first word, above the field of `src0`.
  bits<23> Head;
}
class Vopc<list<Generation> generations, Codec result, Codec first, Codec second>
    : Short<generations, 0, 256, [result, Absent, first, second]> {
  let Head = {0b0111110, opcode{7-0}, src1{7-0}};
}
class Vop2<list<Generation> generations, Codec first, Codec second>
    : Short<generations, 0x100, 62, [Register, ImpliedVcc, first, second, ImpliedVcc]> {
  let Head = {0b0, opcode{5-0}, dst0, src1{7-0}};
}
class Vop1<list<Generation> generations, int first, Codec source>
    : Short<generations, first, 128, [Register, Absent, source]> {
  let Head = {0b0111111, dst0, opcode{7-0}};
}

def Vopc : Vopc<Everywhere, ImpliedVcc, Source, Register> { bits<32> Inst = {Head, src0{8-0}}; }
def Vop2 : Vop2<Everywhere, Source, Register> { bits<32> Inst = {Head, src0{8-0}}; }
def Vop1 : Vop1<[Gcn1] # Rdna, 0x180, Source> { bits<32> Inst = {Head, src0{8-0}}; }
def Vop1Cdna : Vop1<Cdna, 0x140, Source> { bits<32> Inst = {Head, src0{8-0}}; }

class Vop3<list<Generation> generations, bit carry, Codec first = Source>
    : Layout<generations, ValuSpace, [Register, Source, first, Source, Source]> {
  let Wants = !if(carry, [CarryOut], []<Trait>);
  let Rejects = !if(carry, [ShortOnly], [ShortOnly, CarryOut]);
  // The second word, above the field of `src0`, and the low half of the first.
  bits<23> Tail = {neg, omod, src2, src1{8-0}};
  bits<16> Low = !if(carry, {flags{0}, dst1{6-0}, dst0}, {flags{0}, opSel, abs, dst0});
}
foreach carry = [false, true] in {
  defvar variant = !if(carry, "b", "a");
  def Vop3 # variant # Gcn1 : Vop3<[Gcn1], carry> {
    let Low = !if(carry, {0b0, dst1{6-0}, dst0}, {0b0000, flags{0}, abs, dst0});
    bits<64> Inst = {Tail, src0{8-0}, 0b110100, opcode{8-0}, 0b0, Low};
  }
  def Vop3 # variant # Cdna : Vop3<Cdna, carry> { bits<64> Inst = {Tail, src0{8-0}, 0b110100, opcode, Low}; }
  def Vop3 # variant # Rdna : Vop3<Rdna, carry> { bits<64> Inst = {Tail, src0{8-0}, 0b110101, opcode, Low}; }
}

// SDWA and DPP add a word, which a special number in the field of `src0` announces.
defvar Sdwa = 0b011111001;
defvar Dpp = 0b011111010;
defvar WithSdwa = Cdna # [Rdna2];

let Rejects = [ShortOnly] in {
  def VopcSdwa : Vopc<WithSdwa, SdwaMask, SdwaSource, SdwaSource> {
    bits<64> Inst = {src1{8}, 0b0, abs{1}, neg{1}, sext{1}, srcSel{5-3}, src0{8}, 0b0, abs{0}, neg{0}, sext{0},
                     srcSel{2-0}, dst0, src0{7-0}, Head, Sdwa};
  }
  def Vop2Sdwa : Vop2<WithSdwa, SdwaSource, SdwaSource> {
    bits<64> Inst = {src1{8}, 0b0, abs{1}, neg{1}, sext{1}, srcSel{5-3}, src0{8}, 0b0, abs{0}, neg{0}, sext{0},
                     srcSel{2-0}, omod, flags{0}, dstUnused, dstSel, src0{7-0}, Head, Sdwa};
  }
  foreach cdna = [false, true] in {
    defvar first = !if(cdna, 0x140, 0x180);
    def Vop1Sdwa # cdna : Vop1<!if(cdna, Cdna, [Rdna2]), first, SdwaSource> {
      bits<64> Inst = {0b00000000, src0{8}, 0b0, abs{0}, neg{0}, sext{0}, srcSel{2-0}, omod, flags{0}, dstUnused,
                       dstSel, src0{7-0}, Head, Sdwa};
    }
    def Vop1Dpp # cdna : Vop1<!if(cdna, Cdna, Rdna), first, Register> {
      bits<64> Inst = {rowMask, bankMask, 0b00, abs{0}, neg{0}, boundCtrl, fetchInactive, 0b0, control, src0{7-0},
                       Head, Dpp};
    }
  }
  def Vop2Dpp : Vop2<Cdna # Rdna, Register, Register> {
    bits<64> Inst = {rowMask, bankMask, abs{1}, neg{1}, abs{0}, neg{0}, boundCtrl, fetchInactive, 0b0, control,
                     src0{7-0}, Head, Dpp};
  }
  def VopcDpp : Vopc<SinceRdna3, ImpliedVcc, Register, Register> {
    bits<64> Inst = {rowMask, bankMask, abs{1}, neg{1}, abs{0}, neg{0}, boundCtrl, fetchInactive, 0b0, control,
                     src0{7-0}, Head, Dpp};
  }
}
foreach carry = [false, true] in
  def Vop3Dpp # carry : Vop3<SinceRdna3, carry, Register> {
    bits<96> Inst = {rowMask, bankMask, 0b0000, boundCtrl, fetchInactive, 0b0, control, src0{7-0}, Tail, Dpp,
                     0b110101, opcode, Low};
  }

class Vop3p<list<Generation> generations, bits<9> prefix>
    : Layout<generations, Vop3pSpace, [Register, Absent, Source, Source, Source]> {
  let Rejects = [Mfma];
  bits<64> Inst = {neg, opSelHi{1-0}, src2, src1{8-0}, src0{8-0}, prefix, opcode{6-0}, flags{0}, opSelHi{2},
                   opSel{2-0}, abs, dst0};
}
def Vop3pCdna : Vop3p<Cdna, 0b110100111>;
def Vop3pRdna : Vop3p<Rdna, 0b110011000>;

def Mai : Layout<Cdna, Vop3pSpace, [EitherFile, Absent, Source, Source, Addend]> {
  let Wants = [Mfma];
  bits<64> Inst = {blgp, src1{9}, src0{9}, src2, src1{8-0}, src0{8-0}, 0b110100111, opcode{6-0}, acc, abid, cbsz, dst0};
}

// The halves of a dual-issue pair. The lowest bit of Y's result is the inverse of that of X's.
def DualX : Layout<SinceRdna3, DualSpace, [Register, Absent, Source, Register, ImpliedVcc]> {
  bits<64> Inst = {dst0, other{28-5}, 0b110010, opcode{3-0}, other{4-0}, src1{7-0}, src0{8-0}};
}
def DualY : Layout<SinceRdna3, DualSpace, [Register, Absent, Source, Register, ImpliedVcc]> {
  bits<64> Inst = {other{28-21}, dst0{7-1}, src1{7-0}, src0{8-0}, 0b110010, other{20-17}, opcode{4-0}, other{16-0}};
}

//===--- Scalar memory --------------------------------------------------------------------------------------------===//

class Smem<list<Generation> generations, Codec extra>
    : Layout<generations, SmemSpace, [Source, Absent, Source, extra]> {
  let Rejects = [ReadsClock];
}

// With no address, the bits that say what kind of offset there is are clear.
class Clock<list<Generation> generations> : Layout<generations, SmemSpace, [Source]> { let Wants = [ReadsClock]; }
def ClockGcn1 : Clock<[Gcn1]> { bits<32> Inst = {0b11000, opcode{4-0}, dst0{6-0}, 0b000000000000000}; }
class LongClock<list<Generation> generations, bits<6> prefix> : Clock<generations> {
  bits<32> High = 0;
  bits<64> Inst = {High, prefix, opcode{7-0}, 0b00000, dst0{6-0}, 0b000000};
}
def ClockCdna : LongClock<Cdna, 0b110000>;
def ClockRdna2 : LongClock<[Rdna2], 0b111101>;

def SmrdImmediate : Smem<[Gcn1], Absent> {
  bits<32> Inst = {0b11000, opcode{4-0}, dst0{6-0}, src0{6-1}, 0b1, offset{9-2}};
}
def SmrdRegister : Smem<[Gcn1], Source> {
  bits<32> Inst = {0b11000, opcode{4-0}, dst0{6-0}, src0{6-1}, 0b00, src1{6-0}};
}

class SmemCdna<Codec extra, bits<1> immediate, bits<1> both> : Smem<Cdna, extra> {
  bits<64> Inst;
  let Inst{31-0} = {0b110000, opcode{7-0}, immediate, cache{0}, 0b0, both, 0b0, dst0{6-0}, src0{6-1}};
}
let SignedFields = ["offset"] in {
  def SmemImmediate : SmemCdna<Absent, 1, 0> { let Inst{52-32} = offset{20-0}; }
  def SmemRegister : SmemCdna<Source, 0, 0> {
    let SignedFields = [];
    let Inst{38-32} = src1{6-0};
  }
  def SmemBoth : SmemCdna<Source, 1, 1> { let Inst{63-32} = {src1{6-0}, 0b0000, offset{20-0}}; }
  def SmemRdna2 : Smem<[Rdna2], OrNull> {
    bits<64> Inst = {src1{6-0}, 0b0000, offset{20-0}, 0b111101, opcode{7-0}, 0b0, cache{0}, 0b0, cache{2}, 0b0,
                     dst0{6-0}, src0{6-1}};
  }
  def SmemRdna3 : Smem<[Rdna3], OrNull> {
    bits<64> Inst = {src1{6-0}, 0b0000, offset{20-0}, 0b111101, opcode{7-0}, 0b000, cache{0}, cache{2}, dst0{6-0},
                     src0{6-1}};
  }
  def SmemRdna4 : Smem<[Rdna4], OrNull> {
    bits<64> Inst = {src1{6-0}, 0b0, offset, 0b111101, 0b0, cache{1-0}, cache{4-3}, opcode{7-0}, dst0{6-0}, src0{6-1}};
  }
}

//===--- LDS ------------------------------------------------------------------------------------------------------===//

class Ds<list<Generation> generations>
    : Layout<generations, DsSpace, [EitherFile, Absent, Register, EitherFile, EitherFile]> {
  bits<10> Middle;
  bits<64> Inst = {dst0, src2{7-0}, src1{7-0}, src0{7-0}, 0b110110, Middle, offset{15-0}};
}
def Ds : Ds<[Gcn1] # Rdna> { let Middle = {opcode{7-0}, 0b00}; }
def DsCdna : Ds<Cdna> { let Middle = {acc, opcode{7-0}, 0b0}; }

//===--- Flat, global and scratch ---------------------------------------------------------------------------------===//

// Before RDNA4 a flat offset is not negative, and so lacks the top bit.
class Segment<list<Generation> generations, Space space, Codec base>
    : Layout<generations, space,
             [EitherFile, Absent, !if(!eq(space, ScratchSpace), IfPresent, Register), EitherFile, base]> {
  defvar flat = !eq(space, FlatSpace);
  let SignedFields = !if(flat, []<string>, ["offset"]);
  bits<2> Number = !cond(flat: 0, !eq(space, ScratchSpace): 1, true: 2);
  bits<1> HasAddress = !if(!eq(space, ScratchSpace), present, {0});
  bits<13> Offset13 = !if(flat, {0b0, offset{11-0}}, offset{12-0});
  bits<12> Offset12 = !if(flat, {0b0, offset{10-0}}, offset{11-0});
}

foreach space = [FlatSpace, GlobalSpace, ScratchSpace] in {
  defvar base = !if(!eq(space, FlatSpace), Absent, OrOff);
  // Scratch goes through buffer instructions where hardware does not set it up.
  if !ne(space, ScratchSpace) then {
    def space.Name # Cdna2 : Segment<[Cdna2], space, base> {
      bits<64> Inst = {dst0, acc, src2{6-0}, src1{7-0}, src0{7-0}, 0b1101110, opcode{6-0}, cache{1-0}, Number, 0b0,
                       Offset13};
    }
    def space.Name # Rdna2 : Segment<[Rdna2], space, OrNull> {
      bits<64> Inst = {dst0, 0b0, src2{6-0}, src1{7-0}, src0{7-0}, 0b1101110, opcode{6-0}, cache{1-0}, Number, 0b0,
                       cache{2}, Offset12};
    }
  }
  def space.Name # Cdna3 : Segment<[Cdna3], space, base> {
    bits<64> Inst = {dst0, acc, src2{6-0}, src1{7-0}, src0{7-0}, 0b110111, cache{4}, opcode{6-0}, cache{1-0}, Number,
                     HasAddress, Offset13};
  }
  def space.Name # Rdna3 : Segment<[Rdna3], space, OrNull> {
    bits<64> Inst = {dst0, HasAddress, src2{6-0}, src1{7-0}, src0{7-0}, 0b1101110, opcode{6-0}, Number, cache{1-0},
                     cache{2}, Offset13};
  }
  def space.Name # Rdna4 : Segment<[Rdna4], space, OrNull> {
    let SignedFields = ["offset"];
    bits<96> Inst = {offset, src0{7-0}, 0b0, src1{7-0}, cache{2-0}, cache{4-3}, HasAddress, 0b000000000, dst0,
                     0b111011, Number, 0b00, opcode{7-0}, 0b0000000, src2{6-0}};
  }
}

//===--- Buffers --------------------------------------------------------------------------------------------------===//

class Mubuf<list<Generation> generations>
    : Layout<generations, BufferSpace, [EitherFile, Absent, Register, EitherFile, Source, Source]> {
  let Holders = ["dst0", "dst1", "src0", "dst0", "src2", "src3"];
}
class Mubuf64<Generation generation> : Mubuf<[generation]> {
  // The bits on either side of the opcode and the descriptor, which move about.
  bits<6> Low;
  bits<3> High;
  bits<64> Inst = {src3, High, src2{6-2}, dst0, src0{7-0}, 0b1110000, opcode{6-0}, Low, offset{11-0}};
}
def MubufGcn1 : Mubuf64<Gcn1> {
  let Low = {0b00, flags{3}, cache{0}, flags{2-1}};
  let High = {0b0, cache{1}, 0b0};
}
def MubufCdna2 : Mubuf64<Cdna2> {
  let Low = {cache{1}, 0b00, cache{0}, flags{2-1}};
  let High = {acc, 0b00};
}
def MubufCdna3 : Mubuf64<Cdna3> {
  let Low = {cache{1}, 0b0, cache{4}, cache{0}, flags{2-1}};
  let High = {acc, 0b00};
}
def MubufRdna2 : Mubuf64<Rdna2> {
  let Low = {0b00, cache{2}, cache{0}, flags{2-1}};
  let High = {0b0, cache{1}, 0b0};
}
def MubufRdna3 : Mubuf64<Rdna3> {
  let Low = {0b000, cache{0}, cache{2-1}};
  let High = {flags{2-1}, 0b0};
}
def MubufRdna4 : Mubuf<[Rdna4]> {
  bits<96> Inst = {0b0, offset{22-0}, src0{7-0}, flags{2-1}, 0b0000001, cache{2-0}, cache{4-3}, 0b00, src2{6-0}, 0b0,
                   dst0, 0b110001, 0b0000, opcode{7-0}, 0b0000000, src3{6-0}};
}

//===--- Images and exports ---------------------------------------------------------------------------------------===//
// Both always move all four channels.

def Mimg : Layout<[Gcn1], ImageSpace, [Register, Absent, Register, Absent, Source, Source]> {
  bits<64> Inst = {0b000000, src3{6-2}, src2{6-2}, dst0, src0{7-0}, 0b111100, cache{1}, opcode{6-0}, 0b000, offset{1},
                   cache{0}, offset{0}, 0b1111, 0b00000000};
}
def Export : Layout<[Gcn1], ExportSpace, [Absent, Absent, Register, Register, Register, Register]> {
  bits<64> Inst = {src3, src2{7-0}, src1{7-0}, src0{7-0}, 0b111110, 0b0000000000000, offset{7-6}, 0b0, offset{5-0},
                   0b1111};
}
