// Arithmetic, comparison and conversion, folded at once and after substitution.
class Maths<int a, int b> {
  list<int> Results = [!add(a, b, 1), !sub(a, b), !mul(a, b), !div(a, b), !and(a, b), !or(a, b), !xor(a, b),
                       !shl(a, b), !sra(a, b), !srl(a, b), !not(a), !logtwo(b)];
  list<bit> Order = [!eq(a, b), !ne(a, b), !lt(a, b), !le(a, b), !gt(a, b), !ge(a, b)];
  string Sign = !cond(!lt(a, 0) : "negative", !eq(a, 0) : "zero", true : "positive");
  // The operand that would fail is never evaluated.
  int Guarded = !if(a, !div(b, a), !and(a, !div(b, a)));
}
def Negative : Maths<-13, 2>;
def Zero : Maths<0, 8>;

def Literals {
  list<int> Bases = [0x7f, 0b101, +3, 0xffffffffffffffff, -9223372036854775808, true];
  bits<4> Signed = -2;
  bits<3> Reversed = Signed{0...2};
  bits<2> OfInt = 13{3-2};
  int Joined = { Signed, 0b1 };
}
