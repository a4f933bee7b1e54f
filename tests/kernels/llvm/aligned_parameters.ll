; The alignment of a pointer parameter lets accesses merge.
target triple = "nvptx64-nvidia-cuda"

; run: pairs<<<1, 2>>>(f32[1, 2, 3, 4], f32[5, 6, 7, 8], f32[0; 2] -> [14, 22])
; ptx: 1x ld.global.v2
define ptx_kernel void @pairs(ptr align 16 %aligned, ptr %plain, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = getelementptr <2 x float>, ptr %aligned, i32 %thread
  %b = getelementptr <2 x float>, ptr %plain, i32 %thread
  %x = load <2 x float>, ptr %a, align 4
  %y = load <2 x float>, ptr %b, align 4
  %both = fadd <2 x float> %x, %y
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float 0.0, <2 x float> %both)
  %place = getelementptr float, ptr %out, i32 %thread
  store float %sum, ptr %place
  ret void
}
