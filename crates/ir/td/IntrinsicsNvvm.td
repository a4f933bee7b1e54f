// The NVVM intrinsics that no ordinary operation means. A family has a class of its own where a back end needs more
// than the name to choose an instruction.

// `name` follows `llvm.nvvm.`, and `nvvm.` in the record's name.
class Nvvm<Op operation, string name, list<Passed> results, list<Passed> params>
    : Intrinsic<operation, results, params> {
  string Name = name;
  let LlvmName = "llvm.nvvm." # name;
}
multiclass NvvmPure<string name, Passed result, list<Passed> params> {
  def "nvvm." # name # NAME : Nvvm<pure_intrinsic, name, [result], params>;
}
multiclass NvvmEffects<list<string> names, list<Passed> params = [], list<Passed> results = []> {
  foreach name = names in
    def "nvvm." # name # NAME : Nvvm<intrinsic, name, results, params>;
}

def GenericPointer : Passed<ptr>;
def PointerInItsSpace : Passed<ptr> { let KeepsSpace = true; }
def GlobalPointer : Passed<global_ptr>;
def SharedPointer : Passed<shared_ptr>;
def LocalPointer : Passed<local_ptr>;
defvar NvvmHalves = [f16, f16x2, bf16, bf16x2];

class Optional<bit isPresent, Passed passed> {
  list<Passed> List = !if(isPresent, [passed], []<Passed>);
}

// Each name, and then each with `suffix`.
class AlsoWith<list<string> names, string suffix> {
  list<string> Names = names # !foreach(name, names, name # suffix);
}

//===--- The stack, for `alloca` with a size that is not a constant ---===//

let LlvmName = "alloca" in def dynamic_alloca : Intrinsic<intrinsic, [LocalPointer], [OneI64, ConstantI32]>;
let LlvmName = "stacksave" in def stack_save : Intrinsic<intrinsic, [OneI64], []>;
let LlvmName = "stackrestore" in def stack_restore : Intrinsic<intrinsic, [], [OneI64]>;

//===--- Special registers ---===//

class NvvmRegister<string name, Op operation = pure_intrinsic>
    : Nvvm<operation, "read.ptx.sreg." # name, [OneI32], []> {
  string Register = name;
}
foreach name = ["clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid"] in
  foreach axis = ["x", "y", "z"] in
    def "nvvm." # name # "." # axis : NvvmRegister<name # "." # axis>;
foreach name = ["cluster.ctarank", "cluster.nctarank", "total_smem_size", "aggr_smem_size"] in
  def "nvvm." # name : NvvmRegister<name>;
foreach index = 0...31 in
  def "nvvm.envreg" # index : NvvmRegister<"envreg" # index>;
def "nvvm.globaltimer.lo" : NvvmRegister<"globaltimer.lo", intrinsic>;
defm "" : NvvmPure<"is_explicit_cluster", OneFlag, []>;

//===--- Control, barriers and fences ---===//

defm "" : NvvmEffects<["exit", "griddepcontrol.wait", "griddepcontrol.launch.dependents"]>;
defm "" : NvvmEffects<["setmaxnreg.inc.sync.aligned.u32", "setmaxnreg.dec.sync.aligned.u32"], [ConstantI32]>;
defm "" : NvvmEffects<["pm.event.mask"], [Constant<i16>]>;
defm "" : NvvmEffects<["elect.sync"], [OneI32], [OneI32, OneFlag]>;

// Of the barrier's number, optionally a count of threads and, for a reduction, this thread's truth.
class NvvmBarrier<string kind, string aligned, bit counts, list<Passed> results>
    : Nvvm<intrinsic, "barrier.cta." # kind # aligned # !if(counts, ".count", ".all"), results,
           !listsplat(OneI32, !add(1, counts)) # !listsplat(OneFlag, !size(results))> {
  string Kind = kind;
  string Aligned = aligned;
}
foreach aligned = ["", ".aligned"] in {
  def "nvvm.barrier.arrive" # aligned : NvvmBarrier<"arrive", aligned, true, []>;
  foreach counts = [0, 1] in {
    // An aligned barrier of all threads is an ordinary operation.
    if !or(counts, !empty(aligned)) then
      def "nvvm.barrier.sync" # aligned # counts : NvvmBarrier<"sync", aligned, counts, []>;
    foreach kind = ["red.popc", "red.and", "red.or"] in
      def "nvvm.barrier." # kind # aligned # counts
          : NvvmBarrier<kind, aligned, counts, [!if(!eq(kind, "red.popc"), OneI32, OneFlag)]>;
  }
}
defm "" : NvvmEffects<AlsoWith<["barrier.cluster.arrive", "barrier.cluster.arrive.relaxed", "barrier.cluster.wait"],
                               ".aligned">.Names>;

defm "" : NvvmEffects<["fence.mbarrier_init.release.cluster", "fence.proxy.alias", "fence.proxy.async",
                       "fence.proxy.async.global", "fence.proxy.async.shared_cta", "fence.proxy.async.shared_cluster"]>;
foreach scope = ["cta", "cluster", "gpu", "sys"] in {
  defm "" : NvvmEffects<["fence.proxy.tensormap_generic.release." # scope]>;
  defm "" : NvvmEffects<["fence.proxy.tensormap_generic.acquire." # scope], [GenericPointer, ConstantI32]>;
}
defm "" : NvvmEffects<["wgmma.fence.sync.aligned", "wgmma.commit_group.sync.aligned"]>;
defm "" : NvvmEffects<["wgmma.wait_group.sync.aligned"], [Constant<i64>]>;

//===--- Clusters and caches ---===//

defm "" : NvvmPure<"isspacep.shared.cluster", OneFlag, [GenericPointer]>;
defm "" : NvvmPure<"isspacep.grid_const", OneFlag, [GenericPointer]>;
foreach name = AlsoWith<["mapa"], ".shared.cluster">.Names in
  defm "" : NvvmPure<name, GenericPointer, [GenericPointer, OneI32]>;
foreach name = AlsoWith<["getctarank"], ".shared.cluster">.Names in
  defm "" : NvvmPure<name, OneI32, [GenericPointer]>;

defm "" : NvvmEffects<["prefetch.L1", "prefetch.L2", "prefetchu.L1", "prefetch.tensormap"], [GenericPointer]>;
defm "" : NvvmEffects<["prefetch.global.L1", "prefetch.global.L2", "prefetch.global.L2.evict.last",
                       "prefetch.global.L2.evict.normal"], [GlobalPointer]>;
defm "" : NvvmEffects<["prefetch.local.L1", "prefetch.local.L2"], [LocalPointer]>;
defm "" : NvvmEffects<["applypriority.L2.evict.normal", "discard.L2"], [GenericPointer, Constant<i64>]>;
defm "" : NvvmEffects<["applypriority.global.L2.evict.normal", "discard.global.L2"], [GlobalPointer, Constant<i64>]>;

//===--- Barriers in memory ---===//

foreach space = ["", ".shared"] in {
  defvar barrier = !if(!empty(space), GenericPointer, SharedPointer);
  defm "" : NvvmEffects<["mbarrier.init" # space], [barrier, OneI32]>;
  defm "" : NvvmEffects<["mbarrier.inval" # space, "cp.async.mbarrier.arrive" # space,
                         "cp.async.mbarrier.arrive.noinc" # space], [barrier]>;
  foreach arrive = ["mbarrier.arrive", "mbarrier.arrive.drop"] in {
    defm "" : NvvmEffects<[arrive # space], [barrier], [OneI64]>;
    defm "" : NvvmEffects<[arrive # ".noComplete" # space], [barrier, OneI32], [OneI64]>;
  }
  defm "" : NvvmEffects<["mbarrier.test.wait" # space], [barrier, OneI64], [OneFlag]>;
}
defm "" : NvvmPure<"mbarrier.pending.count", OneI32, [OneI64]>;

// A barrier that may be another block's has a generic address, and gives no state.
class NvvmScopedBarrier<string action, string order, string scope, string space, list<Passed> results,
                        list<Passed> params>
    : Nvvm<intrinsic, "mbarrier." # action # order # ".scope." # scope # ".space." # space, results,
           [!if(!eq(space, "cta"), SharedPointer, GenericPointer)] # params> {
  string Action = action;
  bit IsRelaxed = !not(!empty(order));
  string Scope = scope;
}
foreach scope = ["cta", "cluster"] in {
  foreach space = ["cta", "cluster"] in {
    foreach action = ["expect.tx", "complete.tx"] in
      def "nvvm.mbarrier." # action # scope # space : NvvmScopedBarrier<action, "", scope, space, [], [OneI32]>;
    foreach action = AlsoWith<["arrive", "arrive.drop"], ".expect.tx">.Names in
      foreach order = ["", ".relaxed"] in
        def "nvvm.mbarrier." # action # order # scope # space
            : NvvmScopedBarrier<action, order, scope, space, Optional<!eq(space, "cta"), OneI64>.List, [OneI32]>;
  }
  foreach action = ["test.wait", "try.wait"] in
    foreach parity = ["", ".parity"] in
      foreach limit = !if(!eq(action, "try.wait"), ["", ".tl"], [""]) in
        foreach order = ["", ".relaxed"] in
          def "nvvm.mbarrier." # action # parity # limit # order # scope
              : NvvmScopedBarrier<action # parity # limit, order, scope, "cta", [OneFlag],
                                  [!if(!empty(parity), OneI64, OneI32)] # Optional<!not(!empty(limit)), OneI32>.List>;
}

//===--- Asynchronous copies ---===//

// With `.s`, it reads only as many bytes as the last argument says, and writes zeros for the rest.
class NvvmCopy<string cache, int bytes, string suffix>
    : Nvvm<intrinsic, "cp.async." # cache # ".shared.global." # bytes # suffix, [],
           [SharedPointer, GlobalPointer] # Optional<!not(!empty(suffix)), OneI32>.List> {
  string Cache = cache;
  int Bytes = bytes;
}
foreach suffix = ["", ".s"] in {
  foreach bytes = [4, 8, 16] in
    def "nvvm.cp.async.ca" # bytes # suffix : NvvmCopy<"ca", bytes, suffix>;
  def "nvvm.cp.async.cg16" # suffix : NvvmCopy<"cg", 16, suffix>;
}
defm "" : NvvmEffects<["cp.async.commit.group", "cp.async.wait.all", "cp.async.bulk.commit.group"]>;
defm "" : NvvmEffects<["cp.async.wait.group", "cp.async.bulk.wait.group", "cp.async.bulk.wait.group.read"],
                      [ConstantI32]>;

// LLVM's forms end in flags that say which of the arguments before them count. Those of a record do: a mask of blocks
// if its name has `.multicast`, and a cache policy if it has `.hint`.
class NvvmBulk<string name, string options, list<Passed> params>
    : Nvvm<intrinsic, "cp.async.bulk." # name # options, [],
           params # Optional<!ge(!find(options, "multicast"), 0), OneI16>.List
                  # Optional<!ge(!find(options, "hint"), 0), OneI64>.List> {
  string Kind = name;
  string Options = options;
}
// `action` is `g2s`, `g2s.cta`, `s2g`, `prefetch` or `reduce.` and an operation. `params` precede the coordinates.
class NvvmTensor<string action, int rank, string options, list<Passed> params>
    : NvvmBulk<"tensor." # action # ".tile." # rank # "d", options, params # [Passed<i32, rank>]> {
  let Kind = action;
  int Rank = rank;
}
def "nvvm.bulk.to.cluster"
    : NvvmBulk<"shared.cta.to.cluster", "", [GenericPointer, SharedPointer, SharedPointer, OneI32]>;
foreach hint = ["", ".hint"] in {
  def "nvvm.bulk.in.cta" # hint
      : NvvmBulk<"global.to.shared.cta", hint, [SharedPointer, SharedPointer, GlobalPointer, OneI32]>;
  def "nvvm.bulk.out" # hint : NvvmBulk<"shared.cta.to.global", hint, [GlobalPointer, SharedPointer, OneI32]>;
  def "nvvm.bulk.prefetch" # hint : NvvmBulk<"prefetch.L2", hint, [GlobalPointer, OneI32]>;
  foreach options = [hint, ".multicast" # hint] in {
    def "nvvm.bulk.in" # options
        : NvvmBulk<"global.to.shared.cluster", options, [GenericPointer, SharedPointer, GlobalPointer, OneI32]>;
    foreach rank = 1...5 in
      def "nvvm.tensor.g2s" # rank # options
          : NvvmTensor<"g2s", rank, options, [GenericPointer, SharedPointer, GenericPointer]>;
  }
  foreach rank = 1...5 in {
    def "nvvm.tensor.g2s.cta" # rank # hint
        : NvvmTensor<"g2s.cta", rank, hint, [SharedPointer, SharedPointer, GenericPointer]>;
    def "nvvm.tensor.prefetch" # rank # hint : NvvmTensor<"prefetch", rank, hint, [GenericPointer]>;
    foreach action = ["s2g"] # !foreach(op, ["add", "min", "max", "inc", "dec", "and", "or", "xor"], "reduce." # op) in
      def "nvvm.tensor." # action # rank # hint : NvvmTensor<action, rank, hint, [SharedPointer, GenericPointer]>;
  }
}

// Sets a field of a tensor map. An index comes before the value of a field that each dimension has.
class NvvmMapField<string name, list<Passed> params>
    : Nvvm<intrinsic, "tensormap.replace." # name, [], [GenericPointer] # params> {
  string Field = !subst(".", "_", name);
  int Bits = params[!sub(!size(params), 1)].Element.Size;
}
def "nvvm.map.address" : NvvmMapField<"global.address", [OneI64]>;
def "nvvm.map.rank" : NvvmMapField<"rank", [OneI32]>;
def "nvvm.map.stride" : NvvmMapField<"global.stride", [ConstantI32, OneI64]>;
foreach name = ["box.dim", "global.dim", "element.stride"] in
  def "nvvm.map." # name : NvvmMapField<name, [ConstantI32, OneI32]>;
foreach name = ["elemtype", "interleave.layout", "swizzle.mode", "fill.mode"] in
  def "nvvm.map." # name : NvvmMapField<name, [ConstantI32]>;

//===--- Integers ---===//

foreach name = ["fns", "prmt.f4e", "prmt.b4e"] in
  defm "" : NvvmPure<name, OneI32, [OneI32, OneI32, OneI32]>;
foreach name = ["prmt.rc8", "prmt.rc16", "prmt.ecl", "prmt.ecr", "bmsk.clamp", "bmsk.wrap", "sext.clamp", "sext.wrap",
                "zext.clamp", "zext.wrap"] in
  defm "" : NvvmPure<name, OneI32, [OneI32, OneI32]>;
// The flag picks the high two bytes of the second factor.
foreach signs = ["s.s", "s.u", "u.s", "u.u"] in
  defm "" : NvvmPure<"idp2a." # signs, OneI32, [OneI32, OneI32, ConstantFlag, OneI32]>;

//===--- Floats ---===//

class NvvmArithmetic<string stem, string modifiers, ValueType type, int arity>
    : Nvvm<pure_intrinsic, stem # modifiers # "." # !if(!eq(type, f32), "f", !cast<string>(type)), [Passed<type>],
           !listsplat(Passed<type>, arity)> {
  string Stem = stem;
  string Modifiers = modifiers;
  ValueType Type = type;
}
multiclass NvvmArithmetics<string stem, list<string> variants, list<ValueType> types, int arity> {
  foreach type = types in
    foreach modifiers = variants in
      def "nvvm." # stem # modifiers # "." # !cast<string>(type) # NAME : NvvmArithmetic<stem, modifiers, type, arity>;
}
defvar Extremes = [".nan", ".xorsign.abs", ".nan.xorsign.abs"];
foreach stem = ["fmin", "fmax"] in {
  defm "" : NvvmArithmetics<stem, Extremes # !foreach(each, Extremes, ".ftz" # each), [f32] # NvvmHalves, 2>;
  defm "" : NvvmArithmetics<stem, [".ftz"], NvvmHalves, 2>;
}
defm "" : NvvmArithmetics<"fma.rn", [".ftz", ".sat", ".ftz.sat", ".ftz.relu"], [f16, f16x2], 3>;
defm "" : NvvmArithmetics<"fma.rn", [".relu"], NvvmHalves, 3>;
foreach rounding = ["rn", "rz", "rm", "rp"] in {
  defm "" : NvvmArithmetics<"add." # rounding, [".sat", ".ftz.sat"], [f32], 2>;
  defm "" : NvvmArithmetics<"fma." # rounding, [".sat", ".ftz.sat"], [f32], 3>;
}
defm "" : NvvmArithmetics<"fabs", [".ftz"], [f16, f16x2], 1>;
defm "" : NvvmArithmetics<"ex2.approx", [""], [f16, f16x2], 1>;
defm "" : NvvmArithmetics<"ex2.approx", [".ftz"], [bf16, bf16x2], 1>;

// `to` and `from` name formats, and `modifiers` has the rounding and what else applies.
class NvvmConversion<string stem, string modifiers, string to, string from, Passed result, list<Passed> params>
    : Nvvm<pure_intrinsic, stem # modifiers, [result], params> {
  string Modifiers = modifiers;
  string To = to;
  string From = from;
}
multiclass NvvmConversions<string stem, list<string> variants, string to, string from, Passed result,
                           list<Passed> params> {
  foreach modifiers = variants in
    def "nvvm." # stem # modifiers # NAME : NvvmConversion<stem, modifiers, to, from, result, params>;
}
defvar Narrowings = AlsoWith<AlsoWith<[".rn", ".rz"], ".relu">.Names, ".satfinite">.Names;
foreach format = ["f16", "bf16"] in {
  // The plain roundings to one value are ordinary operations.
  defm "" : NvvmConversions<"f2" # format, Narrowings[2...7], format, "f32", OneI16, [OneF32]>;
  defm "" : NvvmConversions<"ff2" # format # "x2", Narrowings, format # "x2", "f32", OneI32, [OneF32, OneF32]>;
}
defm "" : NvvmConversions<"f2tf32", Narrowings[0...3] # [".rna", ".rna.satfinite"], "tf32", "f32", OneI32, [OneF32]>;
foreach format = ["e4m3x2", "e5m2x2"] in {
  defvar variants = [".rn", ".rn.relu"];
  defm "" : NvvmConversions<"ff.to." # format, variants, format, "f32", OneI16, [OneF32, OneF32]>;
  defm "" : NvvmConversions<"f16x2.to." # format, variants, format, "f16x2", OneI16, [OneI32]>;
  defm "" : NvvmConversions<format # ".to.f16x2", variants, "f16x2", format, OneI32, [OneI16]>;
}

//===--- Matrices ---===//

foreach count = [1, 2, 4] in
  foreach transposed = ["", ".trans"] in {
    defvar tail = ".sync.aligned.m8n8.x" # count # transposed # ".b16";
    defm "" : NvvmEffects<["ldmatrix" # tail], [SharedPointer], [Passed<i32, count>]>;
    defm "" : NvvmEffects<["stmatrix" # tail], [SharedPointer, Passed<i32, count>]>;
  }

// A lane's share of a matrix: so many registers.
foreach count = 1...8 in {
  def Words # count : Passed<i32, count>;
  def Doubles # count : Passed<f64, count>;
}
// Works out the shares of matrices with these formats and numbers of elements.
// In `wmma`, a factor of f16 takes eight registers whatever its shape.
class Fragments<string family, list<string> matrices, list<string> formats, int m, int n, int k> {
  defvar elements = !foreach(matrix, matrices, !mul(!if(!eq(matrix, "b"), k, m), !if(!eq(matrix, "a"), k, n)));
  defvar perWord = !foreach(format, formats, !cond(!match(format, "(32|64)$"): 1, !match(format, "16$"): 2,
                                                   !match(format, "^[su]4$"): 8, true: 4));
  list<Passed> Shares = !foreach(i, !range(matrices), !cast<Passed>(
    !if(!eq(formats[i], "f64"), "Doubles", "Words")
    # !if(!and(!eq(family # formats[i], "wmmaf16"), !lt(matrices[i], "c")), 8,
          !div(elements[i], !mul(32, perWord[i])))));
}
class Geometry<int m, int n, int k> {
  int M = m;
  int N = n;
  int K = k;
  string Name = "m" # m # "n" # n # "k" # k;
}

// D = A * B + C. `formats` is those of D, A, B and C, and `tail` says as much of them as LLVM's name does.
class NvvmProduct<string family, Geometry shape, string layouts, string tail, list<string> formats, string saturation>
    : Nvvm<wave_intrinsic, family # "." # shape.Name # !if(!eq(family, "wmma"), ".mma", "") # layouts # tail, [], []>,
      Fragments<family, ["d", "a", "b", "c"], formats, shape.M, shape.N, shape.K> {
  let Results = [!head(Shares)];
  let Params = !tail(Shares);
  string Family = family;
  string Shape = shape.Name;
  string Layouts = layouts;
  list<string> Formats = formats;
  string Saturation = saturation;
}
multiclass NvvmMmas<int m, list<int> depths, string tail, list<string> formats, string saturation = ""> {
  foreach k = depths in
    def "nvvm.mma.m" # m # "k" # k # saturation # tail # NAME
        : NvvmProduct<"mma", Geometry<m, 8, k>, ".row.col", saturation # tail, formats, saturation>;
}
foreach sum = ["f16", "f32"] in {
  defm "" : NvvmMmas<16, [8, 16], "." # sum # "." # sum, [sum, "f16", "f16", sum]>;
  foreach a = ["e4m3", "e5m2"] in
    foreach b = ["e4m3", "e5m2"] in
      defm "" : NvvmMmas<16, [16, 32], "." # !interleave([sum, a, b, sum], "."), [sum, a, b, sum]>;
}
defm "" : NvvmMmas<16, [8, 16], ".bf16", ["f32", "bf16", "bf16", "f32"]>;
defm "" : NvvmMmas<16, [4, 8], ".tf32", ["f32", "tf32", "tf32", "f32"]>;
defm "" : NvvmMmas<8, [4], ".f64", !listsplat("f64", 4)>;
defm "" : NvvmMmas<16, [4, 8, 16], ".f64", !listsplat("f64", 4)>;
foreach width = [8, 4] in
  foreach a = ["s" # width, "u" # width] in
    foreach b = ["s" # width, "u" # width] in
      foreach saturation = ["", ".satfinite"] in {
        defvar k = !div(128, width);
        defvar tail = "." # a # !if(!eq(a, b), "", "." # b);
        defm "" : NvvmMmas<8, [k], tail, ["s32", a, b, "s32"], saturation>;
        defm "" : NvvmMmas<16, [k, !mul(2, k)], tail, ["s32", a, b, "s32"], saturation>;
      }

// A load or store of one matrix of a `wmma`.
class NvvmTile<Geometry shape, string matrix, string layout, string stride, string format,
               string action = !if(!eq(matrix, "d"), "store.", "load.") # matrix>
    : Nvvm<intrinsic, "wmma." # shape.Name # "." # action # layout # stride # "." # format, [], []>,
      Fragments<"wmma", [matrix], [format], shape.M, shape.N, shape.K> {
  let Results = !if(!eq(matrix, "d"), [], Shares);
  let Params = !listconcat([PointerInItsSpace], !if(!eq(matrix, "d"), Shares, []),
                           !if(!empty(stride), []<Passed>, [OneI32]));
  string Shape = shape.Name;
  string Action = action;
  string Layout = layout;
  string Format = format;
}
multiclass NvvmWmmas<Geometry shape, list<string> factors, list<string> sums> {
  foreach layout = [".row", ".col"] in {
    foreach stride = ["", ".stride"] in
      foreach matrix = ["a", "b", "c", "d"] in
        foreach format = !if(!lt(matrix, "c"), factors, sums) in
          def "nvvm.wmma." # shape.Name # "." # matrix # layout # stride # "." # format # NAME
              : NvvmTile<shape, matrix, layout, stride, format>;
    foreach layouts = [layout # ".row", layout # ".col"] in
      foreach factor = factors in {
        defvar stem = "nvvm.wmma." # shape.Name # layouts # "." # factor;
        defvar sum = !cond(!eq(factor, "f64"): "f64", !match(factor, "8$"): "s32", true: "f32");
        if !eq(factor, "f16") then
          foreach d = ["f16", "f32"] in
            foreach c = ["f16", "f32"] in
              def stem # d # c # NAME
                  : NvvmProduct<"wmma", shape, layouts, "." # d # "." # c, [d, "f16", "f16", c], "">;
        else
          foreach saturation = !if(!eq(sum, "s32"), ["", ".satfinite"], [""]) in
            def stem # saturation # NAME
                : NvvmProduct<"wmma", shape, layouts, "." # factor # saturation, [sum, factor, factor, sum],
                              saturation>;
      }
  }
}
foreach shape = [Geometry<16, 16, 16>, Geometry<32, 8, 16>, Geometry<8, 32, 16>] in
  defm "" : NvvmWmmas<shape, ["f16", "bf16", "s8", "u8"], ["f16", "f32", "s32"]>;
defm "" : NvvmWmmas<Geometry<16, 16, 8>, ["tf32"], ["f32"]>;
defm "" : NvvmWmmas<Geometry<8, 8, 4>, ["f64"], ["f64"]>;
