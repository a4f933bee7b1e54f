// A little of everything, with spaces between the tokens, so that a test can take each one out in turn.
namespace n { enum class E : char { a , b = 4 } ; template < class T , int N = 2 > struct Box { T v [ N ] ; int bits : 3 ;
  __device__ T & operator [] ( int i ) { return v [ i ] ; } template < class U > __device__ U as ( ) const ; } ; }
template < class T , int N > template < class U > __device__ U n :: Box < T , N > :: as ( ) const { return U ( v [ 0 ] ) ; }
struct Base { int x = 1 ; __device__ virtual ~ Base ( ) { } __device__ virtual int f ( ) const = 0 ; } ;
struct Derived final : public Base { union { int i ; float r ; } ; __device__ Derived ( int a ) : i { a } { } __device__ int f ( ) const override { return i ; } } ;
template < class ... Ts > constexpr auto sum ( Ts ... ts ) -> decltype ( ( ts + ... ) ) { return ( ts + ... ) ; }
static_assert ( sum ( 1 , 2 ) == 3 , "sum" ) ; using Pair = n :: Box < int > ; __constant__ int table [ ] = { 1 , 2 } ;
extern "C" __global__ void __launch_bounds__ ( 64 ) k ( int * __restrict__ p , Pair b ) { __shared__ int s [ 4 ] ;
  auto add = [ & , c = 2 ] ( auto y ) mutable { return y + c + s [ 0 ] ; } ; Derived d ( 3 ) ; Base & r = d ; auto [ u , v ] = b . v ;
  for ( int x : table ) * p += add ( x ) ; switch ( * p ) { case 1 : goto end ; default : break ; }
  if constexpr ( sizeof ( int ) == 4 ) p [ 1 ] = b . as < int > ( ) ? r . f ( ) : static_cast < int > ( n :: E :: b ) ; else p [ 1 ] = 0 ;
  do { asm ( "mov.u32 %0, %1;" : "=r" ( p [ 2 ] ) : "r" ( u ) ) ; } while ( v -- > 0 ) ; end : printf ( "%d" , ( int ) threadIdx . x ) ; }
