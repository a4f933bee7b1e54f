// Zero-initialisation makes a pointer to a data member null, which is not the offset 0.
// run: null_member_pointers<<<1, 1>>>()
struct Point { int x, y; };
using Axis = int Point::*;
struct Choice { char tag; Axis axis; };
struct Nested : Choice { int count; Choice many[12]; Axis grid[2][2]; };
struct Built { Axis axis; int seven = 7; };
union Either { Axis axis; long number; };
union Number { long number; Axis axis; };

__device__ Axis lone, row[3], given[2] = {&Point::x};
__device__ Nested nested;
__device__ Built built;
static_assert(!Choice().axis && !Nested().many[11].axis && !Either{}.axis, "");

__global__ void null_member_pointers() {
  assert(!lone && !row[2] && given[0] == &Point::x && !given[1]);
  assert(!nested.axis && !nested.many[11].axis && !nested.grid[1][1] && nested.count == 0);
  assert(!built.axis && built.seven == 7);
  static Choice kept;
  Nested local = Nested();
  assert(!kept.axis && !local.axis && !local.many[5].axis && !local.grid[1][0] && local.tag == 0);
  assert(!Built().axis && !Either().axis && !Either{}.axis && Number().number == 0);
}
