; The forms that libNVVM takes and LLVM's own back end does not.
; targets: sm_90
; not-amd: these are PTX instructions

; ptx: .param .align 16 .b8 %a0[8]
define float @first({ float, float } %pair) {
  %x = extractvalue { float, float } %pair, 0
  ret float %x
}

; ptx: .maxclusterrank 4
; ptx: fence.sc.cluster
; ptx: barrier.cluster.arrive.relaxed
; ptx: barrier.cluster.wait
; ptx: isspacep.shared::cluster
; ptx: isspacep.param
define void @clustered(ptr %out, ptr %p) {
  call void @llvm.nvvm.membar(i32 4)
  call void @llvm.nvvm.cluster.barrier(i32 16)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  %any = load ptr, ptr %p
  %is_shared = call i1 @llvm.nvvm.isspacep.cluster_shared(ptr %any)
  %is_constant = call i1 @llvm.nvvm.isspacep.grid_const(ptr %any)
  %either = or i1 %is_shared, %is_constant
  store i1 %either, ptr %out
  ret void
}

; ptx: .explicitcluster
; no-ptx: .reqnctapercluster
define void @any_cluster() {
  ret void
}

declare void @llvm.nvvm.membar(i32)
declare void @llvm.nvvm.cluster.barrier(i32)
declare i1 @llvm.nvvm.isspacep.cluster_shared(ptr)
declare i1 @llvm.nvvm.isspacep.grid_const(ptr)

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @first, !"align", i32 65552}
!1 = !{ptr @clustered, !"kernel", i32 1, !"cluster_max_blocks", i32 4}
!2 = !{ptr @any_cluster, !"kernel", i32 1, !"cluster_dim_x", i32 0, !"cluster_dim_y", i32 0, !"cluster_dim_z", i32 0}
