; Floats: flags, attributes, literals of each release, and intrinsics.

; (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if it is fused, and otherwise 0.
; run: unfused<<<1, 1>>>(f32[1.000244140625] -> [0])
define ptx_kernel void @unfused(ptr %p) {
  %x = load float, ptr %p
  %square = fmul float %x, %x
  %rest = fsub float %square, f0x3F801000
  store float %rest, ptr %p
  ret void
}

; run: fused<<<1, 1>>>(f32[1.000244140625] -> [0x33800000])
define ptx_kernel void @fused(ptr %p) {
  %x = load float, ptr %p
  %rest = call float @llvm.fma.f32(float %x, float %x, float 0xBFF0020000000000)
  store float %rest, ptr %p
  ret void
}

; ptx: 1x fma.rn.ftz.f32
; ptx: 1x div.approx.ftz.f32
; ptx: 1x add.rn.f16x2
define ptx_kernel void @flags(ptr %p, float %x, float %y, <2 x half> %pair) #0 {
  %product = fmul contract float %x, %y
  %sum = fadd contract float %product, %x
  %quotient = fdiv afn float %sum, %y
  store float %quotient, ptr %p
  %twice = fadd <2 x half> %pair, %pair
  %next = getelementptr float, ptr %p, i32 1
  store <2 x half> %twice, ptr %next
  ret void
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }

; run: rounds<<<1, 4>>>(f32[2.5, -0.49999997, 8388609, -1e10] -> [3, -0, 8388609, -1e10], i16[0; 4] -> [2, 0, 32767, -32768])
define ptx_kernel void @rounds(ptr %p, ptr %q) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr float, ptr %p, i32 %t
  %x = load float, ptr %own
  %whole = call float @llvm.round.f32(float %x)
  store float %whole, ptr %own
  %clamped = call i16 @llvm.fptosi.sat.i16.f32(float %x)
  %out = getelementptr i16, ptr %q, i32 %t
  store i16 %clamped, ptr %out
  ret void
}

; The classes are NaN and negative infinity.
; run: classes<<<1, 4>>>(f32[0x7fc00000, 0xff800000, 0x7f800000, 1], u8[9; 4] -> [3, 1, 0, 0])
define ptx_kernel void @classes(ptr %p, ptr %q) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr float, ptr %p, i32 %t
  %x = load float, ptr %own
  %is_in = call i1 @llvm.is.fpclass.f32(float %x, i32 7)
  %most = call float @llvm.maximum.f32(float %x, float -inf)
  %is_nan = fcmp uno float %most, 0.0
  %first = insertelement <8 x i1> zeroinitializer, i1 %is_in, i32 0
  %both = insertelement <8 x i1> %first, i1 %is_nan, i32 1
  %out = getelementptr i8, ptr %q, i32 %t
  store <8 x i1> %both, ptr %out
  ret void
}

declare float @__nv_logf(float)
declare float @__ocml_cos_f32(float)

; run: library<<<1, 1>>>(f32[7.5, 0, 0, 0] -> [1.5, 1808.0424, 2.014903, 0.34663532] ~ 1e-6)
define ptx_kernel void @library(ptr %p) {
  %x = load float, ptr %p
  %a = frem float %x, 2.0
  %b = call float @llvm.exp.f32(float %x)
  %c = call float @__nv_logf(float %x)
  %d = call float @__ocml_cos_f32(float %x)
  %v0 = insertelement <4 x float> poison, float %a, i32 0
  %v1 = insertelement <4 x float> %v0, float %b, i32 1
  %v2 = insertelement <4 x float> %v1, float %c, i32 2
  %v3 = insertelement <4 x float> %v2, float %d, i32 3
  store <4 x float> %v3, ptr %p
  ret void
}

; run: extremes<<<1, 1>>>(f32[2, 0x7fc00001, -3] -> [0x7fffffff, -3, -3])
; ptx: max.NaN.f32
; ptx: min.NaN.f32
define ptx_kernel void @extremes(ptr %p) {
  %all = load <3 x float>, ptr %p, align 4
  %two = extractelement <3 x float> %all, i32 0
  %nan = extractelement <3 x float> %all, i32 1
  %negative = extractelement <3 x float> %all, i32 2
  %most = call float @llvm.maximum.f32(float %two, float %nan)
  %least = call float @llvm.minimum.f32(float %negative, float %two)
  %second = getelementptr float, ptr %p, i32 1
  store float %most, ptr %p
  store float %least, ptr %second
  ret void
}
