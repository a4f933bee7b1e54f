// The SIMD intrinsics, on two 16-bit or four 8-bit lanes of a word, and the three-operand ones for dynamic programming.

// Runs a statement for each lane, with `a` and `b` as its values and `shift` as its place.
#define FOR_LANES(Lane, statement) \
  _Pragma("unroll") for (int shift = 0; shift < 32; shift += 8 * sizeof(Lane)) { \
    int a = (Lane)(as >> shift), b = (Lane)(bs >> shift); \
    statement; \
  }
#define MAP_LANES(Lane, value) \
  unsigned all = 0; \
  FOR_LANES(Lane, all |= ((value) & ((1u << 8 * sizeof(Lane)) - 1)) << shift) \
  return all;

#define LANEWISE(name, Lane, value) ROUTINE unsigned name(unsigned as, unsigned bs) { MAP_LANES(Lane, value) }
#define LANEWISE_UNARY(name, Lane, value) ROUTINE unsigned name(unsigned as) { unsigned bs = 0; MAP_LANES(Lane, value) }
#define CLAMPED(value, least, most) __ws_min_i32(__ws_max_i32(value, least), most)

#define LANE_COMPARISON(name, Lane, relation) \
  LANEWISE(__vcmp##name, Lane, a relation b ? -1 : 0) \
  LANEWISE(__vset##name, Lane, a relation b ? 1 : 0)

// `kind` is the letter for signed or unsigned, followed by the number of lanes.
#define ORDERED_LANES(kind, Lane, least, most, saturating) \
  LANE_COMPARISON(lt##kind, Lane, <) \
  LANE_COMPARISON(le##kind, Lane, <=) \
  LANE_COMPARISON(gt##kind, Lane, >) \
  LANE_COMPARISON(ge##kind, Lane, >=) \
  LANEWISE(__vmin##kind, Lane, __ws_min_i32(a, b)) \
  LANEWISE(__vmax##kind, Lane, __ws_max_i32(a, b)) \
  LANEWISE(__vabsdiff##kind, Lane, __ws_abs_i32(a - b)) \
  LANEWISE(__vadd##saturating, Lane, CLAMPED(a + b, least, most)) \
  LANEWISE(__vsub##saturating, Lane, CLAMPED(a - b, least, most)) \
  LANEWISE(__vavg##kind, Lane, (a + b + (a + b >= 0)) >> 1) \
  ROUTINE unsigned __vsad##kind(unsigned as, unsigned bs) { \
    unsigned sum = 0; \
    FOR_LANES(Lane, sum += __ws_abs_i32(a - b)) \
    return sum; \
  }

#define PACKED_INTEGERS(count, Lane, most) \
  ORDERED_LANES(s##count, signed Lane, -most - 1, most, ss##count) \
  ORDERED_LANES(u##count, unsigned Lane, 0, 2 * most + 1, us##count) \
  LANE_COMPARISON(eq##count, unsigned Lane, ==) \
  LANE_COMPARISON(ne##count, unsigned Lane, !=) \
  LANEWISE(__vadd##count, unsigned Lane, a + b) \
  LANEWISE(__vsub##count, unsigned Lane, a - b) \
  LANEWISE(__vhaddu##count, unsigned Lane, (a + b) >> 1) \
  LANEWISE_UNARY(__vneg##count, signed Lane, -a) \
  LANEWISE_UNARY(__vabs##count, signed Lane, __ws_abs_i32(a)) \
  LANEWISE_UNARY(__vnegss##count, signed Lane, __ws_min_i32(-a, most)) \
  LANEWISE_UNARY(__vabsss##count, signed Lane, __ws_min_i32(__ws_abs_i32(a), most))
PACKED_INTEGERS(2, short, 32767)
PACKED_INTEGERS(4, char, 127)

#define THREE_WAY(name, kind, T, pick, sum) \
  T __vi##name##3_##kind(T a, T b, T c) { return pick(pick(a, b), c); } \
  T __viadd##name##_##kind(T a, T b, T c) { return pick(sum, c); }

#define NOT_NEGATIVE(name, kind, T, pick, larger) \
  T __vi##name##_##kind##_relu(T a, T b) { return larger(pick(a, b), 0); } \
  T __vi##name##3_##kind##_relu(T a, T b, T c) { return larger(__vi##name##3_##kind(a, b, c), 0); } \
  T __viadd##name##_##kind##_relu(T a, T b, T c) { return larger(__viadd##name##_##kind(a, b, c), 0); }

#define WITH_WINNER(name, relation, letter, T, Lane) \
  T __vib##name##_##letter##32(T a, T b, bool* is_first) { \
    *is_first = a relation b; \
    return name(a, b); \
  } \
  unsigned __vib##name##_##letter##16x2(unsigned a, unsigned b, bool* is_high_first, bool* is_low_first) { \
    *is_high_first = (Lane)(a >> 16) relation (Lane)(b >> 16); \
    *is_low_first = (Lane)a relation (Lane)b; \
    return __v##name##letter##2(a, b); \
  }

#define DYNAMIC_PROGRAMMING(name, relation) \
  THREE_WAY(name, s32, int, __ws_##name##_i32, (unsigned)a + b) \
  THREE_WAY(name, u32, unsigned, __ws_##name##_u32, a + b) \
  THREE_WAY(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b)) \
  THREE_WAY(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b)) \
  NOT_NEGATIVE(name, s32, int, __ws_##name##_i32, __ws_max_i32) \
  NOT_NEGATIVE(name, s16x2, unsigned, __v##name##s2, __vmaxs2) \
  WITH_WINNER(name, relation, s, int, short) \
  WITH_WINNER(name, relation, u, unsigned, unsigned short)
DYNAMIC_PROGRAMMING(min, <=)
DYNAMIC_PROGRAMMING(max, >=)
