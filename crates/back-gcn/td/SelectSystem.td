// Memory, the launch's numbers, and what lanes do together. `src/lower` has the hooks.

//===--- Memory ---------------------------------------------------------------------------------------------------===//

def Address : PatLeaf<"address">;
foreach name = ["Load", "Store", "Atomic", "Fence"] in def Memory # name : Pseudo;
def : Pat<(load Address:$p), (MemoryLoad $p)>;
def : Pat<(load_vector Address:$p), (MemoryLoad $p)>;
def : Pat<(store Address:$p, $a), (MemoryStore $p, $a)>;
def : Pat<(store_vector Address:$p, $a, $b), (MemoryStore $p, $a, $b)>;
def : Pat<(store_vector Address:$p, $a, $b, $c), (MemoryStore $p, $a, $b, $c)>;
def : Pat<(store_vector Address:$p, $a, $b, $c, $d), (MemoryStore $p, $a, $b, $c, $d)>;
def : Pat<(atomic Address:$p, $a), (MemoryAtomic $p, $a)>;
def : Pat<(compare_swap Address:$p, $expected, $new), (MemoryAtomic $p, $new, $expected)>;
def : Pat<(fence), (MemoryFence)>;

// These are computed on entry.
def NoCode : Pseudo;
foreach leaf = [slot_address, global_address, function_address] in def : Pat<(leaf), (NoCode)>;

// A generic address in LDS or scratch has that aperture as its high word.
def SharedAperture : Pseudo;
def PrivateAperture : Pseudo;
def Arguments : Pseudo;
def InMemory : TypeSet<[global_ptr, constant_ptr]>;
def : Pat<(ptr (space_cast InMemory:$p)), (Reuse $p)>;
def : Pat<(ptr (space_cast shared_ptr:$p)), (Pair $p, (SharedAperture))>;
def : Pat<(ptr (space_cast local_ptr:$p)), (Pair $p, (PrivateAperture))>;
def : Pat<(ptr (space_cast param_ptr:$p)), (v_mad_u64_u32 $p, 1, (Arguments))>;
defvar ArgumentLow = (v_add_co_u32 $p, (Arguments));
def : Pat<(ptr (space_cast param_ptr:$p)),
          (Pair ArgumentLow, (v_add_co_ci_u32 0, (HighWord (Arguments)), (CarryOf ArgumentLow)))>;
def : Pat<(InMemory (space_cast $p)), (Reuse $p)>;
def : Pat<(TypeSet<[shared_ptr, local_ptr]> (space_cast $p)), (LowWord $p)>;
def : Pat<(param_ptr (space_cast $p)), (v_sub_co_u32 $p, (Arguments))>;
def : Pat<(is_space $p, shared_ptr), (v_cmp_eq_u32 (SharedAperture), (HighWord $p))>;
def : Pat<(is_space $p, local_ptr), (v_cmp_eq_u32 (PrivateAperture), (HighWord $p))>;
defvar NotShared = (v_cmp_ne_u32 (SharedAperture), (HighWord $p));
defvar NotPrivate = (v_cmp_ne_u32 (PrivateAperture), (HighWord $p));
defm : ByWave<(is_space $p, global_ptr), (s_and_b32 NotShared, NotPrivate), (s_and_b64 NotShared, NotPrivate)>;

//===--- The launch -----------------------------------------------------------------------------------------------===//

def LaunchValue : Pseudo;
def : Pat<(param), (LaunchValue)>;
foreach axis = ["x", "y", "z"] in foreach name = ["thread", "block_size", "block", "grid_size", "global_offset"] in
  def : Pat<(special !cast<SpecialRegister>(axis # "_" # name)), (LaunchValue)>;
foreach register = [dynamic_shared_bytes, work_dimensions] in def : Pat<(special register), (LaunchValue)>;

//===--- Warps ----------------------------------------------------------------------------------------------------===//
// A warp is 32 lanes: half of a wave before RDNA. Masks of members, and a shuffle's control word, are applied in IR.

defvar LaneOfHalf = (v_mbcnt_lo_u32_b32 -1, 0);
defvar LaneOfWave = (v_mbcnt_hi_u32_b32 -1, LaneOfHalf);
defvar FirstLaneOfWarp = (v_and_b32 32, LaneOfWave);
defm : ByWave<(special lane), LaneOfHalf, (v_and_b32 31, LaneOfWave)>;
defm : ByWave<(shuffle_index $members, $value, $lane, $control),
    (ds_bpermute_b32 (v_lshlrev_b32 2, $lane), $value),
    (ds_bpermute_b32 (v_add_lshl_u32 FirstLaneOfWarp, $lane, 2), $value)>;
defm : ByWave<(ballot $members, $c),
    (s_and_b32 $c, (ActiveLanes)), (LowWord (v_lshrrev_b64 FirstLaneOfWarp, (s_and_b64 $c, (ActiveLanes))))>;
def : Pat<(ballot $members, $c), (LowWord (v_lshr_b64 (s_and_b64 $c, (ActiveLanes)), FirstLaneOfWarp))>;

//===--- Control --------------------------------------------------------------------------------------------------===//

def Barrier : Pseudo;
def Trap : Pseudo;
def Breakpoint : Pseudo;
def Sleep : Pseudo;
def : Pat<(barrier 0), (Barrier)>;
def : Pat<(trap), (Trap)>;
def : Pat<(breakpoint), (Breakpoint)>;
def : Pat<(sleep $nanoseconds), (Sleep)>;
// The lanes of a wave are in step already.
def : Pat<(warp_sync $members), (NoCode)>;
foreach terminator = [jump, unreachable] in def : Pat<(terminator), (NoCode)>;

def CallFunction : Pseudo;
def ReturnResults : Pseudo;
def InlineAssembly : Pseudo;
foreach op = [call, call_indirect] in def : Pat<(op variable_ops), (CallFunction)>;
def : Pat<(return variable_ops), (ReturnResults)>;
def : Pat<(asm variable_ops), (InlineAssembly)>;
