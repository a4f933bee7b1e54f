; A volatile vector is one access if it is aligned to its size.
target triple = "nvptx64-nvidia-cuda"

; run: moves<<<1, 1>>>(i32[1..5], i32[0; 12] -> [1..5, 1..5, 1, 2, 1, 2])
; ptx: 2x ld.global.volatile.v4.b32
; ptx: 2x st.global.volatile.v4.b32
; ptx: 1x st.global.volatile.v2.b32
; ptx: 2x st.global.volatile.b32
define ptx_kernel void @moves(ptr %from, ptr %to) {
  %words = load volatile <4 x i32>, ptr %from, align 16
  store volatile <4 x i32> %words, ptr %to, align 16
  %halves = load volatile <8 x i16>, ptr %from, align 16
  %second = getelementptr i32, ptr %to, i32 4
  store volatile <8 x i16> %halves, ptr %second, align 16
  %pair = load volatile <2 x float>, ptr %from, align 8
  %third = getelementptr i32, ptr %to, i32 8
  store volatile <2 x float> %pair, ptr %third, align 8
  %fourth = getelementptr i32, ptr %to, i32 10
  store volatile <2 x float> %pair, ptr %fourth, align 4
  ret void
}
