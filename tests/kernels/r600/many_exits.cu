// A loop with 600 ways out, and branches 1,200 deep: more than the R600 family's stack has levels for.
// targets: cypress cayman amdil
// run: exits<<<1, 6>>>(i32[1, 2, 3, 598, 599, 700] -> [101, -2, 3009, 698, -599, 3])
// run: depths<<<1, 4>>>(i32[0, 31, 33, 5000] -> [1, 1024, 1156, 1440000])
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define HUNDRED(F, n) TEN(F, n##0) TEN(F, n##1) TEN(F, n##2) TEN(F, n##3) TEN(F, n##4) \
    TEN(F, n##5) TEN(F, n##6) TEN(F, n##7) TEN(F, n##8) TEN(F, n##9)
// F gets the numbers from 1000 to 1599.
#define ALL(F) HUNDRED(F, 10) HUNDRED(F, 11) HUNDRED(F, 12) HUNDRED(F, 13) HUNDRED(F, 14) HUNDRED(F, 15)

#define EXIT(n)                                    \
    if (*p == n - 1000) {                          \
        if (n % 3 == 0) { *p = -*p; return; }      \
        if (n % 3 == 2) { sum = *p + 100; break; } \
        sum += n;                                  \
        continue;                                  \
    }

extern "C" __global__ void exits(volatile int *all) {
    volatile int *p = all + threadIdx.x;
    int sum = 0;
#pragma unroll 1
    for (int turn = 0; turn < 3; turn++) {
        ALL(EXIT)
        sum++;
    }
    *p = sum;
}

#define OPEN(n) depth++; if (*p >= depth) {
#define CLOSE(n) } sum += depth;

extern "C" __global__ void depths(volatile int *all) {
    volatile int *p = all + threadIdx.x;
    int depth = 0, sum = 0;
    ALL(OPEN) ALL(OPEN) ALL(CLOSE) ALL(CLOSE)
    *p = sum;
}
