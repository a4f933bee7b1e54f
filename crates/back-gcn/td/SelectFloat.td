// Floating point. Whether f32 denormals are flushed is a mode of the whole kernel, so `ftz` picks no instruction.

def ToNearest : With<[NEAREST]>;
class OfType<string stem, ValueType type> { Encoded Instruction = !cast<Encoded>(stem # "_f" # type.Size); }

class Rounder<ModeValue mode, string stem> {
  ModeValue Mode = mode;
  string Stem = stem;
}
defvar Rounders = [Rounder<NEAREST, "v_rndne">, Rounder<TOWARD_ZERO, "v_trunc">, Rounder<DOWN, "v_floor">,
                   Rounder<UP, "v_ceil">];

// Clamps the result of the step that it is given to 0..1.
def Clamped : Pseudo;

foreach type = [f16, f32, f64] in {
  defvar sum = OfType<"v_add", type>.Instruction;
  defvar maximum = OfType<"v_max", type>.Instruction;
  def : Pat<(ToNearest (fadd type:$a, $b)), (sum $a, $b)>;
  def : Pat<(ToNearest (fmul type:$a, $b)), (OfType<"v_mul", type>.Instruction $a, $b)>;
  def : Pat<(ToNearest (fma type:$a, $b, $c)), (OfType<"v_fma", type>.Instruction $a, $b, $c)>;
  // With the IEEE mode off, these ignore a signalling NaN as they do a quiet one.
  def : Pat<(fmin type:$a, $b), (OfType<"v_min", type>.Instruction $a, $b)>;
  def : Pat<(fmax type:$a, $b), (maximum $a, $b)>;
  def : Pat<(saturate type:$a), (Clamped (maximum $a, 0))>;
  def : Pat<(fneg type:$a), (Negated $a)>;
  def : Pat<(fabs type:$a), (Magnitude $a)>;
  foreach rounder = Rounders in
    def : Pat<(With<[rounder.Mode]> (fround type:$a)), (OfType<rounder.Stem, type>.Instruction $a)>;
}

// The first sets the wave's rounding mode, and the second takes it back to nearest after the step that it is given.
def Rounding : Pseudo;
def Rounded : Pseudo;
defvar Directions = [UP, DOWN, TOWARD_ZERO];
foreach type = [f32, f64] in foreach index = !range(Directions) in {
  defvar directed = With<[Directions[index]]>;
  defvar rounding = (Rounding !add(index, 1));
  defvar sum = OfType<"v_add", type>.Instruction;
  def : Pat<(directed (fadd type:$a, $b)), (Rounded (sum $a, $b, rounding))>;
  def : Pat<(directed (fsub type:$a, $b)), (Rounded (sum $a, (Negated $b), rounding))>;
  def : Pat<(directed (fmul type:$a, $b)), (Rounded (OfType<"v_mul", type>.Instruction $a, $b, rounding))>;
  def : Pat<(directed (fma type:$a, $b, $c)), (Rounded (OfType<"v_fma", type>.Instruction $a, $b, $c, rounding))>;
}

def : Pat<(ToNearest (fsub f16:$a, $b)), (v_sub_f16 $a, $b)>;
def : Pat<(ToNearest (fsub f32:$a, $b)), (v_sub_f32 $a, $b)>;
def : Pat<(ToNearest (fsub f64:$a, $b)), (v_add_f64 $a, (Negated $b))>;

def : Pat<(ToNearest (fadd f16x2:$a, $b)), (v_pk_add_f16 $a, $b)>;
def : Pat<(ToNearest (fsub f16x2:$a, $b)), (v_pk_fma_f16 $b, 0xbc00bc00, $a)>;
def : Pat<(ToNearest (fmul f16x2:$a, $b)), (v_pk_mul_f16 $a, $b)>;
def : Pat<(ToNearest (fma f16x2:$a, $b, $c)), (v_pk_fma_f16 $a, $b, $c)>;
def : Pat<(fmin f16x2:$a, $b), (v_pk_min_f16 $a, $b)>;
def : Pat<(fmax f16x2:$a, $b), (v_pk_max_f16 $a, $b)>;

multiclass Signs<list<ValueType> types, int signs> {
  def : Pat<(fneg TypeSet<types>:$a), (v_xor_b32 signs, $a)>;
  def : Pat<(fabs TypeSet<types>:$a), (v_and_b32 !xor(signs, 0xffffffff), $a)>;
}
defm : Signs<[bf16], 0x8000>;
defm : Signs<[f16x2, bf16x2], 0x80008000>;
def : Pat<(copysign TypeSet<[f16, bf16, f16x2, bf16x2]>:$a, $b), (v_bfi_b32 0x7fff7fff, $a, $b)>;
def : Pat<(copysign f32:$a, $b), (v_bfi_b32 0x7fffffff, $a, $b)>;
def : Pat<(copysign f64:$a, $b), (Pair $a, (v_bfi_b32 0x7fffffff, (HighWord $a), (HighWord $b)))>;

//===--- Approximations -------------------------------------------------------------------------------------------===//
// These take denormals as zero in any mode. Operations that must not are scaled first.

def Flushing : With<[FTZ]>;
def Quick : With<[FTZ, APPROX]>;
def : Pat<(Quick (rcp f32:$a)), (v_rcp_f32 $a)>;
def : Pat<(Quick (sqrt f32:$a)), (v_sqrt_f32 $a)>;
def : Pat<(Flushing (rsqrt f32:$a)), (v_rsq_f32 $a)>;
def : Pat<(Flushing (exp2 f32:$a)), (v_exp_f32 $a)>;
def : Pat<(Flushing (log2 f32:$a)), (v_log_f32 $a)>;
def : Pat<(With<[APPROX]> (rcp f64:$a)), (v_rcp_f64 $a)>;
def : Pat<(Flushing (rsqrt f64:$a)), (v_rsq_f64 $a)>;

// Angles are in turns, which before RDNA must be under 256.
defvar Turns = (v_mul_f32 0x3e22f983, $a);
multiclass Circular<Op op, Encoded instruction> {
  def : Pat<(op f32:$a), (instruction Turns)>, Requires<[Gfx10]>;
  def : Pat<(op f32:$a), (instruction (v_fract_f32 Turns))>;
}
defm : Circular<sin, v_sin_f32>;
defm : Circular<cos, v_cos_f32>;

//===--- IEEE division --------------------------------------------------------------------------------------------===//
// Newton's method between operands that `div_scale` has brought into range. `div_fmas` undoes the scale that VCC notes.

class Refined<Encoded fma, dag divisor, dag reciprocal, int one> {
  dag Reciprocal = (fma (fma (Negated divisor), reciprocal, one), reciprocal, reciprocal);
}
// Newton's method leaves the reciprocal of a significand of all ones a place short, and the quotient then meets a
// false tie. The first estimate of an f64 is too rough to be trusted to avoid that.
class Nudged<dag divisor, dag reciprocal> {
  dag IsAllOnes = (v_cmp_eq_u32 -1, (v_and_b32 divisor, (v_or_b32 0xfff00000, (HighWord divisor))));
  dag Reciprocal = (Pair (v_or_b32 reciprocal, (v_cndmask_b32 0, 1, IsAllOnes)), (HighWord reciprocal));
}
def Exactly : With<[NEAREST, EXACT]>;

multiclass Division<ValueType type, int one, dag source, dag a> {
  defvar single = !eq(type, f32);
  defvar scale = OfType<"v_div_scale", type>.Instruction;
  defvar muladd = OfType<"v_fma", type>.Instruction;
  defvar divisor = (scale $b, $b, a);
  defvar dividend = (scale a, $b, a);
  defvar once = Refined<muladd, divisor, (OfType<"v_rcp", type>.Instruction divisor), one>.Reciprocal;
  defvar reciprocal = !if(single, once, Nudged<divisor, Refined<muladd, divisor, once, one>.Reciprocal>.Reciprocal);
  defvar first = (OfType<"v_mul", type>.Instruction reciprocal, dividend);
  defvar quotient = !if(single, (muladd (muladd (Negated divisor), first, dividend), reciprocal, first), first);
  defvar residue = (muladd (Negated divisor), quotient, dividend);
  defvar fixup = OfType<"v_div_fixup", type>.Instruction;
  defvar rescale = OfType<"v_div_fmas", type>.Instruction;
  def : Pat<(Exactly source), (fixup (rescale residue, reciprocal, quotient, (CarryOf dividend)), $b, a)>,
        Requires<!if(single, [], [Gfx9])>;
  // On Southern Islands the note is wrong for an f64. It should say that just one of the operands was scaled.
  defvar note = (s_xor_b64 (v_cmp_eq_u32 (HighWord a), (HighWord dividend)),
                           (v_cmp_eq_u32 (HighWord $b), (HighWord divisor)));
  if !not(single) then
    def : Pat<(Exactly source), (fixup (rescale residue, reciprocal, quotient, (InVcc note)), $b, a)>;
}
foreach type = [f32, f64] in {
  defvar one = !if(!eq(type, f32), 0x3f800000, 0x3ff0000000000000);
  defm : Division<type, one, (fdiv type:$a, $b), (Reuse $a)>;
  defm : Division<type, one, (rcp type:$b), (Reuse one)>;
}

//===--- Conversions ----------------------------------------------------------------------------------------------===//

def : Pat<(f32 (fconvert f16:$a)), (v_cvt_f32_f16 $a)>;
def : Pat<(f32 (fconvert bf16:$a)), (v_lshlrev_b32 16, $a)>;
def : Pat<(f64 (fconvert f32:$a)), (v_cvt_f64_f32 $a)>;
def : Pat<(f64 (fconvert f16:$a)), (v_cvt_f64_f32 (v_cvt_f32_f16 $a))>;
def : Pat<(f64 (fconvert bf16:$a)), (v_cvt_f64_f32 (v_lshlrev_b32 16, $a))>;
def : Pat<(ToNearest (f16 (fconvert f32:$a))), (v_cvt_f16_f32 $a)>;
def : Pat<(ToNearest (f32 (fconvert f64:$a))), (v_cvt_f32_f64 $a)>;

multiclass IntConversions<Op toFloat, Op toInt, Pseudo extend, string int_> {
  defvar single = !cast<Encoded>("v_cvt_f32_" # int_);
  def : Pat<(ToNearest (f32 (toFloat Narrow:$a))), (single (extend $a))>;
  // What f32 rounds is out of f16's range.
  def : Pat<(ToNearest (f16 (toFloat Narrow:$a))), (v_cvt_f16_f32 (single (extend $a)))>;
  def : Pat<(f64 (toFloat Narrow:$a)), (!cast<Encoded>("v_cvt_f64_" # int_) (extend $a))>;
  foreach type = [f32, f64] in foreach rounder = Rounders in {
    defvar convert = OfType<"v_cvt_" # int_, type>.Instruction;
    def : Pat<(With<[rounder.Mode]> (i32 (toInt type:$a))),
              !if(!eq(rounder.Mode, TOWARD_ZERO), (convert $a), (convert (OfType<rounder.Stem, type>.Instruction $a)))>;
  }
}
defm : IntConversions<stof, ftos, AsSigned, "i32">;
defm : IntConversions<utof, ftou, AsUnsigned, "u32">;
