// run: jumps<<<1, 1>>>()
// run: elements<<<1, 1>>>(i32 1)
struct Counted {
  int *destroyed, values[2][2];
  __device__ ~Counted() { ++*destroyed; }
};

extern "C" __global__ void jumps() {
  int destroyed = 0;
  {
    Counted inner{&destroyed};
    goto after_block;
  }
after_block:
  assert(destroyed == 1);
  for (int i = 0;; i++) {
    Counted inner{&destroyed};
    if (i == 2) goto after_loop;
  }
after_loop:
  assert(destroyed == 4);
  {
    Counted inner{&destroyed};
    goto inside;
  inside:
    assert(destroyed == 4);
  }
  assert(destroyed == 5);
}

extern "C" __global__ void elements(int one) {
  int destroyed = 0;
  {
    using Pair = Counted[2];
    const int &first = Counted{&destroyed, {{1, 2}, {3, 4}}}.values[0][0];
    const int &last = Counted{&destroyed, {{1, 2}, {3, 4}}}.values[one][one];
    const Counted &second = Pair{{&destroyed}, {&destroyed, {{5}}}}[one];
    assert(destroyed == 0 && first == 1 && last == 4 && second.values[0][0] == 5);
    int copy = Counted{&destroyed, {{6, 7}}}.values[0][one];
    assert(destroyed == 1 && copy == 7);
  }
  assert(destroyed == 5);
}
