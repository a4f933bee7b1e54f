// Written by tools/coefficients.py: change that, not this. Coefficients run from the lowest degree up.

#define HORNER_1(fma, x, c) c
#define HORNER_2(fma, x, c, ...) fma(HORNER_1(fma, x, __VA_ARGS__), x, c)
#define HORNER_3(fma, x, c, ...) fma(HORNER_2(fma, x, __VA_ARGS__), x, c)
#define HORNER_4(fma, x, c, ...) fma(HORNER_3(fma, x, __VA_ARGS__), x, c)
#define HORNER_5(fma, x, c, ...) fma(HORNER_4(fma, x, __VA_ARGS__), x, c)
#define HORNER_6(fma, x, c, ...) fma(HORNER_5(fma, x, __VA_ARGS__), x, c)
#define HORNER_7(fma, x, c, ...) fma(HORNER_6(fma, x, __VA_ARGS__), x, c)
#define HORNER_8(fma, x, c, ...) fma(HORNER_7(fma, x, __VA_ARGS__), x, c)
#define HORNER_9(fma, x, c, ...) fma(HORNER_8(fma, x, __VA_ARGS__), x, c)
#define HORNER_10(fma, x, c, ...) fma(HORNER_9(fma, x, __VA_ARGS__), x, c)
#define HORNER_11(fma, x, c, ...) fma(HORNER_10(fma, x, __VA_ARGS__), x, c)
#define HORNER_12(fma, x, c, ...) fma(HORNER_11(fma, x, __VA_ARGS__), x, c)
#define HORNER_13(fma, x, c, ...) fma(HORNER_12(fma, x, __VA_ARGS__), x, c)
#define HORNER_14(fma, x, c, ...) fma(HORNER_13(fma, x, __VA_ARGS__), x, c)
#define HORNER_15(fma, x, c, ...) fma(HORNER_14(fma, x, __VA_ARGS__), x, c)
#define HORNER_16(fma, x, c, ...) fma(HORNER_15(fma, x, __VA_ARGS__), x, c)
#define HORNER_17(fma, x, c, ...) fma(HORNER_16(fma, x, __VA_ARGS__), x, c)
#define HORNER_18(fma, x, c, ...) fma(HORNER_17(fma, x, __VA_ARGS__), x, c)
#define HORNER_19(fma, x, c, ...) fma(HORNER_18(fma, x, __VA_ARGS__), x, c)
#define HORNER_20(fma, x, c, ...) fma(HORNER_19(fma, x, __VA_ARGS__), x, c)
#define HORNER_21(fma, x, c, ...) fma(HORNER_20(fma, x, __VA_ARGS__), x, c)
#define HORNER_22(fma, x, c, ...) fma(HORNER_21(fma, x, __VA_ARGS__), x, c)
#define HORNER_23(fma, x, c, ...) fma(HORNER_22(fma, x, __VA_ARGS__), x, c)
#define HORNER_24(fma, x, c, ...) fma(HORNER_23(fma, x, __VA_ARGS__), x, c)
#define HORNER_25(fma, x, c, ...) fma(HORNER_24(fma, x, __VA_ARGS__), x, c)
#define HORNER_26(fma, x, c, ...) fma(HORNER_25(fma, x, __VA_ARGS__), x, c)
#define HORNER_27(fma, x, c, ...) fma(HORNER_26(fma, x, __VA_ARGS__), x, c)
#define HORNER_28(fma, x, c, ...) fma(HORNER_27(fma, x, __VA_ARGS__), x, c)
#define HORNER_29(fma, x, c, ...) fma(HORNER_28(fma, x, __VA_ARGS__), x, c)
#define HORNER_30(fma, x, c, ...) fma(HORNER_29(fma, x, __VA_ARGS__), x, c)
#define HORNER_31(fma, x, c, ...) fma(HORNER_30(fma, x, __VA_ARGS__), x, c)
#define HORNER_32(fma, x, c, ...) fma(HORNER_31(fma, x, __VA_ARGS__), x, c)

#define HALF_PI_TIMES_2_TO_63 0xc90fdaa22168c235

#define TWO_OVER_PI_BITS_F32 0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, \
  0xfe5163abdebbc561, 0xb7246e3a424dd2e0
#define PI_F32 0x1.921fb6p1f
#define PI_LOW_F32 -0x1.777a5cp-24f
#define LN_2_F32 0x1.62e43p-1f
#define LN_2_LOW_F32 -0x1.05c61p-29f
#define LN_10_F32 0x1.26bb1cp1f
#define LN_10_LOW_F32 -0x1.12aabap-25f
#define LOG2_E_F32 0x1.715476p0f
#define LOG2_E_LOW_F32 0x1.4ae0cp-26f
#define LOG10_E_F32 0x1.bcb7b2p-2f
#define LOG10_E_LOW_F32 -0x1.5b235ep-27f
#define LOG2_10_F32 0x1.a934fp1f
#define LOG2_10_LOW_F32 0x1.2f346ep-24f
#define TWELFTH_F32 0x1.555556p-4f
#define TWELFTH_LOW_F32 -0x1.555556p-29f
#define LOG10_2_F32 0x1.344136p-2f
#define TWO_OVER_PI_F32 0x1.45f306p-1f
#define SQRT_2_F32 0x1.6a09e6p0f
#define RSQRT_PI_F32 0x1.20dd76p-1f
#define STIRLING_OFFSET_F32 0x1.acfe3ap-2f
#define LN_2_SHORT_F32 0x1.62e4p-1f
#define LN_2_REST_F32 0x1.7f7d1cp-20f
#define HALF_PI_PART_1_F32 0x1.921fb4p0f
#define HALF_PI_PART_2_F32 0x1.4442dp-24f
#define HALF_PI_PART_3_F32 0x1.846988p-48f

#define TWO_OVER_PI_BITS_F64 0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, \
  0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, \
  0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, \
  0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, \
  0x56033046fc7b6bab
#define PI_F64 0x1.921fb54442d18p1
#define PI_LOW_F64 0x1.1a62633145c07p-53
#define LN_2_F64 0x1.62e42fefa39efp-1
#define LN_2_LOW_F64 0x1.abc9e3b39803fp-56
#define LN_10_F64 0x1.26bb1bbb55516p1
#define LN_10_LOW_F64 -0x1.f48ad494ea3e9p-53
#define LOG2_E_F64 0x1.71547652b82fep0
#define LOG2_E_LOW_F64 0x1.777d0ffda0d24p-56
#define LOG10_E_F64 0x1.bcb7b1526e50ep-2
#define LOG10_E_LOW_F64 0x1.95355baaafad3p-57
#define LOG2_10_F64 0x1.a934f0979a371p1
#define LOG2_10_LOW_F64 0x1.7f2495fb7fa6dp-53
#define TWELFTH_F64 0x1.5555555555555p-4
#define TWELFTH_LOW_F64 0x1.5555555555555p-58
#define LOG10_2_F64 0x1.34413509f79ffp-2
#define TWO_OVER_PI_F64 0x1.45f306dc9c883p-1
#define SQRT_2_F64 0x1.6a09e667f3bcdp0
#define RSQRT_PI_F64 0x1.20dd750429b6dp-1
#define STIRLING_OFFSET_F64 0x1.acfe390c97d69p-2
#define LN_2_SHORT_F64 0x1.62e42fefa38p-1
#define LN_2_REST_F64 0x1.ef35793c7673p-45
#define HALF_PI_PART_1_F64 0x1.921fb54442d18p0
#define HALF_PI_PART_2_F64 0x1.1a62633145c06p-54
#define HALF_PI_PART_3_F64 0x1.c1cd129024e08p-107

// expm1(x) = x + x^2 P(x), with P on [-0.3469, 0.3469]. Error 2^-30.5.
#define EXP_F32(x) HORNER_6(fmaf, x, 0x1p-1f, 0x1.555552p-3f, 0x1.5554eep-5f, 0x1.1115ecp-7f, 0x1.6d45d8p-10f, \
  0x1.9a1934p-13f)

// sinh(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-31.4.
#define SINH_F32(x) HORNER_4(fmaf, x, 0x1.555556p-3f, 0x1.1110eap-7f, 0x1.a01c2p-13f, 0x1.7677a8p-19f)

// tanh(x) = x + x^3 P(x^2), with P on [0.0, 0.81]. Error 2^-25.9.
#define TANH_F32(x) HORNER_6(fmaf, x, -0x1.555504p-2f, 0x1.11017ap-3f, -0x1.b81622p-5f, 0x1.567e5ap-6f, \
  -0x1.c19544p-8f, 0x1.55d49p-10f)

// 2 atanh(x/2) = x + x^3 P(x^2), with P on [0.0, 0.1179]. Error 2^-30.2.
#define LOG_RATIO_F32(x) HORNER_3(fmaf, x, 0x1.55557ap-4f, 0x1.995edp-7f, 0x1.31e1a8p-9f)

// log1p(x) = x + x^2 P(x), with P on [-0.2929, 0.4142]. Error 2^-25.0.
#define LOG_F32(x) HORNER_8(fmaf, x, -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004b2p-2f, 0x1.98d2b8p-3f, \
  -0x1.535998p-3f, 0x1.3182p-3f, -0x1.2519cp-3f, 0x1.66092p-4f)

// log2(1 + x) = LOG2_E x + x P(x), with P on [-0.2929, 0.4142]. Error 2^-27.7.
#define LOG2_F32(x) HORNER_10(fmaf, x, 0x1.49d0aep-26f, -0x1.71547p-1f, 0x1.ec7096p-2f, -0x1.715ac8p-2f, \
  0x1.277e88p-2f, -0x1.eab0e8p-3f, 0x1.a2f51ap-3f, -0x1.878db2p-3f, 0x1.7dbe12p-3f, -0x1.c250dep-4f)

// log10(1 + x) = LOG10_E x + x P(x), with P on [-0.2929, 0.4142]. Error 2^-25.2.
#define LOG10_F32(x) HORNER_9(fmaf, x, -0x1.6e28b2p-26f, -0x1.bcb7aap-3f, 0x1.287c66p-3f, -0x1.bcc14ap-4f, \
  0x1.6301f4p-4f, -0x1.269cecp-4f, 0x1.09f536p-4f, -0x1.ff3f84p-5f, 0x1.369282p-5f)

// sin(x) = x + x^3 P(x^2), with P on [0.0, 0.6292]. Error 2^-27.9.
#define SIN_F32(x) HORNER_3(fmaf, x, -0x1.555544p-3f, 0x1.1106cap-7f, -0x1.991e08p-13f)

// cos(x) = 1 + x^2 P(x^2), with P on [0.0, 0.6292]. Error 2^-32.7.
#define COS_F32(x) HORNER_4(fmaf, x, -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c16p-10f, 0x1.99df46p-16f)

// tan(x) = x + x^3 P(x^2), with P on [0.0, 0.6292]. Error 2^-25.5.
#define TAN_F32(x) HORNER_6(fmaf, x, 0x1.5554ccp-2f, 0x1.11318cp-3f, 0x1.b50c84p-5f, 0x1.93d2f6p-6f, 0x1.6afe3p-9f, \
  0x1.3a602p-7f)

// cospi(x) = 1 + x^2 P(x^2), with P on [0.0, 0.0625]. Error 2^-30.9.
#define COSPI_F32(x) HORNER_4(fmaf, x, -0x1.3bd3ccp2f, 0x1.03c1b6p2f, -0x1.55b68cp0f, 0x1.d62278p-3f)

// asin(x) = x + x^3 P(x^2), with P on [0.0, 0.25]. Error 2^-27.6.
#define ASIN_F32(x) HORNER_5(fmaf, x, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f)

// atan(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-25.8.
#define ATAN_F32(x) HORNER_8(fmaf, x, -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f, 0x1.b4dfdcp-4f, \
  -0x1.3553f6p-4f, 0x1.61f768p-5f, -0x1.0c243p-6f, 0x1.7ec274p-9f)

// sinpi(x) = PI x + x P(x^2), with P on [0.0, 0.0625]. Error 2^-33.2.
#define SINPI_F32(x) HORNER_5(fmaf, x, -0x1.778a14p-24f, -0x1.4abbcep2f, 0x1.466b84p1f, -0x1.32b58ep-1f, \
  0x1.46b84ap-4f)

// sin_half_turn(x) = x + x^3 P(x^2), with P on [0.0, 2.477]. Error 2^-27.2.
#define SIN_HALF_TURN_F32(x) HORNER_4(fmaf, x, -0x1.55554cp-3f, 0x1.110ed8p-7f, -0x1.9f7056p-13f, 0x1.5dbe0ep-19f)

// erf(x) = x + x P(x^2), with P on [0.0, 1.0]. Error 2^-29.3.
#define ERF_F32(x) HORNER_7(fmaf, x, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2cf2p-4f, -0x1.b7f88cp-6f, 0x1.54017p-8f, \
  -0x1.a3d7ecp-11f, 0x1.4916f2p-14f)

// erfc(1 + x) = 2^P(x), with P on [0.0, 3.0]. Error 2^-27.2.
#define ERFC_LOG_F32(x) HORNER_7(fmaf, x, -0x1.558eaep1f, -0x1.e75318p1f, -0x1.376416p0f, -0x1.ea427cp-5f, \
  0x1.d2501ep-7f, -0x1.55fe5ep-9f, 0x1.12686p-12f)

// (1 + 2x) erfcx(x) = 1 + P((x - 2) / (x + 2)), with P on [-1.0, 1.0]. Error 2^-24.1.
#define ERFCX_F32(x) HORNER_11(fmaf, x, 0x1.1ba03ap-2f, -0x1.7bf524p-4f, -0x1.540862p-3f, 0x1.4ff204p-3f, \
  -0x1.bc11e4p-5f, -0x1.044402p-7f, 0x1.1c5498p-7f, 0x1.117088p-10f, -0x1.6a2c84p-10f, -0x1.811a66p-13f, \
  0x1.452854p-13f)

// erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2), with P on [-2.0, 2.0]. Error 2^-25.7.
#define ERFINV_F32(x) HORNER_9(fmaf, x, 0x1.8244b4p-2f, 0x1.ff8672p-3f, -0x1.01f832p-9f, -0x1.bbaa34p-10f, \
  0x1.c4e29ep-13f, 0x1.07ddcap-17f, -0x1.47471ep-18f, 0x1.d1739cp-23f, 0x1.223f16p-24f)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 3), with P on [-1.614, 1.644]. Error 2^-22.6.
#define ERFINV_OUTER_F32(x) HORNER_11(fmaf, x, -0x1.1c1d56p-5f, 0x1.6fd31cp-6f, -0x1.55f1f2p-8f, -0x1.58444ep-13f, \
  0x1.defddap-12f, -0x1.592ea4p-13f, 0x1.2af98ep-15f, 0x1.a165a8p-17f, -0x1.a8bbd6p-17f, 0x1.907044p-21f, \
  0x1.ecff62p-21f)

// 1 / gamma(1 + x) = 1 + x P(x), with P on [-0.5, 0.5]. Error 2^-26.4.
#define RGAMMA_F32(x) HORNER_9(fmaf, x, 0x1.2788dp-1f, -0x1.4fcf4p-1f, -0x1.5816c2p-5f, 0x1.551268p-3f, \
  -0x1.59a206p-5f, -0x1.3b9d06p-7f, 0x1.d6e37ep-8f, -0x1.209fbep-10f, -0x1.4fd97ep-13f)

// lgamma(2 + x) = x P(x), with P on [-0.5, 0.5]. Error 2^-25.9.
#define LGAMMA_F32(x) HORNER_9(fmaf, x, 0x1.b0ee6p-2f, 0x1.4a34ccp-2f, -0x1.13df94p-4f, 0x1.513476p-6f, \
  -0x1.e4739ap-8f, 0x1.7995b2p-9f, -0x1.2e27c2p-10f, 0x1.28ebb8p-11f, -0x1.4a03b6p-12f)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + P(1/x^2)/x, with P on [0.0, 0.01563]. Error 2^-32.3.
#define STIRLING_F32(x) HORNER_2(fmaf, x, 0x1.555546p-4f, -0x1.6a1b46p-9f)

// expm1(x) = x + x^2 P(x), with P on [-0.3469, 0.3469]. Error 2^-61.5.
#define EXP_F64(x) HORNER_11(fma, x, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5, 0x1.111111110f64ap-7, \
  0x1.6c16c16c1ab05p-10, 0x1.a01a01b00aeebp-13, 0x1.a01a018e0f2e8p-16, 0x1.71ddf7f64598ep-19, 0x1.27e5132dc899ap-22, \
  0x1.af5f61b2ce274p-26, 0x1.1f1a61af81e9dp-29)

// sinh(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-61.5.
#define SINH_F64(x) HORNER_7(fma, x, 0x1.5555555555556p-3, 0x1.111111111103fp-7, 0x1.a01a01a031b1fp-13, \
  0x1.71de3a40377ep-19, 0x1.ae646b6618f6cp-26, 0x1.6118d5fb5190fp-33, 0x1.b531883526f74p-41)

// tanh(x) = x + x^3 P(x^2), with P on [0.0, 0.81]. Error 2^-64.2.
#define TANH_F64(x) HORNER_16(fma, x, -0x1.5555555555555p-2, 0x1.11111111110abp-3, -0x1.ba1ba1ba1666bp-5, \
  0x1.664f4881ac93p-6, -0x1.226e353c6a15fp-7, 0x1.d6d3cb688cc37p-9, -0x1.7da31635b6d27p-10, 0x1.355501ab2ab2ap-11, \
  -0x1.f54de08c172c8p-13, 0x1.956f457d362d2p-14, -0x1.44ef318fd4639p-15, 0x1.f85b8f269db43p-17, \
  -0x1.671fa2f06356ap-18, 0x1.a97a01992c095p-20, -0x1.6528adac2981ep-22, 0x1.326dbf9609a88p-25)

// 2 atanh(x/2) = x + x^3 P(x^2), with P on [0.0, 0.1179]. Error 2^-59.5.
#define LOG_RATIO_F64(x) HORNER_7(fma, x, 0x1.5555555555593p-4, 0x1.999999997fa91p-7, 0x1.249249421cbfep-9, \
  0x1.c71c51e5a99fcp-12, 0x1.7466466521c0ep-14, 0x1.39a0f3d5fc698p-16, 0x1.2f0d794f82061p-18)

// 2 atanh(x/2) = x + x^3/12 + x^5 P(x^2), with P on [0.0, 0.1179]. Error 2^-66.3.
#define LOG_RATIO_REST_F64(x) HORNER_7(fma, x, 0x1.9999999999b32p-7, 0x1.249249245796bp-9, 0x1.c71c722dc4113p-12, \
  0x1.745ce9c163adep-14, 0x1.3b1ef27ebb641p-16, 0x1.0f7f4bc541404p-18, 0x1.0e48a86ce9c7cp-20)

// sin(x) = x + x^3 P(x^2), with P on [0.0, 0.617]. Error 2^-57.9.
#define SIN_F64(x) HORNER_6(fma, x, -0x1.5555555555548p-3, 0x1.111111110f75cp-7, -0x1.a01a019bf1fdap-13, \
  0x1.71de355ee74b1p-19, -0x1.ae5e545de612fp-26, 0x1.5d8e30670b0e4p-33)

// cos(x) = 1 + x^2 P(x^2), with P on [0.0, 0.617]. Error 2^-63.8.
#define COS_F64(x) HORNER_7(fma, x, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e4ap-10, 0x1.a01a019c689b4p-16, \
  -0x1.27e4f7d8fc224p-22, 0x1.1ee9ccc57bcedp-29, -0x1.8f9f68ea58547p-37)

// tan(x) = x + x^3 P(x^2), with P on [0.0, 0.617]. Error 2^-56.2.
#define TAN_F64(x) HORNER_14(fma, x, 0x1.55555555554f1p-2, 0x1.11111111183ap-3, 0x1.ba1ba1b463682p-5, \
  0x1.664f49a9c390ap-6, 0x1.226e1237d82a5p-7, 0x1.d6d9384874e9p-9, 0x1.7d5b2801081bcp-10, 0x1.37fc328825ab2p-11, \
  0x1.d25df8beb924fp-13, 0x1.1e4ea7b029e98p-13, -0x1.ba9526b57ce0fp-16, 0x1.77299fbde4929p-14, -0x1.786b10aef0beep-15, \
  0x1.5e0276481f741p-16)

// cospi(x) = 1 + x^2 P(x^2), with P on [0.0, 0.0625]. Error 2^-61.2.
#define COSPI_F64(x) HORNER_7(fma, x, -0x1.3bd3cc9be45dep2, 0x1.03c1f081b5a66p2, -0x1.55d3c7e3c301ap0, \
  0x1.e1f5067b54191p-3, -0x1.a6d1e6f91a3b5p-6, 0x1.f9c877f74a39ap-10, -0x1.b15c6de71d3fdp-14)

// asin(x) = x + x^3 P(x^2), with P on [0.0, 0.25]. Error 2^-55.9.
#define ASIN_F64(x) HORNER_12(fma, x, 0x1.555555555539p-3, 0x1.333333336e806p-4, 0x1.6db6db427adcdp-5, \
  0x1.f1c72c38c4a06p-6, 0x1.6e89f445ba151p-6, 0x1.1c6be14ce12d7p-6, 0x1.c6fdc8cee15d9p-7, 0x1.8ec2ccebeca9bp-7, \
  0x1.abd0fd3a48ad2p-8, 0x1.3ff38bfe47829p-6, -0x1.09d168e37e83dp-6, 0x1.056cd3ef617c8p-5)

// atan(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-57.6.
#define ATAN_F64(x) HORNER_20(fma, x, -0x1.5555555555526p-2, 0x1.99999999955b5p-3, -0x1.249249237f5c3p-3, \
  0x1.c71c717fd074fp-4, -0x1.745d11ae8509p-4, 0x1.3b13669ad4f5p-4, -0x1.110e512bd5d52p-4, 0x1.e1bba69ee8715p-5, \
  -0x1.ae5e7386ded12p-5, 0x1.82dad9e5a9cfep-5, -0x1.59a40455d518ap-5, 0x1.2c2e65d27e8bap-5, -0x1.e9fa25d2eece7p-6, \
  0x1.683ce245f2c1ep-6, -0x1.c78ff368fc4bcp-7, 0x1.d7b9527f160c4p-8, -0x1.7a39bc390e4adp-9, 0x1.b3faed091bb76p-11, \
  -0x1.3f365ed7e53a1p-13, 0x1.bbedaac66d887p-17)

// sinpi(x) = PI x + x P(x^2), with P on [0.0, 0.0625]. Error 2^-63.1.
#define SINPI_F64(x) HORNER_8(fma, x, 0x1.1a5ee6ddaced3p-53, -0x1.4abbce625be53p2, 0x1.466bc6775ab5cp1, \
  -0x1.32d2cce63604fp-1, 0x1.50783494b4c94p-4, -0x1.e3075fd6d6162p-8, 0x1.e8fcfb3f8d4bdp-12, -0x1.703ae76f55df7p-16)

// erf(x) = x + x P(x^2), with P on [0.0, 1.0]. Error 2^-56.0.
#define ERF_F64(x) HORNER_12(fma, x, 0x1.06eba8214db68p-3, -0x1.812746b0379b2p-2, 0x1.ce2f21a0408dp-4, \
  -0x1.b82ce311ee02fp-6, 0x1.565bccf7e16c9p-8, -0x1.c02db0146db67p-11, 0x1.f9a2b7505f157p-14, -0x1.f4ca1ffef5049p-17, \
  0x1.b97e4116a6cf7p-20, -0x1.5bfe63282f72ep-23, 0x1.d6e3594aa9af8p-27, -0x1.ab1438b7c9264p-31)

// (1 + 2x) erfcx(x) = 1 + P((x - 4) / (x + 4)), with P on [-1.0, 1.0]. Error 2^-54.8.
#define ERFCX_F64(x) HORNER_24(fma, x, 0x1.dd2c8b74febf7p-3, -0x1.1df1ad154a27fp-3, 0x1.f7f5df66fc5c2p-7, \
  0x1.16ecefcfa4828p-4, -0x1.9ddb23c3e1cd7p-4, 0x1.7fee004e26cd6p-4, -0x1.0fb06dfed6465p-4, 0x1.3079edf45d838p-5, \
  -0x1.0962386f41119p-6, 0x1.49c673080fe1ep-8, -0x1.8d4aa9aea6484p-11, -0x1.a1df71e49c035p-13, 0x1.3be122038fd1fp-13, \
  -0x1.9951e3555961bp-16, -0x1.78a624d466d42p-17, 0x1.7eeb9ac717404p-18, 0x1.3fe24135b88a4p-22, \
  -0x1.b86fc0fc6837ep-21, 0x1.31e6a8da620aap-24, 0x1.c693af3c79c84p-24, -0x1.19bf31c490da4p-26, \
  -0x1.a16d36cf51aa7p-27, 0x1.b1f46122cfd0bp-30, 0x1.ed1baf94fe18cp-31)

// erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2), with P on [-2.0, 2.0]. Error 2^-55.9.
#define ERFINV_F64(x) HORNER_20(fma, x, 0x1.8244b4540a1adp-2, 0x1.ff8666bb1460cp-3, -0x1.01f7f04aa439dp-9, \
  -0x1.bb9627a1f0178p-10, 0x1.c4dab7c60f8f9p-13, 0x1.fcca0b2839f2bp-18, -0x1.471ec4de3e51cp-18, 0x1.5450998c1998p-22, \
  0x1.289ea4f243734p-24, -0x1.bb1aedef7a4dbp-27, -0x1.19d852158415bp-32, 0x1.432d4535dc147p-32, \
  -0x1.757cc61a8a54cp-36, -0x1.310142d0feeacp-38, 0x1.db18c1da8b35p-41, 0x1.43e116469d9c9p-46, -0x1.5d5d978cd2087p-46, \
  0x1.52dd4d9eac578p-50, 0x1.2c8fc09ea9c4ep-52, -0x1.23ed152bab55ap-55)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 3), with P on [-1.614, 3.613]. Error 2^-39.2.
#define ERFINV_OUTER_F64(x) HORNER_32(fma, x, -0x1.1c1d32631950bp-5, 0x1.6fd6ebf27141bp-6, -0x1.560cbe080e7dep-8, \
  -0x1.672435cedae04p-13, 0x1.e63449c30a55ep-12, -0x1.39c0c125091b2p-13, 0x1.90ae5e3edac52p-16, 0x1.676fc52765af5p-21, \
  -0x1.8be1a4584ed5p-19, 0x1.93ab4656e3593p-19, -0x1.707ed4df7dd2dp-19, 0x1.a92c63f6f0c55p-20, 0x1.acedbaf009a1p-26, \
  -0x1.c62acfe905f6ep-21, 0x1.1fe9388c74275p-21, 0x1.b01079743f384p-25, -0x1.cb8508137e8e2p-23, 0x1.3acc277445615p-24, \
  0x1.0b335c7d92de5p-25, -0x1.ebdeba09515cbp-26, 0x1.90845b9c56d7dp-29, 0x1.2c408d6224df3p-28, -0x1.f384413701517p-30, \
  -0x1.f8787ffd7cd6ap-35, 0x1.ffdc024745b8dp-33, -0x1.13f7e569c7763p-34, -0x1.43e99741afc4bp-40, \
  0x1.45d226d9f4a96p-38, -0x1.686568c1c5281p-40, 0x1.90913572d33ecp-43, -0x1.db17a36853c98p-47, 0x1.e133eb1d2ccfap-52)

// 1 / gamma(1 + x) = 1 + x P(x), with P on [-0.5, 0.5]. Error 2^-56.7.
#define RGAMMA_F64(x) HORNER_16(fma, x, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270cep-5, \
  0x1.5512320b44008p-3, -0x1.59af103c32398p-5, -0x1.3b4af2848d6e3p-7, 0x1.d919c5268d17cp-8, -0x1.317112c96c1c7p-10, \
  -0x1.c364fc197a445p-13, 0x1.0c8a777983fb5p-13, -0x1.51cf1789785c7p-16, -0x1.4fa9e560b0e3ap-20, \
  0x1.304ac3d2cf745p-20, -0x1.b9e49a4e0e8bcp-23, 0x1.4e34437356335p-28, 0x1.65578458142ap-28)

// lgamma(2 + x) = x P(x), with P on [-0.5, 0.5]. Error 2^-56.1.
#define LGAMMA_F64(x) HORNER_19(fma, x, 0x1.b0ee6072093cep-2, 0x1.4a34cc4a60fa7p-2, -0x1.13e001a5575bbp-4, \
  0x1.51322ac7d7c9ap-6, -0x1.e404fc21a1ap-8, 0x1.7add6eaea0df2p-9, -0x1.38ac5c240fd4bp-10, 0x1.0b36af1d75981p-11, \
  -0x1.d3fd5010b8c71p-13, 0x1.a127e5625f4d1p-14, -0x1.78dde88bd203p-15, 0x1.5805f72ff319fp-16, -0x1.3cc3e78bdcf24p-17, \
  0x1.264e7fc071572p-18, -0x1.1196ebd91c1ap-19, 0x1.ed0739a1c892fp-21, -0x1.db67fffc7aadap-22, 0x1.2cedcf5133515p-22, \
  -0x1.0aa34902ad4a9p-23)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + P(1/x^2)/x, with P on [0.0, 0.01563]. Error 2^-61.6.
#define STIRLING_F64(x) HORNER_6(fma, x, 0x1.5555555555545p-4, -0x1.6c16c16b2d3ecp-9, 0x1.a019fa351f59fp-11, \
  -0x1.380d077adbe3bp-11, 0x1.b68cde877919dp-11, -0x1.ac3fd87267b2cp-10)
