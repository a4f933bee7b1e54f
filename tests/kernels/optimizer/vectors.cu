// run: reverse<<<1, 2>>>(f32[0..8], f32[0; 8] -> [3, 2, 1, 0, 7, 6, 5, 4])
// ptx: 1x ld.global.nc.v4
// ptx: 1x st.global.v4
// no-ptx: cvta
extern "C" __global__ void reverse(const float4 *__restrict__ in, float4 *__restrict__ out) {
  const float4 v = in[threadIdx.x];
  out[threadIdx.x] = make_float4(v.w, v.z, v.y, v.x);
}
