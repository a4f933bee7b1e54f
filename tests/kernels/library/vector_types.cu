// run: build<<<1, 1>>>(f32[0; 4] -> [1, 2, 3, 4], u32[0; 3] -> [7, 1, 1])
static_assert(sizeof(char3) == 3 && alignof(char3) == 1 && alignof(char4) == 4, "");
static_assert(sizeof(float3) == 12 && alignof(float2) == 8 && alignof(float4) == 16, "");
static_assert(sizeof(double4) == 32 && alignof(double4) == 16 && alignof(double4_32a) == 32, "");
static_assert(sizeof(long2) == 16 && sizeof(dim3) == 12 && sizeof(size_t) == 8, "");

extern "C" __global__ void build(float4 *vector, uint3 *shape) {
  *vector = make_float4(1, 2, 3, 4);
  *shape = dim3(7);
}

// A maker reads all its arguments first, and is a function like any other. The attribute is the library's alone.
struct Scaled { float x, y; };
[[ws::aggregate]] __device__ Scaled make_scaled(float x, float y) { return {2 * x, 2 * y}; }

// run: makers<<<1, 1>>>(f32[1, 2, 0, 0, 0] -> [2, 1, 3, 4, 12])
extern "C" __global__ void makers(float2 *pairs) {
  pairs[0] = make_float2(pairs[0].y, pairs[0].x);
  float2 (*volatile maker)(float, float) = make_float2;
  pairs[1] = maker(3, 4);
  pairs[2].x = make_scaled(5, 6).y;
}
