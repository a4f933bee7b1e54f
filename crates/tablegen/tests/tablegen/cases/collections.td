// Lists and dags.
def op;
def other;

class Lists<list<int> l> {
  list<int> Ends = [!head(l), !size(l), l[1]] # !tail(l);
  list<int> Slices = l[2...0, 1, [0, 0]];
  list<list<int>> Ranges = [!range(l), !range(2, 5), !range(9, 0, -4), !listsplat(7, 2), !listremove(l, [5])];
  list<int> Flat = !listflatten(Ranges);
  list<int> Odd = !filter(x, l, !and(x, 1));
  list<list<int>> Table = !foreach(x, l, !foreach(y, l, !mul(x, y)));
  int Sum = !foldl(0, l, total, x, !add(total, x));
  string Appended = !foldl("<", l, text, x, text # x # ",");
  string Prepended = !foldl(">", l, text, x, x # text);
}
def Primes : Lists<[3, 5, 8]>;

// A fold whose pieces are not all known when its list is.
class Partly<string tail> {
  string Text = !foldl("", [0, 1, 0], text, late, text # !if(late, tail, "-"));
}
def Late : Partly<"!">;

class Dags<dag d> {
  dag Joined = !con(d, (? 9:$z));
  dag Built = !dag(!getdagop(d), [1, 2], ["p", ?]);
  dag Edited = !setdagname(!setdagarg(!setdagop(d, other), "a", "new"), 1, "b");
  dag Named = !setdagopname(d, "n");
  dag Mapped = !foreach(part, d, !subst(op, other, part));
  list<string> Names = [!getdagname(d, 0), !getdagname(d, 1), !getdagopname(d)];
}
def Tree : Dags<(op:$root op:$a, (op other))> {
  int Argument = !getdagarg<int>((op 4:$n), "n");
  string OfWrongType = !getdagarg<string>((op 4), 0);
}
