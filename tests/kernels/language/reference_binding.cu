// Which object a reference binds to, and which temporaries a declaration keeps alive.

struct Handle {
  int *target;
  __device__ operator int &() const { return *target; }
};

struct Logged {
  int *log;
  int values[2];
  __device__ ~Logged() { ++*log; }
};

// run: bind<<<1, 1>>>(i32[0; 4] -> [1, 5, 1, 1], i32 1)
extern "C" __global__ void bind(int *out, int one) {
  int *pointer = out;
  const int *const &view = pointer;
  pointer++;
  out[0] = view - out;

  int other = 0;
  (one ? Handle{out + 1} : other) = 5;

  int ended = 0;
  const int *dangling = Logged{&ended}.values;
  out[2] = ended;
  const int &element = Logged{&ended}.values[0];
  out[3] = ended;
}
