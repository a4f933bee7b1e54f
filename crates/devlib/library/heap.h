// `malloc` and `free` for targets whose runtime has none. A block is a power of two, and is reused only as such.

struct __ws_heap_type {
  static constexpr unsigned BYTES = 8 << 20, HEADER = 16;
  unsigned taken;
  // For each size, the offset of the first free block plus one, under a count of changes that tells stale reads apart.
  unsigned long long free_lists[24];
  alignas(HEADER) char blocks[BYTES];
};
__device__ __ws_heap_type __ws_heap;

// A header holds the log of its block's size and, while it is free, the next in its list.
volatile unsigned* __ws_heap_header(unsigned offset) { return (volatile unsigned*)(__ws_heap.blocks + offset); }

bool __ws_heap_relink(unsigned long long* list, unsigned long long seen, unsigned first) {
  return atomicCAS(list, seen, ((seen >> 32) + 1) << 32 | first) == seen;
}

ROUTINE void* __ws_heap_malloc(unsigned long bytes) {
  if (bytes > __ws_heap_type::BYTES - __ws_heap_type::HEADER) return nullptr;
  unsigned log = 32 - __clz((int)bytes + __ws_heap_type::HEADER - 1), offset;
  unsigned long long* list = &__ws_heap.free_lists[log];
  for (;;) {
    unsigned long long seen = *(volatile unsigned long long*)list;
    if ((unsigned)seen != 0) {
      offset = (unsigned)seen - 1;
      __threadfence();
      if (__ws_heap_relink(list, seen, __ws_heap_header(offset)[1])) break;
    } else {
      offset = *(volatile unsigned*)&__ws_heap.taken;
      if (1u << log > __ws_heap_type::BYTES - offset) return nullptr;
      if (atomicCAS(&__ws_heap.taken, offset, offset + (1u << log)) == offset) break;
    }
  }
  __ws_heap_header(offset)[0] = log;
  return __ws_heap.blocks + offset + __ws_heap_type::HEADER;
}

ROUTINE void __ws_heap_free(void* pointer) {
  unsigned long offset = (unsigned long)pointer - (unsigned long)__ws_heap.blocks - __ws_heap_type::HEADER;
  // That is null, or a block of another module's heap.
  if (offset >= __ws_heap_type::BYTES) return;
  unsigned long long* list = &__ws_heap.free_lists[__ws_heap_header(offset)[0]], seen;
  do {
    seen = *(volatile unsigned long long*)list;
    __ws_heap_header(offset)[1] = (unsigned)seen;
    __threadfence();
  } while (!__ws_heap_relink(list, seen, offset + 1));
}
