// Conversions among integers, floats and pointers.

//===--- Integers -------------------------------------------------------------------------------------------------===//

// Registers have no types, only sizes.
def : Pat<(bitcast $a), (Same $a)>;
def : Pat<(i8 (trunc i16:$a)), (Same $a)>;
def : Pat<(i32 (trunc i64:$a)), (LowOf64 $a)>;

foreach n = Wide in
  def : Pat<(Narrow (trunc n.Type:$a)), (Plain<B16, "cvt.u16.u" # n.Width> $a)>;

foreach n = Integers in {
  defvar select = Plain<n.Registers, "selp.b" # n.Width>;
  def : Pat<(i1 (trunc n.Type:$a)),
            (Plain<Pred, "setp.ne.b" # n.Width> (Plain<n.Registers, "and.b" # n.Width> $a, 1), 0)>;
  def : Pat<(n.Type (zext i1:$p)), (select 1, 0, $p)>;
  def : Pat<(n.Type (sext i1:$p)), (select -1, 0, $p)>;
}

foreach s = Signs in {
  def : Pat<(i16 (s.Extend i8:$a)), (s.ExtendByte $a)>;
  foreach to = Wide in
    foreach from = !filter(n, Integers, !lt(n.Size, to.Size)) in {
      defvar convert = Plain<to.Registers, "cvt." # s.Letter # to.Size # "." # s.Letter # from.Size>;
      def : Pat<(to.Type (s.Extend from.Type:$a)), (convert $a)>;
      // A conversion reads just the low bits of a wider register.
      def : Pat<(to.Type (s.Extend (from.Type (trunc $a)))), (convert $a)>;
    }
}

//===--- Modifiers ------------------------------------------------------------------------------------------------===//

class RoundingSpelling<string suffix, list<SubtargetFeature> directed = [], list<Case> first = []>
    : Spelling<first # !foreach(mode, [TOWARD_ZERO, DOWN, UP], Case<[mode], "." # mode.Spelling # suffix, directed>)
               # [Case<[NEAREST], ".rn" # suffix>]>;
def Round : RoundingSpelling<"">;
def RoundToWhole : RoundingSpelling<"i">;
def RoundResult : RoundingSpelling<"", [SM20]>;
// With no modifier, ptxas may fuse a product into a sum.
def RoundOrFuse : RoundingSpelling<"", [SM20], [Case<[NEAREST, CONTRACT], "">]>;
def Flush : Spelling<[Case<[FTZ], ".ftz">, Case<[], "">]>;

//===--- Floats that are computed as f32 --------------------------------------------------------------------------===//

def HalfToSingle : OnHalves<B32, "cvt.f32.f16">;
def SingleToHalf : Plain<B16, "cvt${Round}.f16.f32">;
def BrainToSingle : Text<B32, "mov.b32 $0, {0, $1}">;

// Before sm_80: add to the low half what makes it carry just when the high half should round away from zero.
def BrainBias : Spelling<[
  Case<[TOWARD_ZERO], "mov.b32 %r0, 0">,
  Case<[DOWN], "shr.s32 %r0, %bits, 31; and.b32 %r0, %r0, 0xffff">,
  Case<[UP], "shr.s32 %r0, %bits, 31; not.b32 %r0, %r0; and.b32 %r0, %r0, 0xffff">,
  Case<[NEAREST], "shr.u32 %r0, %bits, 16; and.b32 %r0, %r0, 1; add.s32 %r0, %r0, 0x7fff">]>;
def SingleToBrain : Scoped<B16, [{
  .reg .b32 %bits;
  mov.b32 %bits, $1;
  ${BrainBias};
  add.s32 %r0, %r0, %bits;
  setp.nan.f32 %p0, %bits, %bits;
  selp.b32 %r0, 0x7fff0000, %r0, %p0;
  mov.b32 {%h0, $0}, %r0;
}]>;
def NearestBrain : Plain<B16, "cvt.rn.bf16.f32">;

// Without the feature `double`, an f64 keeps its format in registers and memory, and each operation on it is done in
// f32. The conversions are made of integer instructions, and flush denormals.
def WarnOfDemotion : Hook;
let Handler = WarnOfDemotion in {
  def Demote : Scoped<B32, [{
    .reg .b64 %size;
    and.b64 %size, $1, 0x7fffffffffffffff;
    sub.s64 %d0, %size, 0x37fffffff0000000;
    shr.s64 %d0, %d0, 29;
    min.s64 %d0, %d0, 0x7f800000;
    setp.lt.s64 %p0, %d0, 0x800000;
    selp.b64 %d0, 0, %d0, %p0;
    setp.gt.s64 %p0, %size, 0x7ff0000000000000;
    selp.b64 %d0, 0x7fffffff, %d0, %p0;
    xor.b64 %size, %size, $1;
    shr.u64 %size, %size, 32;
    or.b64 %d0, %d0, %size;
    cvt.u32.u64 $0, %d0;
  }]>;
  def Promote : Scoped<B64, [{
    .reg .b64 %sign;
    and.b32 %r0, $1, 0x7fffffff;
    mad.wide.u32 %d0, %r0, 0x20000000, 0x3800000000000000;
    setp.lt.u32 %p0, %r0, 0x800000;
    selp.b64 %d0, 0, %d0, %p0;
    setp.ge.u32 %p0, %r0, 0x7f800000;
    @%p0 or.b64 %d0, %d0, 0x7ff0000000000000;
    xor.b32 %r0, %r0, $1;
    mov.b64 %sign, {0, %r0};
    or.b64 $0, %d0, %sign;
  }]>;
}

class ViaSingle<ValueType type, Instruction toSingle, Instruction fromSingle, list<SubtargetFeature> absent = []> {
  ValueType Type = type;
  Instruction ToSingle = toSingle;
  Instruction FromSingle = fromSingle;
  list<SubtargetFeature> Absent = absent;
  // Demotion overrides the native instructions. The others stand in where there are none.
  int Priority = !if(!empty(absent), -2, 9);
}
def HalfViaSingle : ViaSingle<f16, HalfToSingle, SingleToHalf>;
def BrainViaSingle : ViaSingle<bf16, BrainToSingle, SingleToBrain>;
def Demoted : ViaSingle<f64, Demote, Promote, [Double]>;

class Emulated<ViaSingle via, dag source, dag result> : Pat<source, result>, Lacks<via.Absent> {
  let Priority = via.Priority;
}

// Rounds toward zero, and sets the last bit if that lost anything. A second rounding is then as good as a single one.
class RoundToOdd<string type, string back, string scratch, string differs> : Text<B32,
  "cvt.rz.f32." # type # " %r0, $1; cvt" # back # "." # type # ".f32 " # scratch # ", %r0; " #
  "setp." # differs # "." # type # " %p0, " # scratch # ", $1; @%p0 or.b32 %r0, %r0, 1; mov.b32 $0, %r0">;
def DoubleToOddSingle : RoundToOdd<"f64", "", "%d0", "neu">;

//===--- Between floats -------------------------------------------------------------------------------------------===//

def SingleToDouble : Plain<B64, "cvt${Flush}.f64.f32">;
def DoubleToHalf : Plain<B16, "cvt${Round}.f16.f64">;

def : Pat<(f64 (fconvert f32:$a)), (SingleToDouble $a)>;
def : Pat<(f32 (fconvert f64:$a)), (Plain<B32, "cvt${Round}${Flush}.f32.f64"> $a)>;
def : Pat<(f16 (fconvert f64:$a)), (DoubleToHalf $a)>;
def : Pat<(bf16 (fconvert f64:$a)), (Plain<B16, "cvt${Round}.bf16.f64"> $a)>;
def : Pat<(bf16 (fconvert f64:$a)), (SingleToBrain (DoubleToOddSingle $a))>;
def : Pat<(bf16 (fconvert f32:$a)), (Plain<B16, "cvt${Round}.bf16.f32"> $a)>, Requires<[SM90]>;
def : Pat<(With<[NEAREST]> (bf16 (fconvert f32:$a))), (NearestBrain $a)>;
def : Pat<(f16 (fconvert bf16:$a)), (SingleToHalf (BrainToSingle $a))>;
def : Pat<(bf16 (fconvert f16:$a)), (SingleToBrain (HalfToSingle $a))>;

foreach via = [HalfViaSingle, BrainViaSingle, Demoted] in {
  def : Emulated<via, (f32 (fconvert via.Type:$a)), (via.ToSingle $a)>;
  def : Emulated<via, (via.Type (fconvert f32:$a)), (via.FromSingle $a)>;
}
foreach half = [HalfViaSingle, BrainViaSingle] in {
  def : Pat<(f64 (fconvert half.Type:$a)), (SingleToDouble (half.ToSingle $a))>;
  def : Emulated<Demoted, (f64 (fconvert half.Type:$a)), (Promote (half.ToSingle $a))>;
  def : Emulated<Demoted, (half.Type (fconvert f64:$a)), (half.FromSingle (Demote $a))>;

  defvar nearest = PatFrag<(ops $a), [(bitcast (With<[NEAREST]> (half.Type (fconvert f32:$a))))]>;
  def : Pat<(pack (nearest $low), (nearest $high)),
            (Plain<B32, "cvt.rn." # !cast<string>(half.Type) # "x2.f32"> $high, $low)>;
}

//===--- Between integers and floats ------------------------------------------------------------------------------===//

foreach s = Signs in {
  foreach n = Integers in {
    defvar integer = s.Letter # n.Size;
    defvar fromSingle = Plain<n.Registers, "cvt${RoundToWhole}${Flush}." # integer # ".f32">;
    defvar toSingle = Plain<B32, "cvt${Round}.f32." # integer>;
    def : Pat<(n.Type (s.FromFloat f32:$a)), (fromSingle $a)>;
    def : Pat<(n.Type (s.FromFloat f64:$a)), (Plain<n.Registers, "cvt${RoundToWhole}." # integer # ".f64"> $a)>;
    def : Pat<(n.Type (s.FromFloat f16:$a)), (OnHalves<n.Registers, "cvt${RoundToWhole}." # integer # ".f16"> $a)>;
    foreach via = [BrainViaSingle, Demoted] in
      def : Emulated<via, (n.Type (s.FromFloat via.Type:$a)), (fromSingle (via.ToSingle $a))>;

    def : Pat<(f32 (s.ToFloat n.Type:$a)), (toSingle $a)>;
    def : Pat<(f64 (s.ToFloat n.Type:$a)), (Plain<B64, "cvt${Round}.f64." # integer> $a)>;
    def : Pat<(f16 (s.ToFloat n.Type:$a)), (Plain<B16, "cvt${Round}.f16." # integer> $a)>;
    def : Emulated<Demoted, (f64 (s.ToFloat n.Type:$a)), (Promote (toSingle $a))>;
    if !gt(n.Size, 8) then
      def : Pat<(bf16 (s.ToFloat n.Type:$a)), (Plain<B16, "cvt${Round}.bf16." # integer> $a)>;
  }
  foreach n = [Byte, Short] in
    def : Pat<(bf16 (s.ToFloat n.Type:$a)), (SingleToBrain (Plain<B32, "cvt.rn.f32." # s.Letter # n.Size> $a))>;
  defvar odd = RoundToOdd<s.Letter # "64", ".rzi", "%d0", "ne">;
  def : Pat<(bf16 (s.ToFloat i64:$a)), (SingleToBrain (odd $a))>;
  def : Pat<(bf16 (s.ToFloat i32:$a)), (SingleToBrain (odd (Plain<B64, "cvt.u64." # s.Letter # "32"> $a)))>;
}

// The bits of 1 and of -1.
multiclass FromPredicate<ValueType type, RegisterClass registers, string one, string minusOne> {
  defvar select = "selp.b" # registers.Bits # " $0, ";
  def : Pat<(type (utof i1:$p)), (Text<registers, select # one # ", 0, $1"> $p)>;
  def : Pat<(type (stof i1:$p)), (Text<registers, select # minusOne # ", 0, $1"> $p)>;
}
defm : FromPredicate<f16, B16, "0x3c00", "0xbc00">;
defm : FromPredicate<bf16, B16, "0x3f80", "0xbf80">;
defm : FromPredicate<f32, B32, "0x3f800000", "0xbf800000">;
defm : FromPredicate<f64, B64, "0x3ff0000000000000", "0xbff0000000000000">;

multiclass ToPredicate<ValueType type, dag operand, string name> {
  defvar whole = Plain<B32, "cvt${RoundToWhole}.s32." # name>;
  def : Pat<(i1 (ftou type:$a)), (Plain<Pred, "setp.gt.s32"> (whole operand), 0)>;
  def : Pat<(i1 (ftos type:$a)), (Plain<Pred, "setp.lt.s32"> (whole operand), 0)>;
}
defm : ToPredicate<f16, (HalfToSingle $a), "f32">;
defm : ToPredicate<bf16, (BrainToSingle $a), "f32">;
defm : ToPredicate<f32, (Same $a), "f32">;
defm : ToPredicate<f64, (Same $a), "f64">;

//===--- Between address spaces -----------------------------------------------------------------------------------===//

multiclass AddressSpace<ValueType type, string space> {
  defvar fromSpace = Plain<B64, "cvta." # space # ".u64">;
  defvar toSpace = Plain<B64, "cvta.to." # space # ".u64">;
  if !eq(type.Size, 32) then {
    def : Pat<(ptr (space_cast type:$p)), (fromSpace (Plain<B64, "cvt.u64.u32"> $p))>;
    def : Pat<(type (space_cast ptr:$p)), (LowOf64 (toSpace $p))>;
  } else {
    def : Pat<(ptr (space_cast type:$p)), (fromSpace $p)>;
    def : Pat<(type (space_cast ptr:$p)), (toSpace $p)>;
  }
  def : Pat<(is_space $p, type), (Plain<Pred, "isspacep." # space> $p)>;
}
defm : AddressSpace<global_ptr, "global">;
defm : AddressSpace<constant_ptr, "const">;
defm : AddressSpace<shared_ptr, "shared">;
defm : AddressSpace<local_ptr, "local">;
defm : AddressSpace<param_ptr, "param">;

// sm_1x has no generic addresses, so a `ptr` there can only hold a global one.
def : Pat<(ptr (space_cast global_ptr:$p)), (Same $p)>;
def : Pat<(global_ptr (space_cast ptr:$p)), (Same $p)>;

//===--- 8-bit floats ---------------------------------------------------------------------------------------------===//

foreach format = ["e4m3", "e5m2"] in {
  def : Pat<(!cast<Op>("to_" # format) $low, $high),
            (Plain<B16, "cvt.rn.satfinite." # format # "x2.f32"> $high, $low)>;
  def : Pat<(!cast<Op>("from_" # format) $a), (OnHalves<B32, "cvt.rn.f16x2." # format # "x2"> $a)>;
}
