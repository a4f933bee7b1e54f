; AMD's triple, with its address spaces, on any target.
target triple = "amdgcn-amd-amdhsa"

@squares = internal addrspace(4) constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]
@tile = internal addrspace(3) global [4 x i32] poison

; run: looks_up<<<2, 4>>>(i32[0; 8] -> [119, 114, 111, 110, 220, 215, 212, 211], i32[10, 11], i64 0x000000c800000064)
define amdgpu_kernel void @looks_up(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(4) byref([2 x i32]) align 8 %bases) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %entry = getelementptr i32, ptr addrspace(4) @squares, i32 %t
  %square = load i32, ptr addrspace(4) %entry
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 %square, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = xor i32 %t, 3
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %x = load i32, ptr addrspace(3) %other
  %private = alloca [2 x i32], addrspace(5)
  call void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) align 4 %private, ptr addrspace(4) align 4 %bases, i64 8, i1 false)
  %chosen = getelementptr i32, ptr addrspace(5) %private, i32 %block
  %base = load i32, ptr addrspace(5) %chosen
  %given = getelementptr i32, ptr addrspace(4) %in, i32 %block
  %y = load i32, ptr addrspace(4) %given
  %partial = add i32 %x, %y
  %r = add i32 %partial, %base
  %own = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %block, i32 %t
  store i32 %r, ptr addrspace(1) %own
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="1,4" }

; The null of shared memory is all ones, since 0 is an address there. A cast keeps a null a null.
; run: nulls<<<1, 1>>>(i32[0; 3] -> [-1, 1, 0], i64 0, i32 -1, i32 0)
define amdgpu_kernel void @nulls(ptr addrspace(1) %out, i64 %zero, i32 %ones, i32 %first) {
  %generic = inttoptr i64 %zero to ptr
  %narrowed = addrspacecast ptr %generic to ptr addrspace(3)
  store ptr addrspace(3) %narrowed, ptr addrspace(1) %out
  call void @note_if_null(ptr addrspace(1) %out, i32 1, i32 %ones)
  call void @note_if_null(ptr addrspace(1) %out, i32 2, i32 %first)
  ret void
}

define internal void @note_if_null(ptr addrspace(1) %out, i32 %index, i32 %address) {
  %shared = inttoptr i32 %address to ptr addrspace(3)
  %widened = addrspacecast ptr addrspace(3) %shared to ptr
  %is_null = icmp eq ptr %widened, null
  %flag = zext i1 %is_null to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %flag, ptr addrspace(1) %at
  ret void
}
