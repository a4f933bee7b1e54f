// The macros by which headers learn of NVRTC's options.
// targets: sm_90a
// not-amd: these are NVRTC's
// options: --minimal -ewp --builtin-move-forward=false --device-stack-protector=false --device-float128

#if __CUDACC_RTC_MINIMAL__ && __CUDACC_EWP__ && __NVCC_DIAG_PRAGMA_SUPPORT__ && __CUDA_ARCH_HAS_FEATURE__(SM90_ALL)
#if __NV_BUILTIN_INITIALIZER_LIST && !defined(__NV_BUILTIN_MOVE_FORWARD) && __CUDACC_RTC_BUILTIN_VECTOR_TYPES__ && __cpp_raw_strings
// ptx: .entry agrees
extern "C" __global__ void agrees() {}
#endif
#endif
