// A flag and its data that share a vector travel in one access, and no element is cut in two.
// ptx: 3x ld.global.volatile.v2.b64
// ptx: 3x st.global.volatile.v2.b64
// ptx: 1x ld.global.volatile.b64
// ptx: 1x st.global.volatile.b64
// ptx: 1x ld.global.volatile.b32
// no-ptx: .local

// run: wide<<<1, 1>>>(u64[1, 0x200000003, 0, 0] -> [1, 0x200000003, 0x200000003, 1], f32[1..5, 0; 4] -> [1..5, 4, 3, 2, 1])
extern "C" __global__ void wide(ulonglong2 *pairs, float4 *quads) {
  const ulonglong2 pair = __ldcv(pairs);
  __stwt(pairs + 1, make_ulonglong2(pair.y, pair.x));
  const float4 quad = __ldcg(quads);
  __stcg(quads + 1, make_float4(quad.w, quad.z, quad.y, quad.x));
}

// run: narrow<<<1, 1>>>(i32[5, 6, 0, 0] -> [5, 6, 11, 5], u8[1..5])
extern "C" __global__ void narrow(int2 *pairs, uchar4 *bytes) {
  const int2 pair = __ldcg(pairs);
  const uchar4 four = __ldcg(bytes);
  __stcg(pairs + 1, make_int2(pair.x + pair.y, four.x + four.w));
}

// run: integer<<<1, 1>>>(i64[-1, 4] -> [0, 5])
extern "C" __global__ void integer(volatile __int128 *p) { *p = *p + 1; }
