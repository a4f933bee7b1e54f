// Floats. The hardware always flushes denormals, so `ftz` picks no instruction.

// A source, with its negation and magnitude as modifiers.
def Src : PatLeaf<"modified">;
def Negated : Pseudo;
def Magnitude : Pseudo;
// Clamps the result of the step that it is given to 0..1.
def Clamped : Pseudo;
def ToNearest : With<[NEAREST]>;

def : Pat<(fneg Src:$a), (Mov (Negated $a))>;
def : Pat<(fabs Src:$a), (Mov (Magnitude $a))>;

class Clampable<dag source, dag result> { dag Source = source; dag Result = result; }
defvar Product = (ToNearest (fmul Src:$a, Src:$b));
foreach each = [
  Clampable<(ToNearest (fadd Src:$a, Src:$b)), (Add $a, $b)>,
  Clampable<(ToNearest (fsub Src:$a, Src:$b)), (Add $a, (Negated $b))>,
  Clampable<Product, (MulIeee $a, $b)>,
  Clampable<(ToNearest (fma Src:$a, Src:$b, Src:$c)), (Fma $a, $b, $c)>,
  // It rounds its product, so it changes no result.
  Clampable<(ToNearest (fadd Product, Src:$c)), (MuladdIeee $a, $b, $c)>,
  Clampable<(ToNearest (fsub Product, Src:$c)), (MuladdIeee $a, $b, (Negated $c))>,
] in {
  def : Pat<each.Source, each.Result>;
  let Priority = 1 in def : Pat<(saturate each.Source), (Clamped each.Result)>;
}
let Priority = -1 in def : Pat<(saturate Src:$a), (Clamped (Mov $a))>;
def : Pat<(fmin Src:$a, Src:$b), (MinDx10 $a, $b)>;
def : Pat<(fmax Src:$a, Src:$b), (MaxDx10 $a, $b)>;

// A conversion follows the rounding mode of the slot that it is in, so its source is made whole first.
multiclass Rounding<ModeValue mode, Encoded rounder> {
  def : Pat<(With<[mode]> (fround Src:$a)), (rounder $a)>;
  def : Pat<(With<[mode]> (ftos Src:$a)), (FltToInt (rounder $a))>;
  def : Pat<(With<[mode]> (ftou Src:$a)), (FltToUint (rounder $a))>;
}
defm : Rounding<NEAREST, Rndne>;
defm : Rounding<TOWARD_ZERO, Trunc>;
defm : Rounding<DOWN, Floor>;
defm : Rounding<UP, Ceil>;
def : Pat<(ToNearest (stof $a)), (IntToFlt $a)>;
def : Pat<(ToNearest (utof $a)), (UintToFlt $a)>;

//===--- Approximations -------------------------------------------------------------------------------------------===//

def : Pat<(ToNearest (rcp Src:$a)), (RecipIeee $a)>;
def : Pat<(ToNearest (sqrt Src:$a)), (SqrtIeee $a)>;
def : Pat<(rsqrt Src:$a), (RecipsqrtIeee $a)>;
def : Pat<(exp2 Src:$a), (ExpIeee $a)>;
def : Pat<(log2 Src:$a), (LogIeee $a)>;

defvar Half = 0x3f000000;
defvar Pi = 0x40490fdb;
defvar TwoPi = 0x40c90fdb;
defvar OverTwoPi = 0x3e22f983;
// The angle must be within half a turn of zero.
defvar Turn = (Fract (MuladdIeee $a, OverTwoPi, Half));
multiclass Circular<Op operation, Encoded instruction> {
  def : Pat<(operation Src:$a), (instruction (Add Turn, (Negated Half)))>, Requires<[Revolutions]>;
  def : Pat<(operation Src:$a), (instruction (MuladdIeee Turn, TwoPi, (Negated Pi)))>;
}
defm : Circular<sin, Sin>;
defm : Circular<cos, Cos>;

//===--- Comparisons ----------------------------------------------------------------------------------------------===//

// A condition that one instruction tests, and its opposite.
multiclass Condition<ModeValue holds, ModeValue fails, dag test> {
  def : Pat<(With<[holds]> (fcmp Src:$a, Src:$b)), test>;
  def : Pat<(With<[fails]> (fcmp Src:$a, Src:$b)), (NotInt test)>;
}
def : Pat<(With<[FOEQ]> (fcmp Src:$a, Src:$b)), (SeteDx10 $a, $b)>;
def : Pat<(With<[FUNE]> (fcmp Src:$a, Src:$b)), (SetneDx10 $a, $b)>;
defm : Condition<FOGT, FULE, (SetgtDx10 $a, $b)>;
defm : Condition<FOGE, FULT, (SetgeDx10 $a, $b)>;
defm : Condition<FOLT, FUGE, (SetgtDx10 $b, $a)>;
defm : Condition<FOLE, FUGT, (SetgeDx10 $b, $a)>;
defm : Condition<FONE, FUEQ, (OrInt (SetgtDx10 $a, $b), (SetgtDx10 $b, $a))>;
defm : Condition<UNORDERED, ORDERED, (OrInt (SetneDx10 $a, $a), (SetneDx10 $b, $b))>;

defvar One = 0x3f800000;
multiclass FloatChoice<ModeValue holds, ModeValue mirrored, Encoded setter, Encoded chooser> {
  def : Pat<(select (With<[holds]> (fcmp Src:$x, 0)), f32:$a, $b), (chooser $x, $a, $b)>;
  let Priority = 1 in def : Pat<(select (With<[holds]> (fcmp Src:$a, Src:$b)), (f32 One), 0), (setter $a, $b)>;
  if !ne(holds, mirrored) then {
    def : Pat<(select (With<[mirrored]> (fcmp Src:$x, 0)), f32:$a, $b), (chooser (Negated $x), $a, $b)>;
    let Priority = 1 in def : Pat<(select (With<[mirrored]> (fcmp Src:$a, Src:$b)), (f32 One), 0), (setter $b, $a)>;
  }
}
defm : FloatChoice<FOEQ, FOEQ, Sete, Cnde>;
defm : FloatChoice<FOGT, FOLT, Setgt, Cndgt>;
defm : FloatChoice<FOGE, FOLE, Setge, Cndge>;
