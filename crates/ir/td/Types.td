// The types of IR values, and the rules that operations place on them.

// A set of types. A record's name is that of its Rust `TypeRule`.
class TypeRule;

def Any : TypeRule;
def AnyInt : TypeRule;
def AnyFloat : TypeRule;
def AnyPointer : TypeRule;
def IntOrPointer : TypeRule;
def LikeResult : TypeRule;
def LikeFirst : TypeRule;
// An integer as wide as the result.
def IntLikeResult : TypeRule;

class ValueType<string variant, int size> : TypeRule {
  string Variant = variant;
  int Size = size;
}
class IntType<int size> : ValueType<"I" # size, size>;
class FloatType<string variant, int size> : ValueType<variant, size>;
class PointerType<string variant, int size> : ValueType<variant, size>;

def void : ValueType<"Void", 0>;

foreach size = [1, 8, 16, 32, 64] in
  def i#size : IntType<size>;

def f16 : FloatType<"F16", 16>;
def bf16 : FloatType<"BF16", 16>;
def f32 : FloatType<"F32", 32>;
def f64 : FloatType<"F64", 64>;
def f16x2 : FloatType<"F16x2", 32>;
def bf16x2 : FloatType<"BF16x2", 32>;

// A pointer's type names its address space. `ptr` is generic: it can point into any of the others.
def ptr : PointerType<"Ptr", 64>;
def global_ptr : PointerType<"GlobalPtr", 64>;
def constant_ptr : PointerType<"ConstantPtr", 64>;
def shared_ptr : PointerType<"SharedPtr", 32>;
def local_ptr : PointerType<"LocalPtr", 32>;
def param_ptr : PointerType<"ParamPtr", 32>;
