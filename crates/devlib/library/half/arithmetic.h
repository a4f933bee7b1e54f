// Arithmetic and comparisons of a 16-bit float type and its pair.

#define UNARY(name, operation) \
  HALF name(HALF a) { return FROM_BITS(BUILTIN(__ws_##operation##_, )(a.__x)); } \
  PAIR name##2(PAIR a) { return PAIR_FROM_BITS(BUILTIN(__ws_##operation##_, x2)(PAIR_BITS(a))); }

#define BINARY(name, operation, suffix) \
  HALF name##suffix(HALF a, HALF b) { return FROM_BITS(BUILTIN(__ws_##operation##_, suffix)(a.__x, b.__x)); } \
  PAIR name##2##suffix(PAIR a, PAIR b) { \
    return PAIR_FROM_BITS(BUILTIN(__ws_##operation##_, x2##suffix)(PAIR_BITS(a), PAIR_BITS(b))); \
  }

#define EACH_LANE(pair_name, name) PAIR pair_name(PAIR a, PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }

// The `_rn` forms are never fused into a multiply-add.
#define BASIC_OPERATION(name, operation) \
  BINARY(name, operation, ) \
  BINARY(name, operation, _rn) \
  HALF name##_sat(HALF a, HALF b) { return __ws_saturate(name##_rn(a, b)); } \
  PAIR name##2_sat(PAIR a, PAIR b) { return __ws_saturate(name##2_rn(a, b)); }

UNARY(__hneg, fneg)
UNARY(__habs, fabs)
BASIC_OPERATION(__hadd, fadd)
BASIC_OPERATION(__hsub, fsub)
BASIC_OPERATION(__hmul, fmul)
BINARY(__hmin, fmin, )
BINARY(__hmax, fmax, )
EACH_LANE(__h2div, __hdiv)

HALF __hmin_nan(HALF a, HALF b) { return __hisnan(a) || __hisnan(b) ? FROM_BITS(NAN_BITS) : __hmin(a, b); }
HALF __hmax_nan(HALF a, HALF b) { return __hisnan(a) || __hisnan(b) ? FROM_BITS(NAN_BITS) : __hmax(a, b); }
EACH_LANE(__hmin2_nan, __hmin_nan)
EACH_LANE(__hmax2_nan, __hmax_nan)

HALF __ws_saturate(HALF a) { return __hmin(__hmax(a, FROM_BITS(0)), FROM_BITS(ONE_BITS)); }
PAIR __ws_saturate(PAIR a) { return __hmin2(__hmax2(a, PAIR_FROM_BITS(0u)), PAIR_FROM_BITS(ONE_BITS * 0x10001u)); }

HALF __hfma(HALF a, HALF b, HALF c) { return FROM_BITS(BUILTIN(__ws_fma_, )(a.__x, b.__x, c.__x)); }
PAIR __hfma2(PAIR a, PAIR b, PAIR c) {
  return PAIR_FROM_BITS(BUILTIN(__ws_fma_, x2)(PAIR_BITS(a), PAIR_BITS(b), PAIR_BITS(c)));
}
HALF __hfma_sat(HALF a, HALF b, HALF c) { return __ws_saturate(__hfma(a, b, c)); }
PAIR __hfma2_sat(PAIR a, PAIR b, PAIR c) { return __ws_saturate(__hfma2(a, b, c)); }
HALF __hfma_relu(HALF a, HALF b, HALF c) { return __hmax_nan(__hfma(a, b, c), FROM_BITS(0)); }
PAIR __hfma2_relu(PAIR a, PAIR b, PAIR c) { return __hmax2_nan(__hfma2(a, b, c), PAIR_FROM_BITS(0u)); }

// The pairs are complex numbers.
PAIR __hcmadd(PAIR a, PAIR b, PAIR c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define COMPARISON(name, condition) \
  bool __h##name(HALF a, HALF b) { return BUILTIN(__ws_##condition##_, )(a.__x, b.__x); } \
  bool __hb##name##2(PAIR a, PAIR b) { return __h##name(a.x, b.x) & __h##name(a.y, b.y); } \
  unsigned __h##name##2_mask(PAIR a, PAIR b) { \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
  } \
  PAIR __h##name##2(PAIR a, PAIR b) { return PAIR_FROM_BITS(__h##name##2_mask(a, b) & ONE_BITS * 0x10001u); }

#define COMPARISONS(name) COMPARISON(name, o##name) COMPARISON(name##u, u##name)
COMPARISONS(eq)
COMPARISONS(ne)
COMPARISONS(lt)
COMPARISONS(le)
COMPARISONS(gt)
COMPARISONS(ge)

bool __hisnan(HALF a) { return __hneu(a, a); }
PAIR __hisnan2(PAIR a) { return __hneu2(a, a); }
int __hisinf(HALF a) { return a.__x == INFINITY_BITS ? 1 : a.__x == (INFINITY_BITS | 0x8000) ? -1 : 0; }
