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

; Three lanes of the second wave each take one from a counter.
; run: counts<<<1, 128>>>(i32[0; 2] -> [10, 7], i64[0] -> [0x2a])
@counter = internal addrspace(3) global i32 poison
define amdgpu_kernel void @counts(ptr addrspace(1) %p, ptr addrspace(1) %mask) {
entry:
  store i32 10, ptr addrspace(3) @counter
  call void @llvm.amdgcn.s.barrier()
  %wave = call i32 @llvm.amdgcn.wave.id()
  %is_second = icmp eq i32 %wave, 1
  %is_listed = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 42)
  %takes = and i1 %is_second, %is_listed
  br i1 %takes, label %take, label %done
take:
  %old = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) @counter, i1 false)
  %new = load i32, ptr addrspace(3) @counter
  %active = call i64 @llvm.read_register.i64(metadata !0)
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %old, ptr addrspace(1) %p
  store i32 %new, ptr addrspace(1) %second
  store i64 %active, ptr addrspace(1) %mask
  br label %done
done:
  ret void
}

; run: old_floats<<<1, 1>>>(f32[0, 0x7f800000, 3, 6] -> [3, 2, 15, 6] ~ 1e-6)
define amdgpu_kernel void @old_floats(ptr addrspace(1) %p) convergent {
  %entered = call token @llvm.experimental.convergence.entry()
  %x = load <4 x float>, ptr addrspace(1) %p
  %zero = extractelement <4 x float> %x, i32 0
  %infinity = extractelement <4 x float> %x, i32 1
  %three = extractelement <4 x float> %x, i32 2
  %six = extractelement <4 x float> %x, i32 3
  %a = call float @llvm.amdgcn.fma.legacy(float %zero, float %infinity, float %three)
  %b = call float @llvm.amdgcn.fdiv.fast(float %six, float %three)
  %c = call float @llvm.amdgcn.fmad.ftz.f32(float %three, float %three, float %six)
  %with_a = insertelement <4 x float> %x, float %a, i32 0
  %with_b = insertelement <4 x float> %with_a, float %b, i32 1
  %with_c = insertelement <4 x float> %with_b, float %c, i32 2
  call void @llvm.amdgcn.s.barrier() [ "convergencectrl"(token %entered) ]
  store <4 x float> %with_c, ptr addrspace(1) %p
  ret void
}

!0 = !{!"exec"}
