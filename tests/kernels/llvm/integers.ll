; Integers of odd and large widths, and the intrinsics on them.

; run: odd<<<1, 1>>>(u32[0x00fffff0, 0x00000021, 0; 6] -> [0x00fffff0, 0x21, 0x11, 0xfffffffb, 0x7c1f0, 1, 1, 18])
define ptx_kernel void @odd(ptr %p) {
  %a = load i24, ptr %p, align 4
  %pb = getelementptr i32, ptr %p, i32 1
  %b = load i24, ptr %pb, align 4
  %sum = add i24 %a, %b
  %r0 = zext i24 %sum to i32
  %quotient = sdiv i24 %a, 3
  %r1 = sext i24 %quotient to i32
  %unsigned = udiv i24 %a, %b
  %r2 = zext i24 %unsigned to i32
  %is_less = icmp slt i24 %a, %b
  %r3 = zext i1 %is_less to i32
  %low = trunc i24 %b to i3
  %r4 = sext i3 %low to i32
  %zeros = call i24 @llvm.ctlz.i24(i24 %b, i1 false)
  %r5 = zext i24 %zeros to i32
  %s0 = insertvalue [6 x i32] poison, i32 %r0, 0
  %s1 = insertvalue [6 x i32] %s0, i32 %r1, 1
  %s2 = insertvalue [6 x i32] %s1, i32 %r2, 2
  %s3 = insertvalue [6 x i32] %s2, i32 %r3, 3
  %s4 = insertvalue [6 x i32] %s3, i32 %r4, 4
  %s5 = insertvalue [6 x i32] %s4, i32 %r5, 5
  %out = getelementptr i32, ptr %p, i32 2
  store [6 x i32] %s5, ptr %out
  ret void
}

; (2^64 + 3)^2, and that divided by the same again.
; run: wide<<<1, 1>>>(u64[3, 1, 0; 6] -> [9, 6, 1, 3, 1, 0, 0x8000000000000004, 0x47f0000000000000])
define ptx_kernel void @wide(ptr %p) {
  %a = load i192, ptr %p, align 8
  %square = mul i192 %a, %a
  store i192 %square, ptr %p, align 8
  %root = udiv i192 %square, %a
  %p3 = getelementptr i64, ptr %p, i32 3
  store i192 %root, ptr %p3, align 8
  %turned = call i192 @llvm.fshr.i192(i192 %root, i192 %square, i192 385)
  %low = trunc i192 %turned to i64
  %marked = or i64 %low, -9223372036854775808
  %p6 = getelementptr i64, ptr %p, i32 6
  store i64 %marked, ptr %p6, align 8
  %float = uitofp i192 %square to double
  %p7 = getelementptr i64, ptr %p, i32 7
  store double %float, ptr %p7, align 8
  ret void
}

; Without `nsw`, a sum wraps, and nothing may assume that it grows.
; run: wraps<<<1, 2>>>(i32[2147483647, 5] -> [0, 1])
define ptx_kernel void @wraps(ptr %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %p, i32 %t
  %x = load i32, ptr %own
  %next = add i32 %x, 1
  %grew = icmp sgt i32 %next, %x
  %r = zext i1 %grew to i32
  store i32 %r, ptr %own
  ret void
}

; run: saturates<<<1, 1>>>(i8[100, -100, 100, 1, 0; 8] -> [127, -128, 127, 2, 0, 1, 0, 0, 1, 100, -100, 100])
define ptx_kernel void @saturates(ptr %p) {
  %a = load <4 x i8>, ptr %p
  %sum = call <4 x i8> @llvm.sadd.sat.v4i8(<4 x i8> %a, <4 x i8> %a)
  store <4 x i8> %sum, ptr %p
  %pair = call {<4 x i8>, <4 x i1>} @llvm.umul.with.overflow.v4i8(<4 x i8> %a, <4 x i8> splat (i8 2))
  %overflows = extractvalue {<4 x i8>, <4 x i1>} %pair, 1
  %flags = zext <4 x i1> %overflows to <4 x i8>
  %p4 = getelementptr i8, ptr %p, i32 4
  store <4 x i8> %flags, ptr %p4
  %word = bitcast <4 x i8> %a to i32
  %swapped = call i32 @llvm.bswap.i32(i32 %word)
  %p8 = getelementptr i8, ptr %p, i32 8
  store i32 %swapped, ptr %p8
  ret void
}
