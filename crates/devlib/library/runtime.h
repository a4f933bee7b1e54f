// What the driver supplies to a kernel, and the runtime's types that device code names.

extern "C" void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             unsigned long bytes_per_character);
extern "C" int vprintf(const char* format, void* arguments);
extern "C" void* malloc(unsigned long bytes);
extern "C" void free(void* pointer);

#define ALLOCATION_OPERATORS(brackets) \
  void* operator new brackets(unsigned long bytes) { return malloc(bytes); } \
  void* operator new brackets(unsigned long, void* place) noexcept { return place; } \
  void operator delete brackets(void* pointer) noexcept { free(pointer); } \
  void operator delete brackets(void*, void*) noexcept {}
ALLOCATION_OPERATORS()
ALLOCATION_OPERATORS([])

long clock() { return __ws_arch >= 200 ? __builtin_ptx_read_clock64() : (unsigned)__builtin_ptx_read_clock(); }
long long clock64() { return __builtin_ptx_read_clock64(); }

#define PERFORMANCE_COUNTER(index) unsigned __pm##index() { return __builtin_ptx_read_pm##index(); }
PERFORMANCE_COUNTER(0)
PERFORMANCE_COUNTER(1)
PERFORMANCE_COUNTER(2)
PERFORMANCE_COUNTER(3)

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};

enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNotReady = 600,
  cudaErrorAssert = 710,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999
};
typedef cudaError cudaError_t;

struct CUstream_st;
struct CUevent_st;
typedef CUstream_st* cudaStream_t;
typedef CUevent_st* cudaEvent_t;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
