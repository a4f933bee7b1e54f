// run: order<<<1, 1>>>()
#include "defined_later.h"

extern "C" __global__ void order() {
  Derived derived;
  assert(overload_after(&derived) == 2 && overload_before(&derived) == 1);
  assert(binding_after() == -2 && binding_before() == 11);
  assert(Outer::size() == 12);
}
