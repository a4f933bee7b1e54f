; Atomics that the hardware has, and those that are retried within a word.

; run: updates<<<2, 32>>>(i32[100, 0] -> [36, 4], u8[1, 0, 250, 7] -> [1, 31, 58, 7], f32[-1] -> [31])
define ptx_kernel void @updates(ptr %words, ptr %bytes, ptr %float) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  atomicrmw sub ptr %words, i32 1 syncscope("device") monotonic
  %counter = getelementptr i32, ptr %words, i32 1
  atomicrmw uinc_wrap ptr %counter, i32 9 seq_cst
  %small = trunc i32 %t to i8
  %second = getelementptr i8, ptr %bytes, i32 1
  atomicrmw umax ptr %second, i8 %small acq_rel
  %third = getelementptr i8, ptr %bytes, i32 2
  atomicrmw add ptr %third, i8 1 syncscope("agent-one-as") monotonic
  %number = uitofp i32 %t to float
  atomicrmw fmax ptr %float, float %number monotonic
  ret void
}

; Just one thread finds the old value.
; run: exchanges<<<1, 32>>>(i16[3, 4] -> [3, 9], i32[0] -> [1])
define ptx_kernel void @exchanges(ptr %p, ptr %winners) {
  %second = getelementptr i16, ptr %p, i32 1
  %pair = cmpxchg weak ptr %second, i16 4, i16 9 release acquire, align 2
  %has_won = extractvalue { i16, i1 } %pair, 1
  %count = zext i1 %has_won to i32
  atomicrmw add ptr %winners, i32 %count monotonic
  ret void
}

; run: private<<<1, 1>>>(i32[12] -> [-9])
; ptx: ld.global.acquire.cta.b32
; ptx: fence.acq_rel.sys
define ptx_kernel void @private(ptr %p) {
  %x = load atomic i32, ptr %p syncscope("block") acquire, align 4
  %slot = alloca i32
  store i32 %x, ptr %slot
  atomicrmw nand ptr %slot, i32 10 seq_cst
  %r = load i32, ptr %slot
  fence release
  store volatile i32 %r, ptr %p
  ret void
}
