; The dialect of LLVM 7, with libNVVM's own forms of intrinsics.
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i64:64:64-i128:128:128-n16:32:64"

%"list node" = type { i32, %"list node"* }

define linkonce_odr i32 @"first value"(%"list node"* byval %".1") {
"entry":
  %"$field" = getelementptr %"list node", %"list node"* %".1", i32 0, i32 0
  %".2" = load i32, i32* %"$field"
  ret i32 %".2"
}

; The last lane has none above it.
; run: neighbours<<<1, 32>>>(i32[0..32] -> [1..32, -1], i32[0] -> [0x7fffffff])
; ptx: .maxntid 32, 1, 1
define void @"neighbours"(i32* %"values", i32* %"mask") {
  %"t" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
  %"own" = getelementptr inbounds i32, i32* %"values", i32 %"t"
  %"node" = alloca %"list node"
  %"start" = bitcast %"list node"* %"node" to i32*
  %"loaded" = load i32, i32* %"own"
  store i32 %"loaded", i32* %"start"
  %"x" = call i32 @"first value"(%"list node"* byval %"node")
  %"pair" = call {i32, i1} @"llvm.nvvm.shfl.sync.i32"(i32 -1, i32 2, i32 %"x", i32 1, i32 31)
  %"above" = extractvalue {i32, i1} %"pair", 0
  %"exists" = extractvalue {i32, i1} %"pair", 1
  %"r" = select i1 %"exists", i32 %"above", i32 -1
  store i32 %"r", i32* %"own"
  %"vote" = call {i32, i1} @"llvm.nvvm.vote.sync"(i32 -1, i32 3, i1 %"exists")
  %"ballot" = extractvalue {i32, i1} %"vote", 0
  store i32 %"ballot", i32* %"mask"
  ret void
}

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
declare {i32, i1} @"llvm.nvvm.shfl.sync.i32"(i32, i32, i32, i32, i32)
declare {i32, i1} @"llvm.nvvm.vote.sync"(i32, i32, i1)

@"llvm.used" = appending global [1 x i8*] [i8* bitcast (void (i32*, i32*)* @"neighbours" to i8*)], section "llvm.metadata"
!nvvm.annotations = !{ !0 }
!0 = !{ void (i32*, i32*)* @"neighbours", !"kernel", i32 1, !"maxntidx", i32 32 }
