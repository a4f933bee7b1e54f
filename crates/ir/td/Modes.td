// An instruction's mode is 16 bits of modifiers. Each operation lists the fields that it has.
// Record names are those of the Rust constants `Field::NAME` and `Mode::NAME`.

class ModeField<int shift, int width> {
  int Shift = shift;
  int Width = width;
}

class ModeValue<string spelling, ModeField owner, int value> {
  string Spelling = spelling;
  ModeField Field = owner;
  int Value = value;
}

// A field of one bit, NAME_FIELD, and its set value, NAME.
multiclass ModeFlag<string spelling, int shift> {
  def _FIELD : ModeField<shift, 1>;
  def NAME : ModeValue<spelling, !cast<ModeField>(NAME # "_FIELD"), 1>;
}

// The exact result fits the type as a signed, or unsigned, number. If not, the result is unspecified.
defm NSW : ModeFlag<"nsw", 0>;
defm NUW : ModeFlag<"nuw", 1>;

// Which operands of a dot product are signed.
defm FIRST_SIGNED : ModeFlag<"first_signed", 0>;
defm SECOND_SIGNED : ModeFlag<"second_signed", 1>;

// The callee gives its results and does nothing else: it neither writes memory nor reads any that changes.
defm NO_EFFECT : ModeFlag<"no_effect", 0>;

def ROUNDING : ModeField<0, 2>;
def NEAREST : ModeValue<"rn", ROUNDING, 0>;
def TOWARD_ZERO : ModeValue<"rz", ROUNDING, 1>;
def DOWN : ModeValue<"rm", ROUNDING, 2>;
def UP : ModeValue<"rp", ROUNDING, 3>;

// Denormal f32 operands and results count as zero.
defm FTZ : ModeFlag<"ftz", 4>;
// A multiply and an add that both have this may be fused.
defm CONTRACT : ModeFlag<"contract", 5>;

def ACCURACY : ModeField<6, 2>;
def EXACT : ModeValue<"exact", ACCURACY, 0>;
// The hardware's quick form. A quotient is within 2 ulp while the divisor is under 2^126.
def APPROX : ModeValue<"approx", ACCURACY, 1>;
// A quotient within 2 ulp over the whole range.
def FULL_RANGE : ModeValue<"full", ACCURACY, 2>;

// A comparison holds for a set of outcomes: less is 1, equal 2 and greater 4.
// For integers 8 means unsigned; for floats it is the fourth outcome, unordered.
def INT_CONDITION : ModeField<0, 4>;
def EQ : ModeValue<"eq", INT_CONDITION, 2>;
def NE : ModeValue<"ne", INT_CONDITION, 5>;
def FLOAT_CONDITION : ModeField<0, 4>;
def ORDERED : ModeValue<"ord", FLOAT_CONDITION, 7>;
def UNORDERED : ModeValue<"uno", FLOAT_CONDITION, 8>;

defvar Relations = ["lt", "eq", "le", "gt", "ne", "ge"];
foreach outcomes = 1...6 in {
  defvar relation = Relations[!sub(outcomes, 1)];
  defvar upper = !toupper(relation);
  def "FO" # upper : ModeValue<"o" # relation, FLOAT_CONDITION, outcomes>;
  def "FU" # upper : ModeValue<"u" # relation, FLOAT_CONDITION, !or(outcomes, 8)>;
  if !and(!ne(relation, "eq"), !ne(relation, "ne")) then {
    def "S" # upper : ModeValue<"s" # relation, INT_CONDITION, outcomes>;
    def "U" # upper : ModeValue<"u" # relation, INT_CONDITION, !or(outcomes, 8)>;
  }
}

// What an address is known to be a multiple of. For a vector access, that of its first element.
def ALIGNMENT : ModeField<0, 3>;
def SOURCE_ALIGNMENT : ModeField<10, 3>;
foreach log2 = 0...7 in {
  defvar bytes = !shl(1, log2);
  def ALIGN_#bytes : ModeValue<"align" # bytes, ALIGNMENT, log2>;
  def SOURCE_ALIGN_#bytes : ModeValue<"source_align" # bytes, SOURCE_ALIGNMENT, log2>;
}

defm VOLATILE : ModeFlag<"volatile", 3>;
// Nothing writes this memory while the kernel runs.
defm READ_ONLY : ModeFlag<"read_only", 4>;

def ORDERING : ModeField<5, 3>;
def NOT_ATOMIC : ModeValue<"not_atomic", ORDERING, 0>;
def RELAXED : ModeValue<"relaxed", ORDERING, 1>;
def ACQUIRE : ModeValue<"acquire", ORDERING, 2>;
def RELEASE : ModeValue<"release", ORDERING, 3>;
def ACQUIRE_RELEASE : ModeValue<"acq_rel", ORDERING, 4>;
def SEQUENTIAL : ModeValue<"seq_cst", ORDERING, 5>;

def SCOPE : ModeField<8, 2>;
def DEVICE_SCOPE : ModeValue<"device", SCOPE, 0>;
def BLOCK_SCOPE : ModeValue<"block", SCOPE, 1>;
def CLUSTER_SCOPE : ModeValue<"cluster", SCOPE, 2>;
def SYSTEM_SCOPE : ModeValue<"system", SCOPE, 3>;

// How an atomic or a warp reduction combines values. Addition follows the type, integer or float.
def COMBINER : ModeField<10, 4>;
defvar Combiners = ["exchange", "add", "smin", "smax", "umin", "umax", "and", "or", "xor", "increment", "decrement"];
foreach index = !range(Combiners) in
  def "COMBINE_" # !toupper(Combiners[index]) : ModeValue<Combiners[index], COMBINER, index>;
