// A default capture copies what the body uses, and not what it only measures.
// run: measured<<<1, 1>>>()
struct Counted {
  int *copies;
  __device__ Counted(int *copies) : copies(copies) {}
  __device__ Counted(const Counted &other) : copies(other.copies) { ++*copies; }
  __device__ int size() { return [=] { return sizeof(copies); }(); }
};

extern "C" __global__ void measured() {
  int copies = 0;
  Counted counted(&copies);
  assert([=] { return sizeof(counted) + sizeof(*counted.copies); }() == 12 && copies == 0);
  assert([=] { return sizeof(counted) + *counted.copies; }() == 9 && copies == 1);
  assert(counted.size() == 8);
}
