// Floating-point arithmetic.

defvar Operands = [(Same $a), (Same $b), (Same $c)];

class Each<Instruction instruction, list<dag> arguments> {
  list<dag> Dags = !foreach(argument, arguments, Apply<instruction, [argument]>.Dag);
}

class Shape<Op op> {
  list<dag> Arguments = Operands[0...!sub(!size(op.Operands), 1)];
  dag Source = !dag(op, ?, ["a", "b", "c"][0...!sub(!size(op.Operands), 1)]);
}

class HalfFormat<ViaSingle via, ValueType pair> {
  ViaSingle Via = via;
  ValueType Scalar = via.Type;
  ValueType Pair = pair;
  string Name = !cast<string>(via.Type);
}
def Half : HalfFormat<HalfViaSingle, f16x2>;
def Brain : HalfFormat<BrainViaSingle, bf16x2>;

//===--- f32, and the types that are computed by way of it --------------------------------------------------------===//

class Through<Instruction to, Instruction operation, Instruction from, list<dag> arguments> {
  dag Dag = Apply<from, [Apply<operation, Each<to, arguments>.Dags>.Dag]>.Dag;
}

// A 16-bit operation on scalars and on each half of a pair. `finish` may be several instructions, innermost first.
multiclass Widened<HalfFormat format, Op op, list<ModeValue> modes, list<Instruction> widen, Instruction operation,
                   list<Instruction> finish, int priority> {
  defvar source = (With<modes> Shape<op>.Source);
  defvar arguments = Shape<op>.Arguments;
  defvar results = !foreach(part, [arguments, Each<LowOf32, arguments>.Dags, Each<HighOf32, arguments>.Dags],
    !foldl(Apply<operation, !foldl(part, widen, dags, step, Each<step, dags>.Dags)>.Dag, finish, inner, step,
           Apply<step, [inner]>.Dag));
  let Priority = priority in {
    def : Pat<(format.Scalar source), results[0]>;
    def : Pat<(format.Pair source), (Join<B32> results[1], results[2])>;
  }
}

multiclass Single<Op op, string opcode, list<ModeValue> modes = []> {
  defvar source = (With<modes> Shape<op>.Source);
  defvar instruction = Plain<B32, opcode # "${Flush}.f32">;
  def : Pat<(f32 source), Apply<instruction, Shape<op>.Arguments>.Dag>;
  def : Emulated<Demoted, (f64 source), Through<Demote, instruction, Promote, Shape<op>.Arguments>.Dag>;
}

// f32 has over twice the precision of the 16-bit formats, so rounding twice does no harm.
multiclass EveryFormat<Op op, string opcode> : Single<op, opcode> {
  foreach format = [Half, Brain] in
    defm : Widened<format, op, [], [format.Via.ToSingle], Plain<B32, opcode # ".f32">, [format.Via.FromSingle], -2>;
}

multiclass AlsoDouble<Op op, string opcode> : EveryFormat<op, opcode> {
  def : Pat<(f64 Shape<op>.Source), Apply<Plain<B64, opcode # ".f64">, Shape<op>.Arguments>.Dag>;
}

defm : AlsoDouble<fadd, "add${RoundOrFuse}">;
defm : AlsoDouble<fsub, "sub${RoundOrFuse}">;
defm : AlsoDouble<fmul, "mul${RoundOrFuse}">;
defm : AlsoDouble<fdiv, "div${RoundResult}">;
defm : AlsoDouble<rcp, "rcp${RoundResult}">;
defm : AlsoDouble<sqrt, "sqrt${RoundResult}">;
defm : AlsoDouble<fmin, "min">;
defm : AlsoDouble<fmax, "max">;
// The extremes that keep a NaN give PTX's canonical one.
multiclass KeepingNan<Op op, string opcode> {
  def : Pat<(f32 (select (With<[UNORDERED]> (fcmp $a, $b)), 0x7fffffff, (op:$mode $a, $b))),
            (Plain<B32, opcode # "${Flush}.NaN.f32"> $a, $b)>;
}
defm : KeepingNan<fmin, "min">;
defm : KeepingNan<fmax, "max">;
defm : AlsoDouble<rsqrt, "rsqrt.approx">;
defm : EveryFormat<exp2, "ex2.approx">;
defm : EveryFormat<log2, "lg2.approx">;
defm : EveryFormat<sin, "sin.approx">;
defm : EveryFormat<cos, "cos.approx">;

defm : Single<fdiv, "div.approx", [APPROX]>;
defm : Single<fdiv, "div.full", [FULL_RANGE]>;
defm : Single<rcp, "rcp.approx", [APPROX]>;
defm : Single<sqrt, "sqrt.approx", [APPROX]>;
def : Pat<(With<[FTZ]> (f64 (rsqrt $a))), (Plain<B64, "rsqrt.approx.ftz.f64"> $a)>;
def : Pat<(With<[APPROX, FTZ]> (f64 (rcp $a))), (Plain<B64, "rcp.approx.ftz.f64"> $a)>;

// sm_1x has no fused or correctly rounded forms of these in f32.
defm : Single<fdiv, "div.full">;
defm : Single<rcp, "rcp.approx">;
defm : Single<sqrt, "sqrt.approx">;
defm : Single<fma, "mad">;

defm : Single<fma, "fma${RoundResult}">;
def FusedDouble : Plain<B64, "fma${RoundResult}.f64">;
def : Pat<(f64 (fma $a, $b, $c)), (FusedDouble $a, $b, $c)>;

// An f32 cannot hold enough of a sum of 16-bit products to round it twice.
defm : Widened<Half, fma, [], [HalfToSingle, SingleToDouble], FusedDouble, [DoubleToHalf], -2>;
// With the range of a bf16, nor can an f64, unless it is the odd one of the two around the sum.
// An exact sum is made again, since the sign of a zero depends on the rounding.
def FusedOddDouble : Scoped<B64, [{
  .reg .b64 %below, %above;
  fma.rm.f64 %below, $1, $2, $3;
  fma.rp.f64 %above, $1, $2, $3;
  setp.eq.f64 %p0, %below, %above;
  @%p0 fma${RoundResult}.f64 %above, $1, $2, $3;
  and.b64 %d0, %below, 1;
  setp.ne.b64 %p0, %d0, 0;
  selp.b64 $0, %below, %above, %p0;
}]>;
defm : Widened<Brain, fma, [], [BrainToSingle, SingleToDouble], FusedOddDouble, [DoubleToOddSingle, SingleToBrain], -2>;

multiclass Unary32<Op op, Instruction instruction> {
  def : Pat<(f32 (op $a)), (instruction $a)>;
  def : Emulated<Demoted, (f64 (op $a)), (Promote (instruction (Demote $a)))>;
  foreach format = [Half, Brain] in
    defm : Widened<format, op, [], [format.Via.ToSingle], instruction, [format.Via.FromSingle], -2>;
}
defm : Unary32<tanh, Plain<B32, "tanh.approx.f32">>;
defm : Unary32<fround, Plain<B32, "cvt${RoundToWhole}${Flush}.f32.f32">>;
defm : Unary32<saturate, Plain<B32, "cvt${Flush}.sat.f32.f32">>;
def : Pat<(f64 (fround $a)), (Plain<B64, "cvt${RoundToWhole}.f64.f64"> $a)>;
def : Pat<(f64 (saturate $a)), (Plain<B64, "cvt.sat.f64.f64"> $a)>;

//===--- Native 16-bit instructions, which only round to nearest --------------------------------------------------===//

def NearestOrFuse : Spelling<[Case<[CONTRACT], "">, Case<[], ".rn">]>;

multiclass Native<Op op, string opcode, list<ModeValue> modes = [NEAREST], list<SubtargetFeature> needs = []> {
  defvar source = (With<modes> Shape<op>.Source);
  let Needs = needs in
  foreach format = [Half, Brain] in {
    def : Pat<(format.Scalar source), Apply<OnHalves<B16, opcode # "." # format.Name>, Shape<op>.Arguments>.Dag>;
    def : Pat<(format.Pair source), Apply<OnHalves<B32, opcode # "." # format.Name # "x2">, Shape<op>.Arguments>.Dag>;
  }
}
defm : Native<fadd, "add${NearestOrFuse}">;
defm : Native<fsub, "sub${NearestOrFuse}">;
defm : Native<fmul, "mul${NearestOrFuse}">;
defm : Native<fma, "fma.rn">;
defm : Native<fmin, "min", []>;
defm : Native<fmax, "max", []>;
// On earlier processors these would raise the version of the language.
defm : Native<fneg, "neg", [], [SM70]>;
defm : Native<fabs, "abs", [], [SM80]>;

// Of bf16 arithmetic, sm_80 has only the fused multiply-add. The constants are 1, -1 and -0.
multiclass BrainByFma<ValueType type, RegisterClass registers, int repeat> {
  defvar fused = OnHalves<registers, "fma.rn." # !cast<string>(type)>;
  defvar move = Plain<registers, "mov.b" # registers.Bits>;
  defvar nearest = With<[NEAREST]>;
  def : Pat<(nearest (type (fadd $a, $b))), (fused $a, (move !mul(0x3f80, repeat)), $b)>;
  def : Pat<(nearest (type (fsub $a, $b))), (fused $b, (move !mul(0xbf80, repeat)), $a)>;
  def : Pat<(nearest (type (fmul $a, $b))), (fused $a, $b, (move !mul(0x8000, repeat)))>;
}
defm : BrainByFma<bf16, B16, 1>;
defm : BrainByFma<bf16x2, B32, 0x10001>;

//===--- Signs ----------------------------------------------------------------------------------------------------===//

multiclass NativeSign<ValueType type, RegisterClass registers> {
  defvar name = !cast<string>(type);
  def : Pat<(type (fneg $a)), (Plain<registers, "neg." # name> $a)>;
  def : Pat<(type (fabs $a)), (Plain<registers, "abs." # name> $a)>;
  def : Pat<(type (copysign $size, $sign)), (Plain<registers, "copysign." # name> $sign, $size)>;
}
defm : NativeSign<f32, B32>;
defm : NativeSign<f64, B64>;

multiclass SignBits<list<ValueType> types, RegisterClass registers, string signs, string sizes> {
  defvar width = registers.Bits;
  defvar sign = Text<registers, "and.b" # width # " $0, $1, " # signs>;
  defvar size = Text<registers, "and.b" # width # " $0, $1, " # sizes>;
  let Priority = -2 in {
    def : Pat<(TypeSet<types> (copysign $a, $b)), (Plain<registers, "or.b" # width> (size $a), (sign $b))>;
    if !ne(types[0], f32) then {
      def : Pat<(TypeSet<types> (fneg $a)), (Text<registers, "xor.b" # width # " $0, $1, " # signs> $a)>;
      def : Pat<(TypeSet<types> (fabs $a)), (size $a)>;
    }
  }
}
defm : SignBits<[f16, bf16], B16, "0x8000", "0x7fff">;
defm : SignBits<[f16x2, bf16x2], B32, "0x80008000", "0x7fff7fff">;
defm : SignBits<[f32], B32, "0x80000000", "0x7fffffff">;
defm : SignBits<[f64], B64, "0x8000000000000000", "0x7fffffffffffffff">;

//===--- Comparison -----------------------------------------------------------------------------------------------===//

def FloatTest : Spelling<
  !foreach(c, [FOLT, FOGT, FOLE, FOGE, FOEQ, FONE], Case<[c], !substr(c.Spelling, 1)>)
  # !foreach(c, [FULT, FUGT, FULE, FUGE, FUEQ, FUNE], Case<[c], !substr(c.Spelling, 1) # "u">)
  # [Case<[ORDERED], "num">, Case<[UNORDERED], "nan">]>;

defm : Compare<(fcmp f32:$a, $b), "${FloatTest}", "${Flush}.f32", 4>;
def : Pat<(fcmp f64:$a, $b), (Plain<Pred, "setp.${FloatTest}.f64"> $a, $b)>;
foreach format = [Half, Brain] in
  def : Pat<(fcmp format.Scalar:$a, $b), (OnHalves<Pred, "setp.${FloatTest}." # format.Name> $a, $b)>;
foreach via = [HalfViaSingle, BrainViaSingle, Demoted] in
  def : Emulated<via, (fcmp via.Type:$a, $b),
                 (Plain<Pred, "setp.${FloatTest}.f32"> (via.ToSingle $a), (via.ToSingle $b))>;
