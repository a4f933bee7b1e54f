// Loads, stores, atomics and fences.

//===--- Ordering -------------------------------------------------------------------------------------------------===//
//
// From sm_70 on an access states its ordering and scope. Before, it is volatile and has barriers around it.

class Reach<ModeValue mode, string name, string barrier, list<SubtargetFeature> needs = []> {
  ModeValue Mode = mode;
  string Name = name;
  string Barrier = barrier;
  list<SubtargetFeature> Needs = needs;
}
// Where a processor lacks one scope, the next entry for it stands in.
defvar Reaches = [Reach<BLOCK_SCOPE, ".cta", "membar.cta">,
                  Reach<DEVICE_SCOPE, ".gpu", "membar.gl">,
                  Reach<SYSTEM_SCOPE, ".sys", "membar.sys", [SM20]>, Reach<SYSTEM_SCOPE, ".gpu", "membar.gl">,
                  Reach<CLUSTER_SCOPE, ".cluster", "fence.sc.cluster", [SM90]>,
                  Reach<CLUSTER_SCOPE, ".gpu", "membar.gl">];

// For each scope, the cases of `orderings` with a text made of `before`, something of the scope, and `after`.
class ScopedCases<list<ModeValue> orderings, string semantics> {
  list<Case> Cases = !listflatten(!foreach(o, orderings, !foreach(r, Reaches,
    Case<[o, r.Mode], semantics # r.Name, [SM70] # r.Needs>)));
}
class BarrierCases<list<ModeValue> orderings, string before, string after> {
  list<Case> Cases = !listflatten(!foreach(o, orderings, !foreach(r, Reaches,
    Case<[o, r.Mode], before # r.Barrier # after, r.Needs>)));
}

def Nothing : Case<[], "">;
defvar Weak = [Case<[NOT_ATOMIC], "">, Case<[RELAXED], "">];
defvar Releasing = [RELEASE, ACQUIRE_RELEASE, SEQUENTIAL];
defvar Acquiring = [ACQUIRE, ACQUIRE_RELEASE, SEQUENTIAL];

def FenceBefore : Spelling<Weak # BarrierCases<[SEQUENTIAL], "", "; ">.Cases # [Case<[], "", [SM70]>]
                           # BarrierCases<[RELEASE, ACQUIRE_RELEASE], "", "; ">.Cases # [Nothing]>;
def FenceAfter : Spelling<Weak # [Case<[], "", [SM70]>] # BarrierCases<Acquiring, "; ", "">.Cases # [Nothing]>;

class AccessSpelling<list<Case> plain, list<ModeValue> strong, string semantics>
    : Spelling<[Case<[NOT_ATOMIC, VOLATILE], ".volatile">] # plain # [Case<[NOT_ATOMIC], "">]
               # ScopedCases<[RELAXED], ".relaxed">.Cases # ScopedCases<strong, semantics>.Cases
               # [Case<[], ".volatile">]>;
def Loading : AccessSpelling<[], Acquiring, ".acquire">;
def LoadingGlobal : AccessSpelling<[Case<[NOT_ATOMIC, READ_ONLY], ".nc", [SM35]>], Acquiring, ".acquire">;
def Storing : AccessSpelling<[], Releasing, ".release">;

def Updating : Spelling<[Case<[RELAXED, DEVICE_SCOPE], "">]
                        # ScopedCases<[ACQUIRE], ".acquire">.Cases # ScopedCases<[RELEASE], ".release">.Cases
                        # ScopedCases<[ACQUIRE_RELEASE, SEQUENTIAL], ".acq_rel">.Cases
                        # !foreach(r, Reaches, Case<[r.Mode], r.Name, [SM60] # r.Needs>) # [Nothing]>;

def Fencing : Spelling<BarrierCases<[SEQUENTIAL], "", "">.Cases
                       # !foreach(r, Reaches, Case<[r.Mode], "fence.acq_rel" # r.Name, [SM70] # r.Needs>)
                       # !foreach(r, Reaches, Case<[r.Mode], r.Barrier, r.Needs>)>;
def : Pat<(fence), (Statement<"${Fencing}">)>;

//===--- Address spaces -------------------------------------------------------------------------------------------===//

class Memory<ValueType pointer, string name, string loading = "", bit isWritable = true> {
  ValueType Pointer = pointer;
  string Name = name;
  // Other threads can write it, so that ordering matters.
  bit IsShared = !not(!empty(loading));
  bit IsWritable = isWritable;
  // A base, which may be a variable, and a constant offset.
  Filter Address = PatLeaf<"address", [pointer]>;
  string Before = !if(IsShared, "${FenceBefore}", "");
  string After = !if(IsShared, "${FenceAfter}", "");
  string Load = Before # "ld" # name # loading;
  string Store = Before # "st" # name # !if(IsShared, "${Storing}", "");
}
defvar Memories = [Memory<ptr, "", "${Loading}">, Memory<global_ptr, ".global", "${LoadingGlobal}">,
                   Memory<shared_ptr, ".shared", "${Loading}">, Memory<local_ptr, ".local">,
                   Memory<constant_ptr, ".const", "", false>, Memory<param_ptr, ".param", "", false>];

def TakeAddress : Hook;
foreach op = [slot_address, global_address, function_address] in
  def : Pat<(op), (Custom<TakeAddress>)>;

//===--- Loads and stores -----------------------------------------------------------------------------------------===//

class Unit<int size, RegisterClass registers, list<ValueType> types> {
  int Size = size;
  RegisterClass Registers = registers;
  list<ValueType> Types = types;
  // A loaded byte is zero-extended.
  string Type = !if(!eq(size, 8), ".u8", ".b" # size);
}
defvar Units = [Unit<8, B16, [i8]>, Unit<16, B16, [i16, f16, bf16]>, Unit<32, B32, InB32.Types>,
                Unit<64, B64, InB64.Types>];

// Within braces, integer and float constants do not mix. This gives any constant as an integer.
def raw : PatLeaf<"raw_bits">;

foreach m = Memories in {
  foreach unit = Units in {
    defvar types = TypeSet<unit.Types>;
    def : Pat<(types (load m.Address:$p)), (Text<unit.Registers, m.Load # unit.Type # " $0, [$1]" # m.After> $p)>;
    if m.IsWritable then
      def : Pat<(store m.Address:$p, types:$a), (Statement<m.Store # unit.Type # " [$1], $2"> $p, $a)>;

    foreach count = !if(!eq(unit.Size, 64), [2], [2, 4]) in {
      defvar vector = ".v" # count # unit.Type;
      def : Pat<(Results<count, unit.Types> (load_vector m.Address:$p)),
                (Statement<m.Load # vector # " {$0}, [$1]" # m.After> $p)>;
      if !and(m.IsWritable, !eq(count, 2)) then
        def : Pat<(store_vector m.Address:$p, (types raw:$a), raw:$b),
                  (Statement<m.Store # vector # " [$1], {$2, $3}"> $p, $a, $b)>;
      if !and(m.IsWritable, !eq(count, 4)) then
        def : Pat<(store_vector m.Address:$p, (types raw:$a), raw:$b, raw:$c, raw:$d),
                  (Statement<m.Store # vector # " [$1], {$2, $3, $4, $5}"> $p, $a, $b, $c, $d)>;
    }
  }

  // A load extends into a wider register, and a store takes the low bits of one.
  foreach n = [Byte, Short, Int] in {
    foreach s = Signs in
      foreach to = !filter(wider, Integers, !gt(wider.Size, n.Size)) in
        def : Pat<(to.Type (s.Extend (n.Type (load m.Address:$p)))),
                  (Text<to.Registers, m.Load # "." # s.Letter # n.Size # " $0, [$1]" # m.After> $p)>;
    if m.IsWritable then
      def : Pat<(store m.Address:$p, (n.Type (trunc $a))),
                (Statement<m.Store # ".b" # n.Size # " [$1], $2"> $p, $a)>;
  }
}

//===--- Atomics --------------------------------------------------------------------------------------------------===//

class AtomicText<Memory m, string operation, string operands> {
  string Text = m.Before # "atom${Updating}" # m.Name # "." # operation # " " # operands # m.After;
}

multiclass Update<Memory m, ModeValue combiner, Filter types, RegisterClass registers, string operation> {
  def : Pat<(With<[combiner]> (types (atomic m.Address:$p, $a))),
            (Instruction<AtomicText<m, operation, "$0, [$1], $2">.Text # ";", registers,
                         !if(!lt(!find(operation, "noftz"), 0), NoHook, InRegisters)> $p, $a)>;
}

// An addition that the processor cannot do atomically, by retrying. `sum` sets %new from %old and `$2`.
multiclass Retried<Memory m, ValueType type, RegisterClass registers, string sum> {
  defvar b = "b" # registers.Bits;
  let Priority = -1 in
  def : Pat<(With<[COMBINE_ADD]> (type (atomic m.Address:$p, $a))),
            (Instruction<"{\n.reg ." # b # " %old, %new;\nld.volatile" # m.Name # "." # b # " %new, [$1];\n" #
                         "%retry: mov." # b # " %old, %new;\n" # sum # ";\n" #
                         AtomicText<m, "cas." # b, "%new, [$1], %old, %new">.Text # ";\n" #
                         "setp.ne." # b # " %p0, %new, %old;\n@%p0 bra %retry;\nmov." # b # " $0, %old;\n}",
                         registers, InRegisters> $p, $a)>;
}

foreach m = !filter(each, Memories, each.IsShared) in {
  foreach n = Wide in {
    defvar types = TypeSet<[n.Type]>;
    defvar storage = !if(!eq(n.Size, 32), InB32, InB64);
    defm : Update<m, COMBINE_EXCHANGE, storage, n.Registers, "exch.b" # n.Size>;
    defm : Update<m, COMBINE_ADD, types, n.Registers, "add.u" # n.Size>;
    foreach combiner = [COMBINE_AND, COMBINE_OR, COMBINE_XOR] in
      defm : Update<m, combiner, types, n.Registers, combiner.Spelling # ".b" # n.Size>;
    foreach combiner = [COMBINE_SMIN, COMBINE_SMAX, COMBINE_UMIN, COMBINE_UMAX] in
      defm : Update<m, combiner, types, n.Registers,
                    !substr(combiner.Spelling, 1) # "." # !substr(combiner.Spelling, 0, 1) # n.Size>;
  }
  defm : Update<m, COMBINE_INCREMENT, TypeSet<[i32]>, B32, "inc.u32">;
  defm : Update<m, COMBINE_DECREMENT, TypeSet<[i32]>, B32, "dec.u32">;
  defm : Update<m, COMBINE_ADD, TypeSet<[f32]>, B32, "add.f32">;
  defm : Update<m, COMBINE_ADD, TypeSet<[f64]>, B64, "add.f64">;
  foreach format = [Half, Brain] in {
    defm : Update<m, COMBINE_ADD, TypeSet<[format.Scalar]>, B16, "add.noftz." # format.Name>;
    defm : Update<m, COMBINE_ADD, TypeSet<[format.Pair]>, B32, "add.noftz." # format.Name # "x2">;
  }

  defm : Retried<m, f64, B64, "add.rn.f64 %new, %old, $2">;
  defm : Retried<m, bf16, B16, "mov.b16 %h0, 0x3f80; fma.rn.bf16 %new, %old, %h0, $2">;
  defm : Retried<m, bf16x2, B32, "mov.b32 %r0, 0x3f803f80; fma.rn.bf16x2 %new, %old, %r0, $2">;

  foreach n = [Short, Int, Long] in
    def : Pat<(n.Type (compare_swap m.Address:$p, $expected, $a)),
              (Text<n.Registers, AtomicText<m, "cas.b" # n.Size, "$0, [$1], $2, $3">.Text> $p, $expected, $a)>;
}
