// What C has and C++ lacks.

typedef struct Shape {
  struct Corner { int x, y; } corners[2];
  enum { FLAT, ROUND = 4 } kind;
  union { int whole; uchar bytes[4]; };
} Shape;

__constant int table[] = {[2] = 7, 8, [0] = 1};
__constant char letters[3] = "abc";

// C++'s keywords and CUDA's functions are free names.
int new(int this) { return this + 1; }
int sinf(const struct Corner *template) { return template->x * 10 + template->y; }
int memcpy(int or);
int memcpy(int or) { return -or; }

// run: initialisers<<<1, 1>>>(i32[0; 9] -> [4, 1078, 99, 5, 3, 4, 2, 12, -3])
kernel void initialisers(global int *restrict out) {
  Shape shape = {.whole = 0x0201, .corners[0].y = 5, 3, .kind = ROUND};
  out[0] = sizeof table / sizeof *table;
  out[1] = table[0] * 1000 + table[1] * 100 + table[2] * 10 + table[3];
  out[2] = letters[2];
  out[3] = sinf(&shape.corners[0]);
  out[4] = shape.corners[1].x;
  out[5] = shape.kind;
  out[6] = shape.bytes[1];
  out[7] = sinf(&(struct Corner){1, 2});
  out[8] = memcpy(new(2));
}

// run: truths<<<1, 1>>>(i32[33, 0; 6] -> [33, 4, 4, 2, 2, 1, 33])
kernel void truths(global int *p) {
  global void *anything = p;
  global int *again = anything, *none = NULL;
  enum Kind { A, B } kind = 0;
  kind++;
  p[1] = sizeof(p[0] < 1);
  p[2] = sizeof('a');
  p[3] = 1 << p[0];
  p[4] = ((uchar2)(1) << (uchar2)(p[0] - 24)).y;
  p[5] = kind == B && !none;
  p[6] = *again;
}

// run: literals<<<1, 1>>>(f32[0; 12] -> [1, 2, 3, 4, 4, 3, 9, 9, 2, 1, 1, 4])
kernel void literals(global float4 *out) {
  float2 middle = (float2)(2, 3);
  out[0] = (float4)(1, middle, 4);
  out[1] = (float4)(out[0].wz, (float2)(9));
  float3 three = (float3)(0, 1, 2);
  out[2] = (float4)(three.hi.x, (float2)(true).x, ((int2)(1, 5) > 2 ? 0.5f : 1.0f).even, vec_step(three));
}

__attribute__((overloadable)) int space(global int *p) { return 1; }
__attribute__((overloadable)) int space(local int *p) { return 2; }
__attribute__((overloadable)) int min(Shape a, Shape b) { return -1; }

// run: overloads<<<1, 1>>>(i32[0; 3] -> [1, 2, 3])
kernel void overloads(global int *out) {
  local int scratch;
  out[0] = space(out);
  out[1] = space(&scratch);
  out[2] = min(3, 4);
}

// run: caller<<<1, 1>>>(i32[0; 3] -> [1, 2, 3])
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void caller(global int *out) { overloads(out); }

// The product is rounded, since it is in an expression of its own.
// run: rounded<<<1, 1>>>(f32[0x3f800001, 0xbf800002] -> [0, 0xbf800002])
kernel void rounded(global float *p) {
  float square = p[0] * p[0];
  p[0] = square + p[1];
}
