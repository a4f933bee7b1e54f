// A tile's load or store names its space wherever that is known, since ptxas does not infer it.
// targets: sm_80
// not-amd: it needs inline PTX
#include <mma.h>
using namespace nvcuda::wmma;

__device__ void move_tile(double *to, const double *from) {
  fragment<accumulator, 8, 8, 4, double> tile;
  load_matrix_sync(tile, from, 8, mem_row_major);
  store_matrix_sync(to, tile, 8, mem_row_major);
}

// run: relay<<<1, 32>>>(f64[0; 64] -> [0..64], f64[0..64], i32 1)
// ptx: 1x load.c.sync.aligned.row.m8n8k4.global.f64
// ptx: 1x load.c.sync.aligned.row.m8n8k4.shared.f64
// ptx: 1x load.c.sync.aligned.row.m8n8k4.f64
// ptx: 2x store.d.sync.aligned.row.m8n8k4.shared.f64
// ptx: 1x store.d.sync.aligned.row.m8n8k4.global.f64
extern "C" __global__ void relay(double *out, const double *in, int is_staged) {
  __shared__ __align__(32) double stage[128];
  move_tile(stage, in);
  move_tile(stage + 64, is_staged ? stage : in);
  move_tile(out, stage + 64 * is_staged);
}
