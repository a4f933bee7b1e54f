// Operations that only some targets have. Both front ends call whatever is listed, and a back end that lacks one
// reports it.

// A parameter or result: a scalar, or a vector of `lanes`.
class Passed<ValueType element, int lanes = 1, bit unsigned = false> {
  ValueType Element = element;
  int Lanes = lanes;
  // How an integer looks to C.
  bit IsUnsigned = unsigned;
  // The argument must be a constant by the time that code is emitted.
  bit IsImmediate = false;
  // A generic pointer that is passed as a global or shared one where that is known. Only a first parameter may be.
  bit KeepsSpace = false;
}
class Constant<ValueType element> : Passed<element> { let IsImmediate = true; }

def OneFlag : Passed<i1>;
def ConstantFlag : Constant<i1>;
def ConstantI32 : Constant<i32>;
foreach type = [i16, i32, i64] in {
  def OneI # type.Size : Passed<type>;
  def OneU # type.Size : Passed<type, unsigned = true>;
}
foreach type = [f16, f32, f64] in def OneF # type.Size : Passed<type>;

// `operation` is `pure_intrinsic`, `wave_intrinsic` or `intrinsic`, and so says what it may do beside giving results.
class Intrinsic<Op operation, list<Passed> results, list<Passed> params> {
  Op Operation = operation;
  list<Passed> Results = results;
  list<Passed> Params = params;
  // Either name is empty where the language has none. LLVM's lacks the suffixes that spell overloaded types, so
  // several records may share it.
  string LlvmName = "";
  string CName = "";
  // It moves a word without looking at it, so LLVM lets a value of any type take the place of its result and of the
  // parameters with these indices.
  list<int> MovedParams = [];
}
