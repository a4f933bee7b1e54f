// Memory, control flow and shaders. `src/lower` has the hooks.

def Address : PatLeaf<"address">;
foreach name = ["Load", "Store", "Atomic", "Fence"] in def Memory # name : Pseudo;
def : Pat<(load Address:$p), (MemoryLoad $p)>;
def : Pat<(load_vector Address:$p), (MemoryLoad $p)>;
let Needs = [Compute] in {
  def : Pat<(store_vector Address:$p, $a, $b), (MemoryStore $p, $a, $b)>;
  def : Pat<(store_vector Address:$p, $a, $b, $c, $d), (MemoryStore $p, $a, $b, $c, $d)>;
  def : Pat<(atomic Address:$p, $a), (MemoryAtomic $p, $a)>;
  def : Pat<(compare_swap Address:$p, $expected, $new), (MemoryAtomic $p, $new, $expected)>;
}
def : Pat<(store Address:$p, $a), (MemoryStore $p, $a)>;
def : Pat<(fence), (MemoryFence)>;

def InputRegister : Pseudo;
def : Pat<(param), (InputRegister)>;
foreach axis = ["x", "y", "z"] in foreach name = ["thread", "block"] in
  def : Pat<(special !cast<SpecialRegister>(axis # "_" # name)), (InputRegister)>;

//===--- Control --------------------------------------------------------------------------------------------------===//

foreach name = ["Barrier", "Trap", "NoCode", "Leave", "TestTruth", "TestIntegers"] in def !cast<string>(name) : Pseudo;
def : Pat<(barrier 0), (Barrier)>, Requires<[Compute]>;
def : Pat<(trap), (Trap)>, Requires<[Compute]>;
// The lanes of a wave are in step already.
def : Pat<(warp_sync $members), (NoCode)>;
def : Pat<(sleep $nanoseconds), (NoCode)>;
foreach terminator = [jump, unreachable] in def : Pat<(terminator), (NoCode)>;
def : Pat<(return variable_ops), (Leave)>;
def : Pat<(branch $truth), (TestTruth $truth)>;
def : Pat<(branch (icmp:$mode $a, $b)), (TestIntegers $a, $b)>;

//===--- Shaders --------------------------------------------------------------------------------------------------===//

def : Pat<(amdgpu_mul Src:$a, Src:$b), (Mul $a, $b)>;

// Vectors are GPRs, whose channels the hooks fill and read.
foreach name = ["DotProduct", "CubeAxes", "ReadTexture", "ReadConstant", "WriteOutput", "Reserve", "Discard"] in
  def !cast<string>(name) : Pseudo;
def : Pat<(amdgpu_dp4 variable_ops), (DotProduct)>;
def : Pat<(amdgpu_cube variable_ops), (CubeAxes)>;
foreach name = ["tex", "txb", "txl", "txd", "txf", "txq", "ddx", "ddy"] in
  def : Pat<(!cast<Intrinsic>("amdgpu_" # name) variable_ops), (ReadTexture)>;
def : Pat<(amdgpu_load_const $index), (ReadConstant $index)>;
def : Pat<(amdgpu_store_output $value, $index), (WriteOutput $value, $index)>;
def : Pat<(amdgpu_reserve_reg $index), (Reserve $index)>;
def : Pat<(amdgpu_kill Src:$a), (Discard $a)>;
