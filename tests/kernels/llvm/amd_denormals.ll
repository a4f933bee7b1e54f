; The hardware's f32 reciprocal root takes a denormal as zero, and so gives the largest float once it is clamped.
target triple = "amdgcn-amd-amdhsa"

; run: clamped<<<1, 1>>>(f32 1e-40, f32[0] -> [0x7f7fffff])
; run: clamped<<<1, 1>>>(f32 4, f32[0] -> [0.5])
define amdgpu_kernel void @clamped(float %x, ptr addrspace(1) %out) {
  %root = call float @llvm.amdgcn.rsq.clamp.f32(float %x)
  store float %root, ptr addrspace(1) %out
  ret void
}

declare float @llvm.amdgcn.rsq.clamp.f32(float)
