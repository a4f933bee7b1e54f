// The instruction of each NVVM intrinsic.
//
// In a text, `#0` and on are the intrinsic's results and then its parameters. A text with none of those is an opcode,
// which all of them follow in order: with addresses in brackets.

def WriteIntrinsic : Hook;
class Spelled<Intrinsic callee, string text>
    : Pat<!dag(callee, [variable_ops], ?), (Instruction<text, NoResult, WriteIntrinsic>)>;
class SpelledNvvm<string name, string text> : Spelled<!cast<Intrinsic>("nvvm." # name), text>;

// `text` with each of some pairs' first replaced by its second.
class Respelled<string text, list<list<string>> pairs> {
  string Text = !foldl(text, pairs, sofar, pair, !subst(pair[0], pair[1], sofar));
}

// LLVM has a dot where PTX has an underscore or two colons.
defvar Punctuation = [
  ["launch.dependents", "launch_dependents"], ["pm.event", "pmevent"], ["shared_c", "shared::c"],
  ["tensormap_generic", "tensormap::generic"], ["L2.evict.", "L2::evict_"], ["arrive.drop", "arrive_drop"],
  ["test.wait", "test_wait"], ["try.wait", "try_wait"], ["pending.count", "pending_count"], [".tx", "_tx"],
  ["commit.group", "commit_group"], ["wait.group", "wait_group"], ["wait.all", "wait_all"]];

// The intrinsics whose names match `pattern` are spelled as they are named, and then `tail`.
multiclass AsNamed<string pattern, string tail = ""> {
  foreach callee = !instances<Nvvm>("^nvvm\\.(" # pattern # ")$") in
    def : Spelled<callee, Respelled<callee.Name, Punctuation>.Text # tail>;
}

//===--- The stack and special registers --------------------------------------------------------------------------===//

def : Spelled<dynamic_alloca, "alloca.u64 %d0, #1, #2; cvt.u32.u64 #0, %d0">;
def : Spelled<stack_save, "stacksave.u64">;
def : Spelled<stack_restore, "stackrestore.u64">;

foreach callee = !instances<NvvmRegister>() in {
  defvar name = "%" # Respelled<callee.Register, [["cluster.", "cluster_"], [".lo", "_lo"]]>.Text;
  def : Spelled<callee, "mov.b32 #0, " # name>, Requires<!cast<NamedRegister>(name).Needs>;
}
def : SpelledNvvm<"is_explicit_cluster", "mov.pred #0, %is_explicit_cluster">, Requires<[SM90]>;

//===--- Control, barriers, fences and caches ---------------------------------------------------------------------===//

defm : AsNamed<"exit|griddepcontrol.*|setmaxnreg.*|pm.event.mask|barrier.cluster.*|fence.*|wgmma.*">;
defm : AsNamed<"prefetch.*|applypriority.*|discard.*">;
def : SpelledNvvm<"elect.sync", "elect.sync #0|#1, #2">;

foreach callee = !instances<NvvmBarrier>() in
  def : Spelled<callee, "barrier." # callee.Kind # callee.Aligned
                        # !cond(!empty(callee.Results): "", !eq(callee.Kind, "red.popc"): ".u32", true: ".pred")>;

def : SpelledNvvm<"isspacep.shared.cluster", "isspacep.shared::cluster #0, #1">;
def : SpelledNvvm<"isspacep.grid_const", "isspacep.param #0, #1">;
foreach space = ["", ".shared.cluster"] in {
  def : SpelledNvvm<"mapa" # space, "mapa.u64 #0, #1, #2">;
  def : SpelledNvvm<"getctarank" # space, "getctarank.u64 #0, #1">;
}

//===--- Barriers in memory, and asynchronous copies --------------------------------------------------------------===//

defm : AsNamed<"(cp.async.)?mbarrier.(init|inval|arrive(.drop)?(.noComplete|.noinc)?|test.wait|pending.count)"
               # "(.shared)?", ".b64">;

// An address in any block of the cluster, from the generic one that is the first operand.
defvar InCluster = "cvta.to.shared::cluster.u64 %d0, #0; ";

foreach callee = !instances<NvvmScopedBarrier>() in {
  defvar action = Respelled<callee.Action, Punctuation # [[".tl", ""]]>.Text;
  defvar order = !cond(!or(callee.IsRelaxed, !match(action, "^(expect|complete)")): ".relaxed",
                       !match(action, "wait"): ".acquire", true: ".release");
  defvar opcode = "mbarrier." # action # order # "." # callee.Scope;
  def : Spelled<callee, !if(!eq(callee.Params[0], SharedPointer), opcode # ".shared.b64",
                            InCluster # opcode # ".shared::cluster.b64 "
                            # !if(!match(action, "^arrive"), "_, ", "") # "[%d0], #1")>;
}

foreach callee = !instances<NvvmCopy>() in
  def : Spelled<callee, "cp.async." # callee.Cache # ".shared.global [#0], [#1], " # callee.Bytes
                        # !if(!eq(!size(callee.Params), 3), ", #2", "")>;
defm : AsNamed<"cp.async.(bulk.)?(commit|wait).*">;

// `operands` are those before the optional ones, which are from number `count` on.
class Bulk<NvvmBulk callee, string opcode, string operands, int count, string before = "">
    : Spelled<callee, before # opcode
                      # Respelled<callee.Options, [["cast", "cast::cluster"], ["hint", "L2::cache_hint"]]>.Text # " "
                      # !foldl(operands, !range(count, !size(callee.Params)), text, index, text # ", #" # index)>;
class Counted<string opcode> {
  string Opcode = opcode # ".mbarrier::complete_tx::bytes";
}

foreach callee = !instances<NvvmBulk>("bulk") in {
  defvar kind = callee.Kind;
  if !eq(kind, "prefetch.L2") then
    def : Bulk<callee, "cp.async.bulk.prefetch.L2.global", "[#0], #1", 2>;
  else if !eq(kind, "shared.cta.to.global") then
    def : Bulk<callee, "cp.async.bulk.global.shared::cta.bulk_group", "[#0], [#1], #2", 3>;
  else if !eq(kind, "global.to.shared.cta") then
    def : Bulk<callee, Counted<"cp.async.bulk.shared::cluster.global">.Opcode, "[#0], [#2], #3, [#1]", 4>;
  else
    def : Bulk<callee,
               Counted<"cp.async.bulk.shared::cluster." # !if(!match(kind, "^global"), "global", "shared::cta")>.Opcode,
               "[%d0], [#2], #3, [#1]", 4, InCluster>;
}
foreach callee = !instances<NvvmTensor>() in {
  defvar kind = callee.Kind;
  defvar tensor = ".tensor." # callee.Rank # "d";
  defvar inward = Counted<"cp.async.bulk" # tensor # ".shared::cluster.global.tile">.Opcode;
  if !eq(kind, "prefetch") then
    def : Bulk<callee, "cp.async.bulk.prefetch" # tensor # ".L2.global.tile", "[#0, {#1}]", 2>;
  else if !eq(kind, "g2s") then
    def : Bulk<callee, inward, "[%d0], [#2, {#3}], [#1]", 4, InCluster>;
  else if !eq(kind, "g2s.cta") then
    def : Bulk<callee, inward, "[#0], [#2, {#3}], [#1]", 4>;
  else
    def : Bulk<callee, !if(!eq(kind, "s2g"), "cp", "cp.reduce") # ".async.bulk" # tensor # ".global.shared::cta"
                       # Respelled<kind, [["s2g", ""], ["reduce", ""]]>.Text # ".tile.bulk_group",
               "[#1, {#2}], [#0]", 3>;
}

foreach callee = !instances<NvvmMapField>() in
  def : Spelled<callee, "tensormap.replace.tile." # callee.Field # ".b1024.b" # callee.Bits>;

//===--- Arithmetic -----------------------------------------------------------------------------------------------===//

defm : AsNamed<"fns|bmsk.*", ".b32">;
foreach mode = ["f4e", "b4e"] in
  def : SpelledNvvm<"prmt." # mode, "prmt.b32." # mode>;
foreach mode = ["rc8", "rc16", "ecl", "ecr"] in
  def : SpelledNvvm<"prmt." # mode, "prmt.b32." # mode # " #0, #1, 0, #2">;
foreach mode = ["clamp", "wrap"] in {
  def : SpelledNvvm<"sext." # mode, "szext." # mode # ".s32">;
  def : SpelledNvvm<"zext." # mode, "szext." # mode # ".u32">;
}
foreach a = ["s", "u"] in
  foreach b = ["s", "u"] in {
    defvar callee = !cast<Intrinsic>("nvvm.idp2a." # a # "." # b);
    defvar types = "." # a # "32." # b # "32";
    def : Pat<(callee $x, $y, 0, $sum), (Plain<B32, "dp2a.lo" # types> $x, $y, $sum)>;
    let Priority = -1 in
    def : Pat<(callee $x, $y, $high, $sum), (Plain<B32, "dp2a.hi" # types> $x, $y, $sum)>;
  }

foreach callee = !instances<NvvmArithmetic>() in {
  defvar type = !cast<string>(callee.Type);
  // The minima and maxima of bf16 have no form that flushes.
  defvar pairs = [["fmin", "min"], ["fmax", "max"], ["fabs", "abs"], ["nan", "NaN"]]
                 # !if(!and(!match(type, "^bf"), !match(callee.Stem, "^fm")), [[".ftz", ""]], []<list<string>>);
  def : Spelled<callee, Respelled<callee.Stem # callee.Modifiers, pairs>.Text # "." # type>;
}
foreach callee = !instances<NvvmConversion>() in
  def : Spelled<callee, "cvt" # callee.Modifiers # !if(!match(callee.To, "^e"), ".satfinite.", ".") # callee.To # "."
                        # callee.From>;

//===--- Matrices -------------------------------------------------------------------------------------------------===//

foreach callee = !instances<Nvvm>("matrix") in
  def : Spelled<callee, !subst(".b16", ".shared.b16", callee.Name)
                        # !if(!empty(callee.Results), " [#0], {#1}", " {#0}, [#1]")>;

foreach callee = !instances<NvvmProduct>() in {
  defvar formats = callee.Formats;
  // With factors of f16, `wmma` names only the sums.
  defvar namesOnlySums = !and(!eq(callee.Family, "wmma"), !eq(formats[1], "f16"));
  defvar types = "." # !interleave(!if(namesOnlySums, formats[0, 3], formats), ".");
  def : Spelled<callee, !if(!eq(callee.Family, "mma"),
                            "mma.sync.aligned." # callee.Shape # callee.Layouts # callee.Saturation # types,
                            "wmma.mma.sync.aligned" # callee.Layouts # "." # callee.Shape # types # callee.Saturation)
                        # " {#0}, {#1}, {#2}, {#3}">;
}
foreach callee = !instances<NvvmTile>() in
  def : Spelled<callee, "wmma." # callee.Action # ".sync.aligned" # callee.Layout # "." # callee.Shape
                        # "." # callee.Format # !if(!empty(callee.Results), " [#0], {#1}", " {#0}, [#1]")
                        # !if(!match(callee.Name, "stride"), ", #2", "")>;
