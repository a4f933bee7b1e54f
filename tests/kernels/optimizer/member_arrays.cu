// An element of a member array is aligned by its place in the object.

struct alignas(8) Pair { float parts[2]; };
struct __attribute__((packed)) Record { char tag; short numbers[2][2]; };

// run: swap<<<1, 2>>>(f32[1, 2, 3, 4] -> [2, 1, 4, 3])
// ptx: 1x ld.global.v2.b32
// ptx: 1x st.global.v2.b32
extern "C" __global__ void swap(Pair *pairs) {
  Pair &pair = pairs[threadIdx.x];
  const float first = pair.parts[0], second = pair.parts[1];
  *pair.parts = second;
  pair.parts[1] = first;
}

// run: packed<<<1, 2>>>(u8[9, 1, 0, 2, 0, 3, 0, 4, 1] -> [9, 3, 0, 4, 1, 3, 0, 4, 1])
extern "C" __global__ void packed(Record *record) { record->numbers[0][threadIdx.x] = record->numbers[1][threadIdx.x]; }
