; An alloca in a loop makes a new object on each trip.
; targets: sm_52 sm_90
; not-amd: only PTX has a stack that grows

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
