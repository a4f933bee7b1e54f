// When objects are made, copied, moved and destroyed. Each event adds a letter to a log.
// run: lifetimes<<<1, 1>>>(i32 1)
__device__ char events[64];
__device__ int count;

__device__ void note(char event) { events[count++] = event; }
__device__ bool logged(const char *expected) {
  note(0);
  count = 0;
  for (int i = 0; events[i] == expected[i]; i++)
    if (!expected[i]) return true;
  printf("%s is not %s\n", events, expected);
  return false;
}

// Made as a lower-case letter, and destroyed as its capital.
struct Loud {
  char name;
  __device__ Loud(char name = 'z') : name(name) { note(name); }
  __device__ Loud(const Loud &other) : name(other.name) { note('+'); }
  __device__ Loud(Loud &&other) : name(other.name) { note('>'); }
  __device__ Loud &operator=(const Loud &other) { name = other.name; note('='); return *this; }
  __device__ ~Loud() { note(name - 32); }
  __device__ explicit operator bool() const { return name != 'n'; }
};
struct Base { Loud part{'b'}; };
struct Whole : Base {
  Loud first, second[2];
  __device__ Whole() : second{'s', 't'}, first('f') { note('!'); }
  __device__ ~Whole() { note('~'); }
};
struct Pair { Loud left, right; };
struct Refers { const Loud &kept; };

__device__ Loud make(char name) { return Loud(name); }
__device__ Loud named(char name) { Loud result(name), other('o'); return result; }
__device__ Loud either(bool first) { Loud a('a'), b('b'); if (first) return a; return b; }
__device__ void take(Loud) { note('.'); }
__device__ int leave(int how) {
  Loud outer('a');
  for (Loud head('h');; note('s')) {
    Loud inner('i');
    if (how == 0) break;
    if (how == 1) return how;
    if (how == 2) goto out;
    how = 0;
    continue;
  }
  note('.');
out:
  return 0;
}

extern "C" __global__ void lifetimes(int one) {
  { Loud a('a'), b = make('b'); { Loud c = a; } note('.'); }
  assert(logged("ab+A.BA"));
  { Whole whole; }
  assert(logged("bfst!~TSFB"));
  { Pair pair{'l', 'r'}, copy = pair; copy = pair; }
  assert(logged("lr++==RLRL"));
  { Loud a = named('a'); note('.'); }
  assert(logged("aoO.A"));
  { Loud a = either(!one); note('.'); }
  assert(logged("ab>BA.B"));
  take(make('t')), note(',');
  assert(logged("t.,T"));
  { const Loud &kept = make('k'); const char &part = Pair{'l', 'r'}.left.name; Refers refers{Loud('e')}; note('.'); }
  assert(logged("klre.ERLK"));
  for (int i = 0; i < 2; i++) i == one ? (void)Loud('a') : note('-'), i && Loud('b');
  assert(logged("-abBA"));
  if (Loud('n') || Loud('y')) note('.');
  assert(logged("nyYN."));
  { Loud a = one ? Loud('a') : Loud('b'); a = Loud('c'); }
  assert(logged("ac=CC"));
  leave(one - 1); assert(logged("ahiIH.A"));
  leave(one); assert(logged("ahiIHA"));
  leave(2 * one); assert(logged("ahiIHA"));
  leave(3 * one); assert(logged("ahiIsiIH.A"));
  { int again = one; top: Loud a('a'); if (again--) goto top; }
  assert(logged("aAaA"));
  { Loud many[10] = {'a', 'b'}; }
  assert(logged("abzzzzzzzzZZZZZZZZBA"));
  { Loud a('a'); auto closure = [a, b = Loud('b')] { note('.'); }; closure(); }
  assert(logged("a+b.BAA"));
  { alignas(Loud) char storage[sizeof(Loud)]; Loud *p = new (storage) Loud('p'); note('.'); p->~Loud(); }
  assert(logged("p.P"));
  { Loud *single = new Loud('s'), *row = new Loud[2 * one], *listed = new Loud[2]{'a'}; delete single; delete[] row; delete[] listed; }
  assert(logged("szzazSZZZA"));
  { int *zeros = new int[3 * one](); Loud *none = nullptr; assert(zeros[2] == 0); delete[] zeros; delete[] none; }
  assert(logged(""));
}
