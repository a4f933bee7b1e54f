// Cooperative groups, for programs that have no toolkit: a block, the tiles of a warp, and the lanes that are together.

#define COMBINER(name, result) \
  template <class T> struct name { T operator()(T a, T b) const { return result; } };

__ws_header("cooperative_groups.h") {
namespace cooperative_groups {

struct thread_block {
  static void sync() { __barrier_sync(0); }
  static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};
thread_block this_thread_block() { return {}; }

// It has no `sync`, which needs a launch that sets memory aside for it.
struct grid_group {
  static unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
};
grid_group this_grid() { return {}; }

// Some lanes of a warp. `Group` gives their mask and ranks, and the lane that has a rank.
template <class Group> struct __ws_lanes {
  const Group& __group() const { return static_cast<const Group&>(*this); }

  void sync() const { __syncwarp(__group().__mask()); }
  int any(int predicate) const { return __any_sync(__group().__mask(), predicate); }
  int all(int predicate) const { return __all_sync(__group().__mask(), predicate); }
  unsigned ballot(int predicate) const { return __group().__ranks(__ballot_sync(__group().__mask(), predicate)); }
  template <class T> unsigned match_any(T value) const {
    return __group().__ranks(__match_any_sync(__group().__mask(), value));
  }
  template <class T> unsigned match_all(T value, int& all_match) const {
    return __group().__ranks(__match_all_sync(__group().__mask(), value, &all_match));
  }

  template <class T> T shfl(const T& value, unsigned rank) const {
    unsigned words[(sizeof(T) + 3) / 4] = {}, lane = __group().__lane(rank % __group().size());
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (unsigned& word : words) word = __shfl_sync(__group().__mask(), word, lane);
    T result = value;
    memcpy(&result, words, sizeof(T));
    return result;
  }
  template <class T> T shfl_up(const T& value, unsigned distance) const {
    unsigned rank = __group().thread_rank();
    return shfl(value, distance <= rank ? rank - distance : rank);
  }
  template <class T> T shfl_down(const T& value, unsigned distance) const {
    unsigned rank = __group().thread_rank();
    return shfl(value, distance < __group().size() - rank ? rank + distance : rank);
  }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : __ws_lanes<thread_block_tile<Size, Parent>> {
  static_assert(Size <= 32 && __popc(Size) == 1,
                "a tile has 1, 2, 4, 8, 16 or 32 threads; for more, name a toolkit with -I");
  unsigned __parent_rank, __parent_size;

  thread_block_tile(unsigned rank, unsigned size) : __parent_rank(rank), __parent_size(size) {}
  template <class Other> thread_block_tile(const thread_block_tile<Size, Other>& other)
      : __parent_rank(other.__parent_rank), __parent_size(other.__parent_size) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  unsigned meta_group_rank() const { return __parent_rank / Size; }
  unsigned meta_group_size() const { return (__parent_size + Size - 1) / Size; }
  template <class T> T shfl_xor(const T& value, unsigned bits) const { return this->shfl(value, thread_rank() ^ bits); }

  static unsigned __lane(unsigned rank) { return thread_block::thread_rank() % 32 / Size * Size + rank; }
  static unsigned __mask() { return 0xffffffffu >> (32 - Size) << __lane(0); }
  static unsigned __ranks(unsigned lanes) { return (lanes & __mask()) >> __lane(0); }
};

template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent.thread_rank(), parent.size());
}
thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

struct coalesced_group : __ws_lanes<coalesced_group> {
  unsigned __lanes;

  explicit coalesced_group(unsigned lanes) : __lanes(lanes) {}
  unsigned size() const { return __popc(__lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popc(__lanes & ((1u << thread_block::thread_rank() % 32) - 1)); }

  unsigned __mask() const { return __lanes; }
  unsigned __lane(unsigned rank) const { return __fns(__lanes, 0, rank + 1); }
  unsigned __ranks(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = __lanes, bit = 1; rest; rest &= rest - 1, bit <<= 1) ranks |= lanes & rest & -rest ? bit : 0;
    return ranks;
  }
};
coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group, class Label> coalesced_group labeled_partition(const __ws_lanes<Group>& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__group().__mask(), label));
}
template <class Group> coalesced_group binary_partition(const __ws_lanes<Group>& parent, bool side) {
  unsigned lanes = parent.__group().__mask(), chosen = __ballot_sync(lanes, side);
  return coalesced_group(side ? chosen : lanes & ~chosen);
}

// Any of the groups within a block. It has no lanes if it is the block itself.
struct thread_group {
  coalesced_group __part;

  thread_group(const thread_block&) : __part(0) {}
  template <class Group> thread_group(const __ws_lanes<Group>& lanes) : __part(lanes.__group().__mask()) {}
  void sync() const { __part.__lanes ? __part.sync() : thread_block::sync(); }
  unsigned long long size() const { return __part.__lanes ? __part.size() : thread_block::size(); }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const { return __part.__lanes ? __part.thread_rank() : thread_block::thread_rank(); }
};

coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  unsigned first = parent.thread_rank() / size * size, last = min(first + size, parent.size()) - 1;
  return coalesced_group(parent.__lanes & ~0u << parent.__lane(first) & ~0u >> (31 - parent.__lane(last)));
}
thread_group tiled_partition(const thread_group& parent, unsigned size) {
  if (parent.__part.__lanes) return tiled_partition(parent.__part, size);
  return coalesced_group(~0u >> (32 - size) << thread_block::thread_rank() % 32 / size * size);
}

template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) { return group.size(); }

COMBINER(plus, a + b)
COMBINER(less, b < a ? b : a)
COMBINER(greater, a < b ? b : a)
COMBINER(bit_and, a & b)
COMBINER(bit_or, a | b)
COMBINER(bit_xor, a ^ b)

template <class Group, class T, class Combine = plus<T>>
T inclusive_scan(const __ws_lanes<Group>& lanes, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < lanes.__group().size(); distance *= 2) {
    T before = lanes.shfl_up(value, distance);
    if (distance <= lanes.__group().thread_rank()) value = combine(before, value);
  }
  return value;
}

template <class Group, class T, class Combine = plus<T>>
T exclusive_scan(const __ws_lanes<Group>& lanes, T value, Combine combine = {}) {
  T before = lanes.shfl_up(inclusive_scan(lanes, value, combine), 1);
  return lanes.__group().thread_rank() == 0 ? T{} : before;
}

template <unsigned Size, class Parent, class T, class Combine>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Combine combine) {
#pragma unroll
  for (unsigned bits = Size / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}

template <class T, class Combine> T reduce(const coalesced_group& group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}
}
