; Plain functions: structs and vectors by value, pointers to functions, aliases and further arguments.

%pair = type { i8, double }

; ptx: .visible .func (.param .align 8 .b8 %v[16]) swap(.param .align 16 .b8 %a0[16], .param .b32 %a1)
define %pair @swap(<3 x float> %v, i8 signext %small) noinline {
  %x = extractelement <3 x float> %v, i32 2
  %wide = fpext float %x to double
  %first = insertvalue %pair poison, i8 %small, 0
  %both = insertvalue %pair %first, double %wide, 1
  ret %pair %both
}

; ptx: other_name(
@other_name = alias %pair (<3 x float>, i8), ptr @swap

; It changes only its own copy.
; ptx: .visible .func (.param .b32 %v) spoil(.param .align 1 .b8 %a0[3])
define i32 @spoil(ptr byval([3 x i8]) %bytes) noinline {
  %last = getelementptr i8, ptr %bytes, i32 2
  %old = load i8, ptr %last
  store volatile i8 0, ptr %last
  %r = zext i8 %old to i32
  ret i32 %r
}

; run: passes<<<1, 1>>>(u8[1, 2, 3] -> [1, 2, 3], f64[0; 2] -> [6.5, -2], u64[0])
define ptx_kernel void @passes(ptr %bytes, ptr %out, ptr %scratch) {
  %three = call i32 @spoil(ptr byval([3 x i8]) %bytes)
  store volatile ptr @swap, ptr %scratch
  %callee = load volatile ptr, ptr %scratch
  %pair = call %pair %callee(<3 x float> <float 1.0, float 2.0, float 3.5>, i8 signext -2)
  %small = extractvalue %pair %pair, 0
  %wide = extractvalue %pair %pair, 1
  %added = sitofp i32 %three to double
  %sum = fadd double %wide, %added
  store double %sum, ptr %out
  %second = sitofp i8 %small to double
  %next = getelementptr double, ptr %out, i32 1
  store double %second, ptr %next
  ret void
}

define internal double @weigh(i32 %unused, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %count = va_arg ptr %list, i32
  %weight = va_arg ptr %list, double
  call void @llvm.va_end.p0(ptr %list)
  %factor = sitofp i32 %count to double
  %r = fmul double %factor, %weight
  ret double %r
}

@format = private constant [9 x i8] c"%d %.1f\0A\00"
declare i32 @printf(ptr, ...)

; run: varies<<<1, 1>>>(i64 0x0000000300000002)
; prints: 2 4.5
define ptx_kernel void @varies(ptr byval({ i32, i32 }) align 8 %counts) {
  %both = load <2 x i32>, ptr %counts
  %first = extractelement <2 x i32> %both, i32 0
  %second = extractelement <2 x i32> %both, i32 1
  %product = call double (i32, ...) @weigh(i32 0, i32 %second, double 1.5)
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, double %product)
  ret void
}
