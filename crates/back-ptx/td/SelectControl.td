// Control flow, calls, special registers, barriers, and operations across a warp.

//===--- What needs code ------------------------------------------------------------------------------------------===//

def ReadParameter : Hook;
def CallFunction : Hook;
def InlineAssembly : Hook;
def Jump : Hook;
def BranchIf : Hook;
def BranchUnless : Hook;
def Leave : Hook;

def : Pat<(param), (Custom<ReadParameter>)>;
def : Pat<(call variable_ops), (Custom<CallFunction>)>, Requires<[SM20]>;
def : Pat<(call_indirect variable_ops), (Custom<CallFunction>)>, Requires<[SM20, PTX21]>;
def : Pat<(asm variable_ops), (Custom<InlineAssembly>)>;
def : Pat<(jump), (Custom<Jump>)>;
def : Pat<(branch $p), (Custom<BranchIf> $p)>;
def : Pat<(branch (negated $p)), (Custom<BranchUnless> $p)>;
def : Pat<(return variable_ops), (Custom<Leave>)>;

// ptxas would otherwise let control fall into the next block.
def : Pat<(unreachable), (Statement<"exit">)>;
def : Pat<(trap), (Statement<"trap">)>;
def : Pat<(breakpoint), (Statement<"brkpt">)>;
def : Pat<(sleep $time), (Effect<"nanosleep.u32"> $time)>;

//===--- Special registers ----------------------------------------------------------------------------------------===//

multiclass Read<SpecialRegister register, string name> {
  defvar op = !if(register.CanChange, read_counter, special);
  defvar registers = !if(!eq(register.Type, i64), B64, B32);
  def : Pat<(op register), (Text<registers, "mov.u" # registers.Bits # " $0, %" # name>)>,
        Requires<!cast<NamedRegister>("%" # name).Needs>;
}

foreach axis = ["x", "y", "z"] in {
  defm : Read<!cast<SpecialRegister>(axis # "_thread"), "tid." # axis>;
  defm : Read<!cast<SpecialRegister>(axis # "_block_size"), "ntid." # axis>;
  defm : Read<!cast<SpecialRegister>(axis # "_block"), "ctaid." # axis>;
  defm : Read<!cast<SpecialRegister>(axis # "_grid_size"), "nctaid." # axis>;
}
foreach relation = ["eq", "le", "lt", "ge", "gt"] in
  defm : Read<!cast<SpecialRegister>("lanes_" # relation), "lanemask_" # relation>;
foreach index = 0...3 in
  defm : Read<!cast<SpecialRegister>("performance_counter" # index), "pm" # index>;
defm : Read<lane, "laneid">;
defm : Read<warp_slot, "warpid">;
defm : Read<warps_per_processor, "nwarpid">;
defm : Read<processor, "smid">;
defm : Read<processors, "nsmid">;
defm : Read<grid_id, "gridid">;
defm : Read<dynamic_shared_bytes, "dynamic_smem_size">;
defm : Read<clock, "clock">;
defm : Read<clock64, "clock64">;
defm : Read<global_timer, "globaltimer">;

//===--- Barriers -------------------------------------------------------------------------------------------------===//

def : Pat<(barrier $number), (Effect<"bar.sync"> $number)>;
def : Pat<(barrier_count $p), (Plain<B32, "bar.red.popc.u32"> 0, $p)>;
def : Pat<(barrier_all $p), (Plain<Pred, "bar.red.and.pred"> 0, $p)>;
def : Pat<(barrier_any $p), (Plain<Pred, "bar.red.or.pred"> 0, $p)>;

//===--- Across a warp: before sm_30 its lanes run in step, and there are no masks --------------------------------===//

def : Pat<(warp_sync $mask), (Effect<"bar.warp.sync"> $mask)>;
def : Pat<(warp_sync $mask), (Statement<"membar.cta">)>;

multiclass Shuffle<Op op, string mode> {
  def : Pat<(op $mask, $a, $lane, $control), (Plain<B32, "shfl.sync." # mode # ".b32"> $a, $lane, $control, $mask)>;
}
defm : Shuffle<shuffle_index, "idx">;
defm : Shuffle<shuffle_up, "up">;
defm : Shuffle<shuffle_down, "down">;
defm : Shuffle<shuffle_xor, "bfly">;

multiclass Vote<Op op, RegisterClass result, string mode> {
  def : Pat<(op $mask, $p), (Plain<result, "vote.sync." # mode> $p, $mask)>;
  def : Pat<(op $mask, $p), (Plain<result, "vote." # mode> $p)>;
}
defm : Vote<ballot, B32, "ballot.b32">;
defm : Vote<vote_all, Pred, "all.pred">;
defm : Vote<vote_any, Pred, "any.pred">;
defm : Vote<vote_uniform, Pred, "uni.pred">;

def : Pat<(active_mask), (Plain<B32, "activemask.b32">)>;
def : Pat<(active_mask), (Plain<B32, "vote.ballot.b32"> 1)>;

foreach n = Wide in {
  def : Pat<(match_any $mask, n.Type:$a), (Plain<B32, "match.any.sync.b" # n.Size> $a, $mask)>;
  def : Pat<(match_all $mask, n.Type:$a), (Plain<B32, "match.all.sync.b" # n.Size> $a, $mask)>;
}

// Before sm_80, each member's value is fetched in turn.
multiclass Reduce<ModeValue combiner, string operation> {
  defvar source = (With<[combiner]> (warp_reduce $mask, $a));
  def : Pat<source, (Plain<B32, "redux.sync." # operation> $a, $mask)>;
  def : Pat<source, (Scoped<B32, [{
    .reg .b32 %rest, %total;
    bfind.u32 %r0, $2;
    bfi.b32 %rest, 0, $2, %r0, 1;
    shfl.sync.idx.b32 %total, $1, %r0, 31, $2;
    %next: setp.eq.u32 %p0, %rest, 0;
    @%p0 bra %done;
    bfind.u32 %r0, %rest;
    bfi.b32 %rest, 0, %rest, %r0, 1;
    shfl.sync.idx.b32 %r0, $1, %r0, 31, $2;
    }] # operation # [{ %total, %total, %r0;
    bra %next;
    %done: mov.b32 $0, %total;
  }]> $a, $mask)>;
}
defm : Reduce<COMBINE_ADD, "add.s32">;
defm : Reduce<COMBINE_SMIN, "min.s32">;
defm : Reduce<COMBINE_SMAX, "max.s32">;
defm : Reduce<COMBINE_UMIN, "min.u32">;
defm : Reduce<COMBINE_UMAX, "max.u32">;
defm : Reduce<COMBINE_AND, "and.b32">;
defm : Reduce<COMBINE_OR, "or.b32">;
defm : Reduce<COMBINE_XOR, "xor.b32">;
