// The symbols of kernels and variables. Each is what g++ gives.
namespace a { struct S {}; enum E { e = 2 }; inline namespace v1 { template <class T, int N> struct V { struct In {}; }; } }
namespace std { template <class T> struct pair; struct byte_like {}; }
template <bool, class T> struct when { using type = T; };
template <class T> struct trait { static constexpr bool value = true; };
template <class...> struct list {};

__global__ void none() {}
__global__ void scalars(bool, char, signed char, unsigned short, long, unsigned long long, float, double, __int128) {}
__global__ void repeats(const float *, const float *__restrict__, float *, float *const *, a::S, a::S *, a::E) {}
__global__ void compound(int (*)[4], void (*)(int, a::S), int a::S::*, volatile int *, std::byte_like, std::pair<int> *) {}
namespace a { __global__ void inside(S, V<S, 2>, V<S, 3>, V<S, 2>::In) {} __device__ int counter; }
namespace { __global__ void hidden(int) {} }
extern "C" __global__ void plain(int) {}
__constant__ float weights[4];
template <class T> __device__ T slot;

template <class T, int N> __global__ void basic(T *, const T *, a::V<T, N>) {}
template <bool B, a::E E, long L, unsigned char C> __global__ void values() {}
template <class... T> __global__ void packs(list<T...>, T *...) {}
template <template <class, int> class TT, class T> __global__ void higher(TT<T, 1>, TT<T, 2>) {}
template <class T, int N> __global__ void dependent(typename when<true, T>::type, a::V<T, N + 1>, T (*)[N]) {}
template <class T> __global__ typename when<trait<T>::value, void>::type guarded(T) {}
template <void (*F)(int)> __global__ void takes() {}
__device__ void callee(int) {}

// symbol: none is _Z4nonev
// symbol: scalars is _Z7scalarsbcatlyfdn
// symbol: repeats is _Z7repeatsPKfS0_PfPKS1_N1a1SEPS5_NS4_1EE
// symbol: compound is _Z8compoundPA4_iPFviN1a1SEEMS2_iPViSt9byte_likePSt4pairIiE
// symbol: a::inside is _ZN1a6insideENS_1SENS_2v11VIS0_Li2EEENS2_IS0_Li3EEENS3_2InE
// symbol: hidden is _ZN12_GLOBAL__N_16hiddenEi
// symbol: plain is plain
// symbol: &a::counter is _ZN1a7counterE
// symbol: &weights is weights
// symbol: &slot<int> is _Z4slotIiE
// symbol: basic<float, 4> is _Z5basicIfLi4EEvPT_PKS0_N1a2v11VIS0_XT0_EEE
// symbol: basic<a::V<int, 1>, -1> is _Z5basicIN1a2v11VIiLi1EEELin1EEvPT_PKS4_NS2_IS4_XT0_EEE
// symbol: values<true, a::e, -5, 200> is _Z6valuesILb1ELN1a1EE2ELln5ELh200EEvv
// symbol: packs<int, a::S> is _Z5packsIJiN1a1SEEEv4listIJDpT_EEDpPS3_
// symbol: higher<a::V, char> is _Z6higherIN1a2v11VEcEvT_IT0_Li1EES3_IS4_Li2EE
// symbol: dependent<int, 2> is _Z9dependentIiLi2EEvN4whenILb1ET_E4typeEN1a2v11VIS1_XplT0_Li1EEEEPAT0__S1_
// symbol: guarded<int> is _Z7guardedIiEN4whenIXsr5traitIT_E5valueEvE4typeES2_
// symbol: takes<callee> is _Z5takesIXadL_Z6calleeiEEEvv
