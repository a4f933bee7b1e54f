// Loads and stores with cache hints, and conversions between address spaces.

// These are overloads, not a template, because programs add a template of their own that calls them.
// AMD's compilers make an ordinary load, so programs for their GPUs use it on memory that the kernel writes.
#define READ_ONLY_LOAD(T, bytes) \
  T __ldg(const T* p) { \
    if constexpr (!__ws_is_ptx) return *p; \
    T value; \
    __ws_copy_read_only_##bytes(&value, p, bytes); \
    return value; \
  }

#define READ_ONLY_LOADS(T, vector, bytes, bytes_of_2) READ_ONLY_LOAD(T, bytes) READ_ONLY_LOAD(vector##2, bytes_of_2)
READ_ONLY_LOADS(signed char, char, 1, 2)
READ_ONLY_LOADS(unsigned char, uchar, 1, 2)
READ_ONLY_LOADS(short, short, 2, 4)
READ_ONLY_LOADS(unsigned short, ushort, 2, 4)
READ_ONLY_LOADS(int, int, 4, 8)
READ_ONLY_LOADS(unsigned, uint, 4, 8)
READ_ONLY_LOADS(float, float, 4, 8)
READ_ONLY_LOADS(long long, longlong, 8, 16)
READ_ONLY_LOADS(unsigned long long, ulonglong, 8, 16)
READ_ONLY_LOADS(double, double, 8, 16)
READ_ONLY_LOAD(char, 1)
READ_ONLY_LOAD(long, 8)
READ_ONLY_LOAD(unsigned long, 8)
READ_ONLY_LOAD(char4, 4)
READ_ONLY_LOAD(uchar4, 4)
READ_ONLY_LOAD(short4, 8)
READ_ONLY_LOAD(ushort4, 8)
READ_ONLY_LOAD(int4, 16)
READ_ONLY_LOAD(uint4, 16)
READ_ONLY_LOAD(float4, 16)

// The widest type that one access moves at this alignment.
template <int alignment> struct __ws_unit { typedef __ws_vector<unsigned long long, 2> type; };
template <> struct __ws_unit<8> { typedef unsigned long long type; };
template <> struct __ws_unit<4> { typedef unsigned type; };
template <> struct __ws_unit<2> { typedef unsigned short type; };
template <> struct __ws_unit<1> { typedef unsigned char type; };

template <class To, class From> void __ws_copy_units(To* to, From* from, int bytes) {
  for (int index = 0; index < bytes / (int)sizeof(To); index++) to[index] = from[index];
}

// Hints about eviction change no result, and are dropped. Programs use those that pass the first-level cache by to
// talk between blocks, so these are volatile accesses.
#define HINTED_LOAD(name) template <class T> T name(const T* p) { return *p; }
#define HINTED_STORE(name) template <class T> void name(T* p, typename __ws_referent<T>::type value) { *p = value; }
#define UNCACHED_LOAD(name) \
  template <class T> T name(const T* p) { \
    T value; \
    typedef typename __ws_unit<alignof(T)>::type Unit; \
    __ws_copy_units((Unit*)&value, (const volatile Unit*)p, sizeof(T)); \
    return value; \
  }
#define UNCACHED_STORE(name) \
  template <class T> void name(T* p, typename __ws_referent<T>::type value) { \
    typedef typename __ws_unit<alignof(T)>::type Unit; \
    __ws_copy_units((volatile Unit*)p, (const Unit*)&value, sizeof(T)); \
  }

HINTED_LOAD(__ldca)
HINTED_LOAD(__ldcs)
HINTED_LOAD(__ldlu)
UNCACHED_LOAD(__ldcg)
UNCACHED_LOAD(__ldcv)
HINTED_STORE(__stwb)
HINTED_STORE(__stcs)
UNCACHED_STORE(__stcg)
UNCACHED_STORE(__stwt)

#define SPACE_CONVERSIONS(space) \
  unsigned long __cvta_generic_to_##space(const void* p) { return __ws_to_##space((void*)p); } \
  void* __cvta_##space##_to_generic(unsigned long address) { return __ws_from_##space(address); }
SPACE_CONVERSIONS(global)
SPACE_CONVERSIONS(shared)
SPACE_CONVERSIONS(constant)
SPACE_CONVERSIONS(local)

unsigned __isGridConstant(const void* address) {
  unsigned value = 0;
  if constexpr (__ws_arch >= 700)
    asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(value) : "l"(address));
  return value;
}

#define GRID_CONSTANT_CONVERSION(Result, name, Argument, instruction) \
  Result name(Argument address) { \
    Result converted; \
    asm(instruction " %0, %1;" : "=l"(converted) : "l"(address)); \
    return converted; \
  }
GRID_CONSTANT_CONVERSION(unsigned long, __cvta_generic_to_grid_constant, const void*, "cvta.to.param.u64")
GRID_CONSTANT_CONVERSION(void*, __cvta_grid_constant_to_generic, unsigned long, "cvta.param.u64")
