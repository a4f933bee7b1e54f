// Multiclasses, loops, conditionals, the preprocessor, and the numbering of anonymous records.
class Inst<string name> { string Name = name; int Cost = 1; }
class Slow { int Cost = 9; }
class Square<int n> { int Value = !mul(n, n); }

multiclass Forms<string base, list<int> widths> {
  foreach width = widths in {
    defvar name = base # width;
    if !gt(width, 32) then
      def _wide # width : Inst<name> { let Cost = Square<!div(width, 32)>.Value; }
    else
      def pre_ # NAME # width : Inst<name>;
  }
}
multiclass Signed<string base> : Forms<base # ".s", [16]> {
  let Cost = 2 in defm _U : Forms<base # ".u", [32, 64]>;
  def : Inst<NAME>;
}
defm ADD : Signed<"add">;
defm DIV : Signed<"div">, Slow;
defm : Forms<"nop", [8]>;

// Each copy of an anonymous def takes a new number, and still refers to itself.
class Loop { Loop Self = !cast<Loop>(NAME); }
foreach i = {0-1, 5} in def : Loop;

#define FAST
#ifdef FAST
def Kept;
  #ifndef FAST
  not TableGen at all
  #endif
#else
/*
#endif
*/
def Dropped;
#endif // FAST
