// Several bases with virtual functions, and pointers to those functions.
// run: interfaces<<<1, 1>>>(i32 1)
struct Pair { int first, second; };
struct Reader {
  int position = 1;
  __device__ virtual int read() const = 0;
  __device__ virtual int kind() const { return 10 + position; }
};
struct Writer {
  int written = 2, *ended = nullptr;
  __device__ virtual ~Writer() { *ended += kind(); }
  __device__ virtual Pair write(int value) = 0;
  __device__ virtual int kind() const { return 20 + written; }
  __device__ virtual int untouched() const { return written; }
};
struct File : Reader, Writer {
  int data = 3;
  __device__ int read() const override { return data; }
  __device__ Pair write(int value) override { return {data += value, ++written}; }
  __device__ int kind() const override { return 30 + data; }
};
struct Named { long name = 4; __device__ virtual Named *self() { return this; } };
struct Log : Named, File {
  int lines = 5;
  __device__ ~Log() { *ended += 1000 * lines; }
  __device__ Log *self() override { return this; }
  __device__ Pair write(int value) override { return File::write(value + lines++); }
};
static_assert(sizeof(File) == 48 && sizeof(Log) == 64 && __is_abstract(Writer) && !__is_abstract(Log));

extern "C" __global__ void interfaces(int one) {
  int ended = 0;
  Log *log = new Log;
  Reader *reader = log;
  Writer *writer = log;
  writer->ended = &ended;
  Pair result = writer->write(one);
  assert(result.first == 9 && result.second == 3 && reader->read() == 9 && log->self()->lines == 6);
  assert(reader->kind() == 39 && writer->kind() == 39 && writer->Writer::kind() == 23 && log->untouched() == 3);

  int (Writer::*method)() const = one ? &Writer::kind : &Writer::untouched;
  assert((writer->*method)() == 39 && (log->*method)() == 39 && method == &Writer::kind);
  delete writer;
  assert(ended == 6023);
}
