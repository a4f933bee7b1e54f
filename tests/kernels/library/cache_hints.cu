// run: copy<<<1, 1>>>(f32[1..9], f32[0; 8] -> [1..9])
// ptx: ld.global.nc.v4
// ptx: ld.global.volatile
// no-ptx: .local
extern "C" __global__ void copy(float *from, float *to) {
  __stcs((float4 *)to, __ldg((float4 *)from));
  __stcg((float2 *)to + 2, __ldcg((float2 *)from + 2));
  __stwt(to + 6, __ldcv(from + 6));
  __stwb(to + 7, __ldca(from + 7));
}
