; NVIDIA's own intrinsics, inline PTX and line information.
; targets: sm_90a
; not-amd: these are PTX instructions
; options: -lineinfo
target datalayout = "e-p3:32:32-i64:64"

; ptx: .global .b32 declared_outside;
module asm ".global .b32 declared_outside;"

@tile = internal addrspace(3) global [128 x i16] undef, align 128
@barrier = internal addrspace(3) global i64 undef, align 8

; A bulk copy brings a tile, which comes back transposed: lane 1 has rows 2 and 3 of column 0.
; run: transposes<<<1, 32>>>(u16[0..64], u16[0; 4] -> [0, 8, 16, 24])
define ptx_kernel void @transposes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %election = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  %leads = extractvalue { i32, i1 } %election, 1
  br i1 %leads, label %start, label %meet
start:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 128)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) @tile, ptr addrspace(3) @barrier, ptr addrspace(1) %in, i32 128, i64 0, i1 false)
  br label %meet
meet:
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 32)
  br label %wait
wait:
  %is_there = call i1 @llvm.nvvm.mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 0)
  br i1 %is_there, label %read, label %wait
read:
  %row = and i32 %t, 7
  %address = getelementptr [8 x i16], ptr addrspace(3) @tile, i32 %row
  %pair = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.trans.b16.p3(ptr addrspace(3) %address)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %writes = icmp ult i32 %t, 2
  call void asm sideeffect "@$2 st.global.b32 [$0], ${1};", "l,r,b"(ptr addrspace(1) %own, i32 %pair, i1 %writes)
  ret void
}

; run: converts<<<1, 1>>>(f16[9, 9] -> [0, 1.5], f32 1.5, f32 -2)
; ptx: .file 2 "/models/model.py"
; ptx: .loc 2 12 5
define ptx_kernel void @converts(ptr %p, float %high, float %low) !dbg !2 {
  %pair = call <2 x half> @llvm.nvvm.ff2f16x2.rn.relu(float %high, float %low), !dbg !3
  %same = call <2 x half> asm "{ .reg .b32 %copy; mov.b32 %copy, $1; mov.b32 $0, %copy; }", "=r,0"(<2 x half> %pair)
    #dbg_value(<2 x half> %same, !4, !DIExpression(), !3)
  store <2 x half> %same, ptr %p
  ret void
}
!1 = !DIFile(filename: "model.py", directory: "/models")
!2 = distinct !DISubprogram(name: "converts", file: !1, line: 10, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!3 = !DILocation(line: 12, column: 5, scope: !2)
!4 = !DILocalVariable(name: "odd ) name", scope: !2)

; ptx: .extern .func use(.param .b64 %a0)
; ptx: alloca.u64
declare void @use(ptr)
define void @grows(i32 %count) {
  %bytes = alloca i32, i32 %count
  call void @use(ptr %bytes)
  ret void
}

; Assembly with no instructions takes operands that fit no register.
; run: black_box<<<1, 1>>>(i32[1, 2, 3, 4] -> [2, 4, 6, 8])
define ptx_kernel void @black_box(ptr %p) {
  call void asm sideeffect "", "r,~{memory}"(ptr %p)
  %x = load <4 x i32>, ptr %p, align 4
  %same = call <4 x i32> asm "// keeps $0", "=r,0"(<4 x i32> %x)
  %twice = add <4 x i32> %x, %same
  store <4 x i32> %twice, ptr %p, align 4
  ret void
}

; The mode looks like a type, which a name may end in.
; run: forward_four<<<1, 1>>>(u32[0x33221100] -> [0x44332211], u32 0x77665544)
define ptx_kernel void @forward_four(ptr %p, i32 %high) {
  %low = load i32, ptr %p
  %bytes = call i32 @llvm.nvvm.prmt.f4e(i32 %low, i32 %high, i32 1)
  store i32 %bytes, ptr %p
  ret void
}
