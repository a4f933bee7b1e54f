// Faulty descriptions, with a blank line between them. Each marks the line of its first error.

def A;
def A; // error: def 'A' already exists

class C { int x; }
class C; // error: class 'C' already exists

multiclass M { def a; }
def X : M; // error: a multiclass needs 'defm'

defm X : M; // error: there is no multiclass 'M'

class C<int a, int b>;
def X : C<1>; // error: 'C:b' needs a value

class C<int a>;
def X : C<1,
  2>; // error: too many template arguments

class C<int a, int b = 0>;
def X : C<1, a = 2>; // error: given twice

class C<int a, int b>;
def X : C<b = 1,
  2>; // error: positional argument cannot follow

class C<int a>;
def X : C<"s">; // error: 'C:a' has type 'int' and cannot hold "s"

class A;
class B : A;
def X : B,
  A; // error: already a superclass

def X {
  let missing = 1; // error: no field 'missing'
}

def X {
  int a;
  let a = a; // error: cannot be set to itself
}

def X {
  bits<4> b;
  let b{1, 1} = 0; // error: bit 1 is set more than once
}

def X {
  bits<4> b;
  bit c = b{4}; // error: does not have these bits
}

def X { // error: field 'b' of 'X' cannot be resolved
  bits<2> b = 4;
}

def X { // error: field 'a' of 'X' cannot be resolved
  int a;
  int b = a;
  let a = b;
}

def X { int a = b; } // error: 'b' is not defined

def X { int NAME; } // error: reserved

def X { list<int> l = [1, "a"]; } // error: do not go with

defvar l = []; // error: type of this list is unknown

def X { int a = !add(1,
  "s"); } // error: expected int

def X { int a = !sub(1, 2, 3); } // error: takes two operands

def X { int a = !frobnicate(1); } // error: unknown operator

class C<int n> { int q = !div(1, n); }
def X : C<0>; // error: division by zero

def X { int a = !shl(1, 64); } // error: shift count

class C<int n> { int v = !cond(!eq(n, 1) : 1); }
def X : C<2>; // error: no condition is true

class C;
def X { C c = !cast<C>("Y"); } // error: there is no record 'Y'

def op;
def X { int a = !getdagarg<int>((op 1), "n"); } // error: has no argument "n"

def a; def b;
def X { dag d = !con((a), (b)); } // error: equal operators

def X { bit b = !match("a", "(a"); } // error: invalid regex

def X { string s = !substr("abc", 4); } // error: the range is 0...3

class C<int n> {
  assert !lt(n, 4), "n is " # n; // error: assertion failed: n is 5
}
def X : C<5>;

class C;
defset list<C> S = {
  def X; // error: does not belong
}

defvar v = 1;
defvar v = 2; // error: already exists

foreach i = 0...1 in {
  class C; // error: not allowed
}

def X {}; // error: takes no ';'

def X { string s = "open; } // error: does not end

def X { int a = 18446744073709551616; } // error: does not fit

/* /* nested */ // error: comment does not end

#endif // error: no #ifdef

#ifdef A
#else
#else // error: a second #else
#endif

include "absent.td" // error: cannot find
