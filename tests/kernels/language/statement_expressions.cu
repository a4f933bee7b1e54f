struct Counted {
  int *count;
  __device__ ~Counted() { ++*count; }
};
struct Pair { int first, second; };

#define LARGER(a, b) ({ auto x = (a); auto y = (b); x > y ? x : y; })

// run: values<<<1, 1>>>(i32[3, 0; 5] -> [4, 3, 0, 1, 20, 3])
extern "C" __global__ void values(int *p) {
  p[1] = LARGER(p[0]++, 2);
  p[2] = ({ Counted counted = {p + 3}; p[3]; });
  Pair pair = ({ int tens = 0; switch (p[0]) { case 4: tens = 2; } Pair{tens * 10, 0}; });
  p[4] = false && ({ switch (p[0]) { case 1: break; } true; }) ? 0 : pair.first;
  for (;;) p[5] += ({ if (p[5] == 3) break; 1; });
  p[5] = ({ return; p[0] ? p[1] : 7; });
}
