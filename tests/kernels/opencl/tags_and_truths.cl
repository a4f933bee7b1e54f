// The names after `struct` are apart from others. A `bool` is -1 in a vector only by a cast or an initialisation.

struct Wide { int x[4]; };
typedef char Narrow;
typedef struct Node *Node;
struct Node { int value; };

// run: tags<<<1, 1>>>(i32[0; 4] -> [16, 1, 12, 4])
kernel void tags(global int *out) {
  typedef char Wide;
  struct Narrow { int x[3]; };
  out[0] = sizeof(struct Wide);
  out[1] = sizeof(Narrow);
  out[2] = sizeof(struct Narrow);
  out[3] = sizeof(struct Node);
}

// run: truths<<<1, 1>>>(i32[0; 5] -> [1, 1, -1, -1, 0], i32 1)
kernel void truths(global int *out, int one) {
  bool holds = one;
  out[0] = (int2)(holds).y;
  out[1] = (float2)(holds).y;
  out[2] = ((int2)holds).y;
  int2 all = holds;
  out[3] = all.y;
  out[4] = (all + holds).y;
}
