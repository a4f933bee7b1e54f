// Branches, loops, switches and jumps, and the order in which operands are evaluated.
// run: control<<<1, 1>>>(i32 1)
__device__ int classify(long long x) {
  int result = 0;
  switch (x) {
    int unseen;
    case -1: result += 1;
    default: result += 10;
    case 1ll << 40: unseen = 100; result += unseen; break;
    case 3: { return 7; }
    case 4: case 5: for (;;) break; result = 45;
  }
  return result;
}

__device__ int interleaved(int count) {
  int steps = 0, rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { steps++;
    case 3: steps++;
    case 2: steps++;
    case 1: steps++;
    } while (--rounds > 0);
  }
  return steps;
}

__device__ int jumps(int n) {
  int sum = 0;
  if (n > 2) goto inside;
  while (n < 10) {
    sum += 100;
  inside:
    if (++n == 7) goto done;
    continue;
    sum = -1;
  }
  return -1;
  for (;;) sum++;
done:
  return sum + n;
}

__device__ bool note(int &log, int digit, bool result) { log = log * 10 + digit; return result; }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

extern "C" __global__ void control(int one) {
  assert(classify(-one) == 111 && classify(one) == 110 && classify(1ll << 40 * one) == 100);
  assert(classify(3 * one) == 7 && classify(4 * one) == 45 && interleaved(7 * one) == 7 && interleaved(8 * one) == 8);
  assert(jumps(one) == 607 && jumps(5 * one) == 107 && fibonacci(10 * one) == 55);

  int log = 0, *null = one ? nullptr : &log;
  bool result = (note(log, 1, !one) && note(log, 2, true)) || (note(log, 3, one) ? note(log, 4, one) : note(log, 5, one));
  assert(result && log == 134 && !(null && *null) && (null ? *null : 3) == 3);

  int total = 0, values[3] = {1, 2, 3}, index = 0;
  for (int i = 0; int left = 4 * one - i; i++) { if (i == 1) continue; total += left; }
  do { if (total++ < 9) continue; break; } while (true);
  if (int twice = total * 2; twice > 100) total = 0; else total = twice;
  for (int &value : values) value *= 2;
  for (int value : {10, 20}) total += value;
  values[index] = ++index;
  assert(total == 50 && values[0] == 2 && values[1] == 1 && values[2] == 6);
}
