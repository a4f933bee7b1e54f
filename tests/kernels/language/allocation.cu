// Which operators `new` and `delete` call, and with what.
// run: sizes<<<1, 1>>>()
// run: dynamic<<<1, 1>>>()
// run: failing<<<1, 1>>>(i32 2)
// run: forms<<<1, 1>>>(i32 4)
__device__ size_t taken, returned;
__device__ int built;

struct Counted {
    int value;
    __device__ static void *operator new(size_t size) { return malloc(taken = size); }
    __device__ static void *operator new[](size_t size) { return malloc(taken = size); }
    __device__ static void operator delete(void *p, size_t size) { returned = size, free(p); }
    __device__ static void operator delete[](void *p, size_t size) { returned = size, free(p); }
};

extern "C" __global__ void sizes() {
    delete new Counted;
    assert(taken == 4 && returned == 4);
    delete[] new Counted[5];
    assert(taken == 28 && returned == 28);
    ::delete ::new Counted;
    assert(taken == 28 && returned == 28);
}

struct Left { __device__ virtual ~Left() {} };
struct Right { __device__ virtual ~Right() {} };
struct Plain : Left, Right {};
struct Pooled : Left, Right, Counted {};
struct Larger : Pooled { long more[4]; };

extern "C" __global__ void dynamic() {
    returned = 0;
    delete static_cast<Right *>(new Plain);
    ::delete static_cast<Right *>(::new Pooled);
    assert(returned == 0);
    delete static_cast<Right *>(new Pooled);
    assert(returned == sizeof(Pooled));
    delete static_cast<Pooled *>(new Larger);
    assert(returned == sizeof(Larger));
}

struct Scarce {
    __device__ Scarce() { built++; }
    __device__ ~Scarce() {}
    __device__ static void *operator new(size_t) noexcept { return nullptr; }
    __device__ static void *operator new[](size_t) noexcept { return nullptr; }
};

extern "C" __global__ void failing(int length) { assert(!(new Scarce) && !new Scarce[length] && built == 0); }

struct Arena { long used, space[4]; };
__device__ void *operator new(size_t, Arena *arena) { return arena->space + arena->used++; }
template <class T> struct Box {
    T value;
    __device__ Box(T value) : value(value) {}
};

extern "C" __global__ void forms(int length) {
    Arena arena = {};
    assert(new (&arena) long(7) == arena.space && arena.used == 1);
    assert(new (arena.space + 2) long(9) == arena.space + 2 && arena.space[2] == 9);
    int *numbers = new int[length]{5, 6};
    assert(numbers[0] == 5 && numbers[1] == 6 && numbers[2] == 0 && numbers[3] == 0);
    delete[] numbers;
    Box<char> *box = new Box{'x'};
    assert(box->value == 'x');
    delete box;
}
