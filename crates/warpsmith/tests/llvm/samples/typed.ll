; Every kind of record in the bitcode of typed pointers. After a change:
;   llvm-as-14 typed.ll -o typed.14.bc && llvm-as-22 typed.ll -o typed.22.bc
source_filename = "typed"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

module asm ".global .b32 outside;"

%link = type { %link*, i16, <2 x half> }

@text = private addrspace(4) constant [4 x i8] c"ab\0A\00"
@weights = weak addrspace(1) global [3 x double] [double 0.5, double -1.0, double 1.0e300], align 16
@ring = global %link { %link* @ring, i16 -7, <2 x half> <half 1.0, half undef> }
@huge = global { i128, fp128, x86_fp80 } { i128 -36893488147419103232, fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001 }
@inside = global i8* getelementptr inbounds (i8, i8* bitcast (%link* @ring to i8*), i64 8)
@dynamic = external addrspace(3) global [0 x i32]
@again = alias i32 (%link*, i8), i32 (%link*, i8)* @measure

declare i32 @elsewhere(i8*, ...)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @llvm.sqrt.f32(float)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

define i32 @measure(%link* byval(%link) align 8 %link, i8 signext %scale) noinline {
  %field = getelementptr inbounds %link, %link* %link, i32 0, i32 1
  %short = load volatile i16, i16* %field, align 2
  %wide = sext i16 %short to i32
  %factor = sext i8 %scale to i32
  %r = mul nsw i32 %wide, %factor
  ret i32 %r
}

define void @kernel(float* noalias %p, i64 addrspace(1)* %counts, i32 %n) #0 !dbg !6 {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !7
  %scratch = alloca [8 x i32], align 16
  %bytes = bitcast [8 x i32]* %scratch to i8*
  call void @llvm.memset.p0i8.i64(i8* align 16 %bytes, i8 1, i64 32, i1 false)
  br label %loop, !dbg !7
later:
  %total = add i32 %next, %called, !dbg !8
  %slot = getelementptr [0 x i32], [0 x i32] addrspace(3)* @dynamic, i32 0, i32 %t
  store atomic i32 %total, i32 addrspace(3)* %slot syncscope("singlethread") release, align 4
  ret void
loop:
  %i = phi i32 [ %t, %entry ], [ %next, %loop ]
  %own = getelementptr float, float* %p, i32 %i
  %x = load float, float* %own, align 4, !invariant.load !{}, !dbg !8
  %root = call afn float @llvm.sqrt.f32(float %x)
  %negated = fneg float %root
  %product = fmul contract float %negated, 0x3FB99999A0000000
  %sum = fadd fast float %product, %x
  %up = call float @llvm.experimental.constrained.fadd.f32(float %sum, float %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %is_small = fcmp ult float %up, 2.0
  %chosen = select i1 %is_small, float %up, float %x
  store float %chosen, float* %own, align 4
  %next = add nuw i32 %i, 32
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %rest, !llvm.loop !9
rest:
  %old = atomicrmw umax i64 addrspace(1)* %counts, i64 77 monotonic, align 8
  %pair = cmpxchg i64 addrspace(1)* %counts, i64 %old, i64 5 acq_rel acquire, align 8
  %found = extractvalue { i64, i1 } %pair, 0
  fence seq_cst
  %lanes = bitcast i64 %found to <4 x i16>
  %mixed = shufflevector <4 x i16> %lanes, <4 x i16> <i16 1, i16 2, i16 3, i16 4>, <2 x i32> <i32 6, i32 1>
  %changed = insertelement <2 x i16> %mixed, i16 9, i32 %t
  %lane = extractelement <2 x i16> %changed, i32 1
  %frozen = freeze i16 %lane
  %copy = call i16 asm "mov.b16 $0, $1;", "=h,h"(i16 %frozen)
  %whole = insertvalue %link zeroinitializer, i16 %copy, 1
  store %link %whole, %link* @ring, align 8
  %measured = call i32 @measure(%link* byval(%link) align 8 @ring, i8 signext -3)
  %called = call i32 (i8*, ...) @elsewhere(i8* addrspacecast (i8 addrspace(4)* getelementptr ([4 x i8], [4 x i8] addrspace(4)* @text, i32 0, i32 1) to i8*), i32 %measured, i8* %bytes)
  switch i32 %called, label %later [ i32 -1, label %never  i32 4, label %entry.again ]
entry.again:
  br label %later
never:
  unreachable
}

attributes #0 = { strictfp "denormal-fp-math-f32"="preserve-sign,preserve-sign" }

!nvvm.annotations = !{!0}
!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!0 = !{void (float*, i64 addrspace(1)*, i32)* @kernel, !"kernel", i32 1}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3, emissionKind: LineTablesOnly)
!3 = !DIFile(filename: "typed.py", directory: "")
!4 = !DISubroutineType(types: !{})
!5 = distinct !DILexicalBlock(scope: !6, file: !3, line: 3)
!6 = distinct !DISubprogram(name: "kernel", file: !3, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !2)
!7 = !DILocation(line: 2, column: 7, scope: !6)
!8 = !DILocation(line: 4, column: 9, scope: !5)
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.count", i32 2}
