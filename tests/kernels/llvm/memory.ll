; Variables with addresses in their values, address spaces, copies and masked accesses.
target triple = "nvptx64-nvidia-cuda"

%node = type <{ i8, ptr, %inner }>
%inner = type { i16, [2 x half] }

@numbers = internal addrspace(1) global [3 x i32] [i32 10, i32 20, i32 30]
@second = internal alias i32, getelementptr (i32, ptr addrspace(1) @numbers, i32 1)
@packed = internal global %node <{ i8 1,
  ptr addrspacecast (ptr addrspace(1) getelementptr inbounds ([3 x i32], ptr addrspace(1) @numbers, i32 0, i32 2) to ptr),
  %inner { i16 -2, [2 x half] [half 0xH3C00, half 2.5] } }>
@table = internal addrspace(4) constant <4 x i4> <i4 1, i4 2, i4 3, i4 -1>
@tile = internal addrspace(3) global [4 x i32] undef
@where = internal addrspace(3) global ptr addrspace(3) undef

; run: variables<<<1, 1>>>(i32[0; 4] -> [30, 20, 2, 0xf321])
define ptx_kernel void @variables(ptr %p) {
  %pointer = load ptr, ptr getelementptr (%node, ptr @packed, i32 0, i32 1), align 1
  %a = load i32, ptr %pointer
  %b = load i32, ptr addrspace(1) @second
  %whole = load %node, ptr @packed
  %half = extractvalue %node %whole, 2, 1, 1
  %c = fptosi half %half to i32
  %nibbles = load i16, ptr addrspace(4) @table
  %d = zext i16 %nibbles to i32
  %addresses = getelementptr i32, ptr %p, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %v0 = insertelement <4 x i32> poison, i32 %d, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %c, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %b, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %a, i32 3
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %v3, <4 x ptr> %addresses, i32 4, <4 x i1> splat (i1 true))
  ret void
}

; run: shares<<<1, 4>>>(i32[1, 2, 3, 4] -> [4, 3, 2, 1])
define ptx_kernel void @shares(ptr addrspace(1) noalias %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %slot = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 0, i32 %t
  store i32 %x, ptr addrspace(3) %slot
  store ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 3), ptr addrspace(3) @where
  call void @llvm.nvvm.barrier0()
  %last = load ptr addrspace(3), ptr addrspace(3) @where
  %back = sub i32 0, %t
  %other = getelementptr i32, ptr addrspace(3) %last, i32 %back
  %y = load i32, ptr addrspace(3) %other
  store i32 %y, ptr addrspace(1) %own
  ret void
}

; run: moves<<<1, 1>>>(u8[0..8] -> [0, 1, 0, 1, 2, 3, 4, 7], i64 2, i64 0, i64 5)
; run: moves<<<1, 1>>>(u8[0..8] -> [3, 4, 5, 6, 7, 5, 6, 7], i64 0, i64 3, i64 5)
; run: moves<<<1, 1>>>(u8[0..8] -> [0..8], i64 1, i64 0, i64 0)
define ptx_kernel void @moves(ptr %p, i64 %to, i64 %from, i64 %count) {
  %target = getelementptr i8, ptr %p, i64 %to
  %source = getelementptr i8, ptr %p, i64 %from
  call void @llvm.memmove.p0.p0.i64(ptr %target, ptr %source, i64 %count, i1 false)
  ret void
}

; The lanes past the buffer's end are not read.
; run: masks<<<1, 1>>>(i32[5, 6] -> [-1, 6], i32 2)
define ptx_kernel void @masks(ptr %p, i32 %count) {
  %mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %count)
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %mask, <4 x i32> splat (i32 -6))
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  store i32 %sum, ptr %p
  ret void
}

; An aligned address does not promise a fourth float.
; run: three_of_four<<<1, 1>>>(f32[1, 2, 4] -> [7, 2, 4])
define ptx_kernel void @three_of_four(ptr %p) {
  %x = load <3 x float>, ptr %p, align 16
  %sum = call float @llvm.vector.reduce.fadd.v3f32(float -0.0, <3 x float> %x)
  store float %sum, ptr %p, align 16
  ret void
}
