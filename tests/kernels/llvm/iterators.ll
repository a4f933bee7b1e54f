; An iterator's two branches become one, so that the loop unrolls. The one branch that stays is in @chooses.

; run: sums<<<1, 1>>>(i64[1, 2, 3, 4] -> [10, 2, 3, 4])
; ptx: 1x bra
define ptx_kernel void @sums(ptr %p) {
entry:
  br label %ask
ask:
  %total = phi i64 [ 0, %entry ], [ %more, %body ]
  %left = phi i64 [ 4, %entry ], [ %still, %body ]
  %has_any = icmp sgt i64 %left, 0
  br i1 %has_any, label %step, label %answer
step:
  %less = sub nsw i64 %left, 1
  br label %answer
answer:
  %is_valid = phi i1 [ true, %step ], [ false, %ask ]
  %still = phi i64 [ %less, %step ], [ %left, %ask ]
  br i1 %is_valid, label %body, label %done
body:
  %own = getelementptr i64, ptr %p, i64 %still
  %x = load i64, ptr %own, align 8
  %more = add i64 %total, %x
  br label %ask
done:
  %r = add i64 %total, %still
  store i64 %r, ptr %p, align 8
  ret void
}

; A choice between an f32 and a literal needs no f64.
; run: chooses<<<1, 1>>>(f32[1.5] -> [1.5], i32 1)
; no-ptx: f64
define ptx_kernel void @chooses(ptr %p, i32 %flag) {
entry:
  %reads = icmp ne i32 %flag, 0
  br i1 %reads, label %read, label %join
read:
  %x = load float, ptr %p
  %wide = fpext float %x to double
  br label %join
join:
  %either = phi double [ %wide, %read ], [ 1.5, %entry ]
  %narrow = fptrunc double %either to float
  store float %narrow, ptr %p
  ret void
}
