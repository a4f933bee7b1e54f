// String operators, pastes and code.
class Text<string s> {
  list<string> Cases = [!toupper(s), !tolower(s), !subst("a", "<>", s), !substr(s, 1), !substr(s, 1, 2)];
  list<int> Places = [!size(s), !empty(s), !find(s, "a"), !find(s, "a", 2), !find(s, "zz")];
  string Pasted = NAME # ":" # s # 7 # Unknown;
  list<bit> Matches = [!match(s, "^Ba"), !match(s, "nan"), !match(s, "^B?n"), !match(s, "x|a$"),
                       !match(s, "^[[:upper:]](an){2}[]a]$"), !match(s, "a\\.")];
}
def Fruit : Text<"Banana">;

def Forms {
  string Escapes = "tab\there, \"quoted\" " "and joined";
  code Block = [{
    a < b && "c"
  }];
  string BecomesCode = "x = " # [{1;}];
  string Numbers = !interleave([1, 2, 3], "+");
  string Shown = !repr([Fruit]) # !repr(0b10);
}

// Records of one class, of which only some hold code.
class Snippet<string text> { string Text = text; }
def S1 : Snippet<"plain">;
def S2 : Snippet<[{code}]>;
def S3 : Snippet<"plain">;
