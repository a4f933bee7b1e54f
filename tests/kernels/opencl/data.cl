// run: rounding<<<1, 1>>>(i32[16777217, -16777217], f32[0; 4] -> [16777218, -16777216, 16777216, -16777218])
kernel void rounding(global int2 *in, global float2 *out) {
  out[0] = convert_float2_rtp(*in);
  out[1] = convert_float2_rtn(*in);
}

// run: saturation<<<1, 1>>>(f32[2.5, -2.5, 3e9, 0x7fc00000], i32[0; 12] -> [2, -2, 2147483647, 0, 3, 0, 255, 0, 2, -2, 127, 0])
kernel void saturation(global float4 *in, global int4 *out) {
  out[0] = convert_int4_sat_rte(*in);
  out[1] = convert_int4(convert_uchar4_sat_rtp(*in));
  out[2] = convert_int4(convert_char4_sat(out[0]));
}

// run: triples<<<1, 1>>>(i16[0..7] -> [0, 6, 5, 4, 4, 5, 6])
kernel void triples(global short *p) { vstore3(vload3(1, p + 1).zyx, 0, p + 1); }

// run: halves<<<1, 1>>>(f16[0, 0, 0, 0, 1, 2, 3] -> [1.0009765625, 2.001953125, 3.001953125, 1, 1, 2, 3])
kernel void halves(global half *p) {
  float3 loaded = vloada_half3(1, p) + 0x1p-14f;
  vstore_half3_rtp(loaded, 0, p);
  vstore_half(loaded.x, 3, p);
}

// run: bits<<<1, 1>>>(u32[0x3f800000, 0x04030201] -> [0x40000000, 0x02010403])
kernel void bits(global uint *p) {
  p[0] = as_uint(as_float(p[0]) * 2);
  p[1] = as_uint(as_ushort2(p[1]).s10);
}

// run: limits<<<1, 1>>>(i64[0, -1, 300, -300], i32[0; 12] -> [0, 127, 127, 127, 0, 0, 255, 0, 0, -1, 127, -128])
kernel void limits(global long4 *in, global int4 *out) {
  out[0] = convert_int4(convert_char4_sat(as_ulong4(*in)));
  out[1] = convert_int4(convert_uchar4_sat(*in));
  out[2] = convert_int4(convert_char4_sat(*in));
}
