// Lane masks: compares, their logic, and what they choose.

class Relation<string name, ModeValue mode, bit signed> {
  string Name = name;
  ModeValue Mode = mode;
  string Letter = !if(signed, "i", "u");
  Pseudo Extend = !if(signed, AsSigned, AsUnsigned);
  bit IsEquality = !or(!eq(name, "eq"), !eq(name, "ne"));
  string Scalar = "s_cmp_" # !if(!eq(name, "ne"), "lg", name) # "_" # Letter;
  string Vector = "v_cmp_" # name # "_" # Letter;
}
defvar IntRelations = [Relation<"eq", EQ, false>, Relation<"ne", NE, false>]
    # !listflatten(!foreach(name, ["lt", "le", "gt", "ge"], [
        Relation<name, !cast<ModeValue>("S" # !toupper(name)), true>,
        Relation<name, !cast<ModeValue>("U" # !toupper(name)), false>]));

// A scalar compare is repeated for each user, since SCC does not last.
class Repeated<dag form> : PatFrag<(ops $a, $b), [form]> { let IsFree = true; }

def BranchOnScc : Pseudo;
def BranchOnMask : Pseudo;
def : Pat<(branch $c), (BranchOnMask $c)>;

multiclass ScalarTest<dag compare, dag test> {
  defvar repeated = Repeated<compare>;
  def : ScalarPat<compare, (s_cselect_b32 -1, 0, test)>, Requires<[Gfx10]>;
  def : ScalarPat<compare, (s_cselect_b64 -1, 0, test)>;
  def : ScalarPat<(branch (repeated $a, $b)), (BranchOnScc test)>;
  def : ScalarPat<(select (repeated $a, $b), OneRegister:$x, $y), (s_cselect_b32 $x, $y, test)>;
}

foreach relation = IntRelations in {
  defvar has = With<[relation.Mode]>;
  defvar extend = relation.Extend;
  defvar narrow = (has (icmp Narrow:$a, $b));
  defvar wide = (has (icmp Wide:$a, $b));
  def : Pat<narrow, (!cast<Encoded>(relation.Vector # 32) (extend $a), (extend $b))>;
  def : Pat<wide, (!cast<Encoded>(relation.Vector # 64) $a, $b)>;
  defm : ScalarTest<narrow, (!cast<Encoded>(relation.Scalar # 32) (extend $a), (extend $b))>;
  if relation.IsEquality then
    defm : ScalarTest<wide, (!cast<Encoded>(relation.Scalar # 64) $a, $b)>;
}

defvar FloatModes = [FOLT, FOEQ, FOLE, FOGT, FONE, FOGE, ORDERED, UNORDERED, FULT, FUEQ, FULE, FUGT, FUNE, FUGE];
foreach mode = FloatModes in foreach type = [f16, f32, f64] in
  def : Pat<(With<[mode]> (fcmp type:$a, $b)),
            (!cast<Encoded>(!strconcat("v_cmp_", FloatConditions[mode.Value]) # "_f" # type.Size) $a, $b)>;

// RDNA's masks are 32 bits, and its patterns win by needing more.
multiclass MaskLogic<int lanes, list<SubtargetFeature> needs> {
  defvar and_ = !cast<Encoded>("s_and_b" # lanes);
  defvar or_ = !cast<Encoded>("s_or_b" # lanes);
  defvar xor_ = !cast<Encoded>("s_xor_b" # lanes);
  defvar and_not = !cast<Encoded>("s_and_not1_b" # lanes);
  let Needs = needs, Priority = 20 in {
    def : Pat<(and i1:$a, $b), (and_ $a, $b)>;
    def : Pat<(or i1:$a, $b), (or_ $a, $b)>;
    foreach op = [xor, add, sub] in def : Pat<(op i1:$a, $b), (xor_ $a, $b)>;
    def : Pat<(and i1:$a, (xor $b, -1)), (and_not $a, $b)>;
    def : Pat<(or i1:$a, (xor $b, -1)), (!cast<Encoded>("s_or_not1_b" # lanes) $a, $b)>;
    def : Pat<(With<[NE]> (icmp i1:$a, $b)), (xor_ $a, $b)>;
    def : Pat<(With<[EQ]> (icmp i1:$a, $b)), (!cast<Encoded>("s_xnor_b" # lanes) $a, $b)>;
    def : Pat<(select $c, i1:$x, $y), (or_ (and_ $x, $c), (and_not $y, $c))>;
    def : Pat<(InScalar (i1 (trunc $a))), (!cast<Encoded>("s_cselect_b" # lanes) -1, 0, (s_bitcmp1_b32 $a, 0))>;
  }
}
defm : MaskLogic<32, [Gfx10]>;
defm : MaskLogic<64, []>;

def : Pat<(i1 (trunc $a)), (v_cmp_ne_u32 0, (v_and_b32 1, $a))>;
let Priority = 1 in {
  def : Pat<(Narrow (zext i1:$c)), (v_cndmask_b32 0, 1, $c)>;
  def : Pat<(Narrow (sext i1:$c)), (v_cndmask_b32 0, -1, $c)>;
}
def : Pat<(i64 (zext i1:$c)), (Pair (v_cndmask_b32 0, 1, $c), 0)>;
def : Pat<(i64 (sext i1:$c)), (Pair (v_cndmask_b32 0, -1, $c), (v_cndmask_b32 0, -1, $c))>;
def : ScalarPat<(Narrow (zext i1:$c)), (s_and_b32 $c, 1)>;
def : ScalarPat<(Narrow (sext i1:$c)), (LowWord $c)>;

def : Pat<(select $c, OneRegister:$x, $y), (v_cndmask_b32 $y, $x, $c)>;
def : Pat<(select (xor $c, -1), OneRegister:$x, $y), (v_cndmask_b32 $x, $y, $c)>;
def : Pat<(select $c, TwoRegisters:$x, $y),
          (Pair (v_cndmask_b32 (LowWord $y), (LowWord $x), $c), (v_cndmask_b32 (HighWord $y), (HighWord $x), $c))>;
def : ScalarPat<(select $c, OneRegister:$x, $y), (s_cselect_b32 $x, $y, (s_cmp_lg_u32 $c, 0))>;
def : ScalarPat<(select $c, TwoRegisters:$x, $y), (s_cselect_b64 $x, $y, (s_cmp_lg_u32 $c, 0))>;
