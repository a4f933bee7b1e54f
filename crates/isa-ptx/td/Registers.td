// Data types, virtual registers and special registers.

//===--- Data types -----------------------------------------------------------------------------------------------===//

class TypeKind;
def Untyped : TypeKind;
def Unsigned : TypeKind;
def Signed : TypeKind;
def Floating : TypeKind;
def : Enumeration<"TypeKind">;

// `width` is the whole width, which `lanes` values share.
class DataType<string name, TypeKind kind, int width, int lanes = 1> {
  string Name = name;
  TypeKind Kind = kind;
  int Bits = width;
  int Lanes = lanes;
  int ExponentBits = 0;
  int FractionBits = 0;
}
def : Enumeration<"DataType", ["Kind", "Bits", "Lanes", "ExponentBits", "FractionBits"]>;

class FloatFormat<string name, int width, int exponent, int fraction, int lanes = 1>
    : DataType<name, Floating, width, lanes> {
  let ExponentBits = exponent;
  let FractionBits = fraction;
}

def : DataType<"pred", Untyped, 1>;
foreach width = [1, 8, 16, 32, 64, 128] in
  def : DataType<"b" # width, Untyped, width>;
foreach width = [4, 8, 16, 32, 64] in {
  def : DataType<"u" # width, Unsigned, width>;
  def : DataType<"s" # width, Signed, width>;
}
def : DataType<"u16x2", Unsigned, 32, 2>;
def : DataType<"s16x2", Signed, 32, 2>;

multiclass PackableFloat<int exponent, int fraction> {
  defvar width = !add(1, exponent, fraction);
  def _scalar : FloatFormat<NAME, width, exponent, fraction>;
  def _pair : FloatFormat<NAME # "x2", !mul(2, width), exponent, fraction, 2>;
}
defm e4m3 : PackableFloat<4, 3>;
defm e5m2 : PackableFloat<5, 2>;
defm "f16" : PackableFloat<5, 10>;
defm "bf16" : PackableFloat<8, 7>;
def : FloatFormat<"tf32", 32, 8, 10>;
def : FloatFormat<"f32", 32, 8, 23>;
def : FloatFormat<"f64", 64, 11, 52>;

//===--- Virtual registers ----------------------------------------------------------------------------------------===//

// Registers are untyped, so a bitcast costs nothing. Each class has as many as a function declares.
class VirtualRegisters<int width, string type, string prefix> : RegisterClass<width> {
  string DeclaredType = type;
  string Prefix = prefix;
}
def Pred : VirtualRegisters<1, "pred", "%p">;
def B16 : VirtualRegisters<16, "b16", "%h">;
def B32 : VirtualRegisters<32, "b32", "%r">;
def B64 : VirtualRegisters<64, "b64", "%d">;
def : Enumeration<"VirtualRegisters", ["Bits", "DeclaredType", "Prefix"], "RegisterClass">;

//===--- Special registers ----------------------------------------------------------------------------------------===//

class NamedRegister<list<SubtargetFeature> needs = []> : Requires<needs>;
def : Enumeration<"NamedRegister", ["Needs"], "SpecialRegister">;

foreach axis = ["x", "y", "z", "w"] in {
  foreach name = ["tid", "ntid", "ctaid", "nctaid"] in
    def "%" # name # "." # axis : NamedRegister;
  foreach name = ["clusterid", "nclusterid", "cluster_ctaid", "cluster_nctaid"] in
    def "%" # name # "." # axis : NamedRegister<[SM90]>;
}
foreach name = ["laneid", "warpid", "smid", "gridid", "clock", "pm0", "pm1", "pm2", "pm3"] in
  def "%" # name : NamedRegister;
foreach name = ["nwarpid", "nsmid", "clock64"] in
  def "%" # name : NamedRegister<[SM20]>;
foreach relation = ["eq", "le", "lt", "ge", "gt"] in
  def "%lanemask_" # relation : NamedRegister<[SM20]>;
foreach index = 4...7 in
  def "%pm" # index : NamedRegister<[SM20, PTX30]>;
foreach index = 0...31 in
  def "%envreg" # index : NamedRegister<[PTX21]>;
foreach name = ["globaltimer", "globaltimer_lo", "globaltimer_hi"] in
  def "%" # name : NamedRegister<[SM30, PTX31]>;
foreach name = ["dynamic_smem_size", "total_smem_size"] in
  def "%" # name : NamedRegister<[SM20, PTX41]>;
foreach name = ["cluster_ctarank", "cluster_nctarank", "is_explicit_cluster"] in
  def "%" # name : NamedRegister<[SM90]>;
def "%clock_hi" : NamedRegister<[SM20, PTX50]>;
def "%aggr_smem_size" : NamedRegister<[SM90, PTX81]>;
