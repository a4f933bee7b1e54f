; A tile's load or store names its space, whether the pointer's type says it or it is inferred.
; targets: sm_80
; not-amd: only NVIDIA has these
target triple = "nvptx64-nvidia-cuda"

@stage = internal addrspace(3) global [64 x double] undef, align 32

; run: relay<<<1, 32>>>(f64[0; 64] -> [0..64], f64[0..64])
; ptx: 2x m8n8k4.global.f64
; ptx: 2x m8n8k4.shared.f64
define ptx_kernel void @relay(ptr %out, ptr %in) {
  %first = call {double, double} @llvm.nvvm.wmma.m8n8k4.load.c.row.f64.p0(ptr %in)
  %a = extractvalue {double, double} %first, 0
  %b = extractvalue {double, double} %first, 1
  call void @llvm.nvvm.wmma.m8n8k4.store.d.row.f64.p3(ptr addrspace(3) @stage, double %a, double %b)
  %second = call {double, double} @llvm.nvvm.wmma.m8n8k4.load.c.row.f64.p3(ptr addrspace(3) @stage)
  %c = extractvalue {double, double} %second, 0
  %d = extractvalue {double, double} %second, 1
  call void @llvm.nvvm.wmma.m8n8k4.store.d.row.f64.p0(ptr %out, double %c, double %d)
  ret void
}

declare {double, double} @llvm.nvvm.wmma.m8n8k4.load.c.row.f64.p0(ptr)
declare {double, double} @llvm.nvvm.wmma.m8n8k4.load.c.row.f64.p3(ptr addrspace(3))
declare void @llvm.nvvm.wmma.m8n8k4.store.d.row.f64.p0(ptr, double, double)
declare void @llvm.nvvm.wmma.m8n8k4.store.d.row.f64.p3(ptr addrspace(3), double, double)
