// The declarations of C's headers. Each also declares its names in `std`, for its C++ spelling.

#define C_TYPE(name, ...) \
  typedef __VA_ARGS__ name; \
  namespace std { typedef __VA_ARGS__ name; }
#define IN_STD(name) namespace std { using ::name; }

__ws_header("stddef.h") {
  IN_STD(size_t)
  IN_STD(ptrdiff_t)
  C_TYPE(nullptr_t, decltype(nullptr))
  struct alignas(16) max_align_t { long long __words[2]; };
  IN_STD(max_align_t)
}

#define INTEGER_TYPES(name, T) C_TYPE(name, signed T) C_TYPE(u##name, unsigned T)
#define SIZED_INTEGER_TYPES(bits, T, Fast) \
  INTEGER_TYPES(int##bits##_t, T) \
  INTEGER_TYPES(int_least##bits##_t, T) \
  INTEGER_TYPES(int_fast##bits##_t, Fast)

// As on 64-bit Linux, so that mangled names and shared structures agree with the host's.
__ws_header("stdint.h") {
  SIZED_INTEGER_TYPES(8, char, char)
  SIZED_INTEGER_TYPES(16, short, long)
  SIZED_INTEGER_TYPES(32, int, long)
  SIZED_INTEGER_TYPES(64, long, long)
  INTEGER_TYPES(intptr_t, long)
  INTEGER_TYPES(intmax_t, long)
}

__ws_header("stdio.h") {
  IN_STD(printf)
}

__ws_header("stdlib.h") {
  IN_STD(malloc)
  IN_STD(free)
  IN_STD(abs)
  IN_STD(labs)
  IN_STD(llabs)
}

__ws_header("string.h") {
  ROUTINE void* memmove(void* to, const void* from, unsigned long bytes) {
    bool is_upward = to < from;
    for (unsigned long done = 0; done < bytes; ++done) {
      unsigned long index = is_upward ? done : bytes - 1 - done;
      ((char*)to)[index] = ((const char*)from)[index];
    }
    return to;
  }

  ROUTINE int memcmp(const void* a, const void* b, unsigned long bytes) {
    for (unsigned long index = 0; index < bytes; ++index) {
      int difference = ((const unsigned char*)a)[index] - ((const unsigned char*)b)[index];
      if (difference) return difference;
    }
    return 0;
  }

  ROUTINE unsigned long strlen(const char* text) {
    unsigned long length = 0;
    while (text[length]) ++length;
    return length;
  }

  ROUTINE int strcmp(const char* a, const char* b) {
    while (*a && *a == *b) ++a, ++b;
    return (unsigned char)*a - (unsigned char)*b;
  }

  IN_STD(memcpy)
  IN_STD(memset)
  IN_STD(memmove)
  IN_STD(memcmp)
  IN_STD(strlen)
  IN_STD(strcmp)
}
