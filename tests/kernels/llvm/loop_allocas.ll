; An alloca in a loop makes a new object on each trip.
; targets: sm_52 sm_90
; not-amd: only PTX has a stack that grows

; run: chain<<<1, 1>>>(i32[0] -> [10], i32 5)
; ptx: alloca.u64
define ptx_kernel void @chain(ptr %out, i32 %count) {
entry:
  br label %build
build:
  %i = phi i32 [ 0, %entry ], [ %next, %build ]
  %before = phi ptr [ null, %entry ], [ %node, %build ]
  %node = alloca { ptr, i32 }
  %field = getelementptr { ptr, i32 }, ptr %node, i32 0, i32 1
  store ptr %before, ptr %node
  store i32 %i, ptr %field
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %build, label %walk
walk:
  %at = phi ptr [ %node, %build ], [ %link, %walk ]
  %sum = phi i32 [ 0, %build ], [ %total, %walk ]
  %place = getelementptr { ptr, i32 }, ptr %at, i32 0, i32 1
  %number = load i32, ptr %place
  %total = add i32 %sum, %number
  %link = load ptr, ptr %at
  %goes_on = icmp ne i32 %number, 0
  %is_short = icmp ult i32 %total, 100
  %both = and i1 %goes_on, %is_short
  br i1 %both, label %walk, label %done
done:
  store i32 %total, ptr %out
  ret void
}

; Each lane's array has a length of its own and outlives a call. All trips' arrays together would overflow the stack.
; run: arrays<<<1, 3>>>(i32[0; 3] -> [100, 101, 102], i32 100)
define ptx_kernel void @arrays(ptr %out, i32 %trips) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %last = add i32 %t, 2000
  %length = add i32 %last, 1
  %result = getelementptr i32, ptr %out, i32 %t
  br label %trip
trip:
  %i = phi i32 [ 0, %entry ], [ %next, %trip ]
  %saved = call ptr @llvm.stacksave()
  %array = alloca i32, i32 %length, align 16
  %end = getelementptr i32, ptr %array, i32 %last
  store i32 %t, ptr %end
  %next = add i32 %i, 1
  %sum = call i32 @sum(ptr %end, i32 %next)
  store i32 %sum, ptr %result
  call void @llvm.stackrestore(ptr %saved)
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %trip, label %done
done:
  ret void
}

define internal i32 @sum(ptr %p, i32 %n) noinline {
  %own = alloca i32
  store volatile i32 %n, ptr %own
  %first = load i32, ptr %p
  %second = load volatile i32, ptr %own
  %sum = add i32 %first, %second
  ret i32 %sum
}
