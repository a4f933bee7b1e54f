// A class of the program's own gets none of the operators of the library's class of that name.
// targets: sm_90

struct __half { unsigned short bits; };

__device__ __half sum(__half a, __half b) {
  return a + b; // error: cannot be applied
}
