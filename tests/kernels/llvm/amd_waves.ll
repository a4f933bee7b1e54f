; Values of any type move between lanes a word at a time.
; targets: gfx90a gfx1100
target triple = "amdgcn-amd-amdhsa"

; run: across<<<1, 4>>>(i64[5, 0x700000001, -3, 2] -> [0x700000001; 4], i64[0] -> [0x700000005])
define amdgpu_kernel void @across(ptr addrspace(1) %p, ptr addrspace(1) %total) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %p, i32 %t
  %x = load i64, ptr addrspace(1) %own, align 8
  %second = call i64 @llvm.amdgcn.readlane.i64(i64 %x, i32 1)
  %sum = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %x, i32 0)
  store i64 %second, ptr addrspace(1) %own, align 8
  store i64 %sum, ptr addrspace(1) %total, align 8
  ret void
}
