; Phis, switches, cycles with two entries, and code that a constant rules out.

; Each phi takes the other's old value. The block that defines `%count` is written last.
; run: swaps<<<1, 3>>>(i32[0; 3] -> [12, 21, 12])
define ptx_kernel void @swaps(ptr %p) {
  br label %start
loop:
  %a = phi i32 [ 1, %start ], [ %b, %loop ]
  %b = phi i32 [ 2, %start ], [ %a, %loop ]
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %count
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  %tens = mul i32 %a, 10
  %r = add i32 %tens, %b
  %own = getelementptr i32, ptr %p, i32 %count
  store i32 %r, ptr %own
  ret void
start:
  %count = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
}
; ptx: 1x nounroll
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; run: switches<<<1, 6>>>(i32[0; 6] -> [7, 5, 5, 9, 7, 5])
define ptx_kernel void @switches(ptr %p) {
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = zext i32 %1 to i96
  switch i96 %2, label %4 [ i96 1, label %5  i96 2, label %5  i96 3, label %3 ]
3:
  br label %5
4:
  switch i32 %1, label %5 [ i32 0, label %other  i32 4, label %other ]
other:
  br label %5
5:
  %6 = phi i32 [ 5, %0 ], [ 5, %0 ], [ 9, %3 ], [ 5, %4 ], [ 7, %other ]
  %7 = getelementptr i32, ptr %p, i32 %1
  store i32 %6, ptr %7
  ret void
}

; The constant enters the cycle at the block that comes later in it.
; run: two_entries<<<1, 1>>>(i32[1] -> [22])
define ptx_kernel void @two_entries(ptr %p) {
entry:
  %x = load i32, ptr %p
  br i1 false, label %adds, label %doubles
adds:
  %a = phi i32 [ %x, %entry ], [ %twice, %doubles ]
  %more = add i32 %a, 3
  br label %doubles
doubles:
  %b = phi i32 [ %x, %entry ], [ %more, %adds ]
  %twice = shl i32 %b, 1
  %is_small = icmp ult i32 %twice, 20
  br i1 %is_small, label %adds, label %done
done:
  %r = sub i32 %twice, 4
  store i32 %r, ptr %p
  ret void
}

@name = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)

; run: reflects<<<1, 1>>>(i32[0] -> [1])
define ptx_kernel void @reflects(ptr %p) {
  %arch = call i32 @__nvvm_reflect(ptr @name)
  %is_future = icmp ugt i32 %arch, 5000
  br i1 %is_future, label %future, label %present
future:
  call void @llvm.nvvm.not.invented.yet()
  br label %future
present:
  store i32 1, ptr %p
  ret void
}
