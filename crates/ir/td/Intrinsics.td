// Operations that only some targets have. Both front ends call whatever is listed, and a back end that lacks one
// reports it.

// A parameter or result: a scalar, or a vector of `lanes`.
class Shape<ValueType element, int lanes = 1, bit unsigned = false> {
  ValueType Element = element;
  int Lanes = lanes;
  // How an integer looks to C.
  bit IsUnsigned = unsigned;
  // The argument must be a constant by the time that code is emitted.
  bit IsImmediate = false;
}
class Immediate<ValueType element> : Shape<element> { let IsImmediate = true; }

def Flag : Shape<i1>;
def FlagImmediate : Immediate<i1>;
def I32Immediate : Immediate<i32>;
foreach type = [i16, i32, i64] in {
  def I # type.Size : Shape<type>;
  def U # type.Size : Shape<type, unsigned = true>;
}
foreach type = [f16, f32, f64] in def F # type.Size : Shape<type>;

// `operation` is `pure_intrinsic`, `wave_intrinsic` or `intrinsic`, and so says what it may do beside giving results.
class Intrinsic<Op operation, list<Shape> results, list<Shape> params> {
  Op Operation = operation;
  list<Shape> Results = results;
  list<Shape> Params = params;
  // Either name is empty where the language has none. LLVM's lacks the suffixes that spell overloaded types, so
  // several records may share it.
  string LlvmName = "";
  string CName = "";
  // It moves a word without looking at it, so LLVM lets a value of any type take the place of its result and of the
  // parameters with these indices.
  list<int> MovedParams = [];
}
