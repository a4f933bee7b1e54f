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

#define HALF_PI_TIMES_2_TO_63 0xc90fdaa22168c235

#define TWO_OVER_PI_BITS_F32 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, \
  0xfe5163ab
#define J0_PIECE_1_START_F32 0x1.8p0f
#define J0_PIECE_2_START_F32 0x1p2f
#define J0_PIECE_3_START_F32 0x1.cp2f
#define J1_PIECE_1_START_F32 0x1p1f
#define J1_PIECE_2_START_F32 0x1p2f
#define J1_PIECE_3_START_F32 0x1.6p2f
#define Y0_PIECE_1_START_F32 0x1p-1f
#define Y0_PIECE_2_START_F32 0x1.ap0f
#define Y0_PIECE_3_START_F32 0x1.5p2f
#define Y1_PIECE_1_START_F32 0x1.8p0f
#define Y1_PIECE_2_START_F32 0x1.ep1f
#define Y1_PIECE_3_START_F32 0x1.cp2f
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
#define J0_PIECE_1_ZERO_F32 0x1.33d152p1f
#define J0_PIECE_1_ZERO_LOW_F32 0x1.d2e368p-24f
#define J0_PIECE_2_ZERO_F32 0x1.6148f6p2f
#define J0_PIECE_2_ZERO_LOW_F32 -0x1.34f46ep-24f
#define J0_PIECE_3_ZERO_F32 0x1.14eb56p3f
#define J0_PIECE_3_ZERO_LOW_F32 0x1.999bdap-22f
#define J1_PIECE_1_ZERO_F32 0x1.ea7558p1f
#define J1_PIECE_1_ZERO_LOW_F32 -0x1.4a121ep-24f
#define J1_PIECE_2_ZERO_F32 0x1.ea7558p1f
#define J1_PIECE_2_ZERO_LOW_F32 -0x1.4a121ep-24f
#define J1_PIECE_3_ZERO_F32 0x1.c0ff6p2f
#define J1_PIECE_3_ZERO_LOW_F32 -0x1.8971b6p-23f
#define Y0_PIECE_1_ZERO_F32 0x1.c982ecp-1f
#define Y0_PIECE_1_ZERO_LOW_F32 -0x1.cafa06p-27f
#define Y0_PIECE_2_ZERO_F32 0x1.fa9534p1f
#define Y0_PIECE_2_ZERO_LOW_F32 0x1.b30ad4p-24f
#define Y0_PIECE_3_ZERO_F32 0x1.c581dcp2f
#define Y0_PIECE_3_ZERO_LOW_F32 0x1.39c84p-24f
#define Y1_PIECE_1_ZERO_F32 0x1.193beep1f
#define Y1_PIECE_1_ZERO_LOW_F32 -0x1.6401b8p-24f
#define Y1_PIECE_2_ZERO_F32 0x1.5b7fe4p2f
#define Y1_PIECE_2_ZERO_LOW_F32 0x1.d0f606p-23f
#define Y1_PIECE_3_ZERO_F32 0x1.13127ap3f
#define Y1_PIECE_3_ZERO_LOW_F32 0x1.cc2d36p-22f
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
#define J0_PIECE_1_START_F64 0x1.8p0
#define J0_PIECE_2_START_F64 0x1p2
#define J0_PIECE_3_START_F64 0x1.cp2
#define J1_PIECE_1_START_F64 0x1p1
#define J1_PIECE_2_START_F64 0x1p2
#define J1_PIECE_3_START_F64 0x1.6p2
#define Y0_PIECE_1_START_F64 0x1p-1
#define Y0_PIECE_2_START_F64 0x1.ap0
#define Y0_PIECE_3_START_F64 0x1.5p2
#define Y1_PIECE_1_START_F64 0x1.8p0
#define Y1_PIECE_2_START_F64 0x1.ep1
#define Y1_PIECE_3_START_F64 0x1.cp2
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
#define J0_PIECE_1_ZERO_F64 0x1.33d152e971b4p1
#define J0_PIECE_1_ZERO_LOW_F64 -0x1.0f539d7da258ep-53
#define J0_PIECE_2_ZERO_F64 0x1.6148f5b2c2e45p2
#define J0_PIECE_2_ZERO_LOW_F64 0x1.75054cd60a517p-54
#define J0_PIECE_3_ZERO_F64 0x1.14eb56cccdecap3
#define J0_PIECE_3_ZERO_LOW_F64 -0x1.51970714c7c25p-52
#define J1_PIECE_1_ZERO_F64 0x1.ea75575af6f09p1
#define J1_PIECE_1_ZERO_LOW_F64 -0x1.60155a9d1b256p-53
#define J1_PIECE_2_ZERO_F64 0x1.ea75575af6f09p1
#define J1_PIECE_2_ZERO_LOW_F64 -0x1.60155a9d1b256p-53
#define J1_PIECE_3_ZERO_F64 0x1.c0ff5f3b4725p2
#define J1_PIECE_3_ZERO_LOW_F64 -0x1.b226d9d243827p-54
#define Y0_PIECE_1_ZERO_F64 0x1.c982eb8d417eap-1
#define Y0_PIECE_1_ZERO_LOW_F64 0x1.ea9d270347f83p-56
#define Y0_PIECE_2_ZERO_F64 0x1.fa9534d98569cp1
#define Y0_PIECE_2_ZERO_LOW_F64 -0x1.f06ae7804384ep-54
#define Y0_PIECE_3_ZERO_F64 0x1.c581dc4e72103p2
#define Y0_PIECE_3_ZERO_LOW_F64 -0x1.9774a495f56cfp-54
#define Y1_PIECE_1_ZERO_F64 0x1.193bed4dff243p1
#define Y1_PIECE_1_ZERO_LOW_F64 -0x1.bd1e50d219bfdp-55
#define Y1_PIECE_2_ZERO_F64 0x1.5b7fe4e87b02ep2
#define Y1_PIECE_2_ZERO_LOW_F64 0x1.dfe7bac228e8cp-52
#define Y1_PIECE_3_ZERO_F64 0x1.13127ae6169b4p3
#define Y1_PIECE_3_ZERO_LOW_F64 0x1.479cc068d9046p-52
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
#define EXP_F32(x) HORNER_6(fmaf, x, 0x1p-1f, 0x1.555552p-3f, 0x1.5554eep-5f, 0x1.1115eap-7f, 0x1.6d45d6p-10f, \
  0x1.9a1dbep-13f)

// sinh(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-31.4.
#define SINH_F32(x) HORNER_4(fmaf, x, 0x1.555556p-3f, 0x1.1110eap-7f, 0x1.a01c26p-13f, 0x1.767604p-19f)

// tanh(x) = x + x^3 P(x^2), with P on [0.0, 0.81]. Error 2^-25.9.
#define TANH_F32(x) HORNER_6(fmaf, x, -0x1.555504p-2f, 0x1.11017cp-3f, -0x1.b8166cp-5f, 0x1.56802ap-6f, \
  -0x1.c19eaap-8f, 0x1.55e5dep-10f)

// 2 atanh(x/2) = x + x^3 P(x^2), with P on [0.0, 0.1179]. Error 2^-30.2.
#define LOG_RATIO_F32(x) HORNER_3(fmaf, x, 0x1.55557ap-4f, 0x1.995ed8p-7f, 0x1.31e07ep-9f)

// log1p(x) = x + x^2 P(x), with P on [-0.2929, 0.4142]. Error 2^-27.8.
#define LOG_F32(x) HORNER_9(fmaf, x, -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000432p-2f, 0x1.99a41p-3f, -0x1.5425bap-3f, \
  0x1.226f1ap-3f, -0x1.0f4148p-3f, 0x1.08590ep-3f, -0x1.382a66p-4f)

// log2(1 + x) = LOG2_E x + x P(x), with P on [-0.2929, 0.4142]. Error 2^-27.7.
#define LOG2_F32(x) HORNER_10(fmaf, x, 0x1.49b67cp-26f, -0x1.71547p-1f, 0x1.ec7096p-2f, -0x1.715ac8p-2f, \
  0x1.277e86p-2f, -0x1.eab0e6p-3f, 0x1.a2f59ap-3f, -0x1.878e54p-3f, 0x1.7dba5cp-3f, -0x1.c24396p-4f)

// log10(1 + x) = LOG10_E x + x P(x), with P on [-0.2929, 0.4142]. Error 2^-25.2.
#define LOG10_F32(x) HORNER_9(fmaf, x, -0x1.6ddc58p-26f, -0x1.bcb7aap-3f, 0x1.287c66p-3f, -0x1.bcc146p-4f, \
  0x1.6301eep-4f, -0x1.269d68p-4f, 0x1.09f604p-4f, -0x1.ff385ep-5f, 0x1.368476p-5f)

// sin(x) = x + x^3 P(x^2), with P on [0.0, 0.6292]. Error 2^-27.8.
#define SIN_F32(x) HORNER_3(fmaf, x, -0x1.555544p-3f, 0x1.1106cap-7f, -0x1.991e08p-13f)

// cos(x) = 1 + x^2 P(x^2), with P on [0.0, 0.6292]. Error 2^-32.8.
#define COS_F32(x) HORNER_4(fmaf, x, -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c14p-10f, 0x1.99de76p-16f)

// tan(x) = x + x^3 P(x^2), with P on [0.0, 0.6292]. Error 2^-25.5.
#define TAN_F32(x) HORNER_6(fmaf, x, 0x1.5554cep-2f, 0x1.11313ap-3f, 0x1.b5157ap-5f, 0x1.939b0ap-6f, 0x1.6d7edcp-9f, \
  0x1.3a0a4cp-7f)

// cospi(x) = 1 + x^2 P(x^2), with P on [0.0, 0.0625]. Error 2^-30.9.
#define COSPI_F32(x) HORNER_4(fmaf, x, -0x1.3bd3ccp2f, 0x1.03c1b6p2f, -0x1.55b69p0f, 0x1.d62482p-3f)

// asin(x) = x + x^3 P(x^2), with P on [0.0, 0.25]. Error 2^-27.6.
#define ASIN_F32(x) HORNER_5(fmaf, x, 0x1.5555c8p-3f, 0x1.3301fep-4f, 0x1.747caep-5f, 0x1.8c32f2p-6f, 0x1.5966a8p-5f)

// atan(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-25.8.
#define ATAN_F32(x) HORNER_8(fmaf, x, -0x1.5554dcp-2f, 0x1.9978fp-3f, -0x1.230ac6p-3f, 0x1.b4e09p-4f, -0x1.35556p-4f, \
  0x1.61fa6cp-5f, -0x1.0c277ap-6f, 0x1.7ec846p-9f)

// sinpi(x) = PI x + x P(x^2), with P on [0.0, 0.0625]. Error 2^-33.2.
#define SINPI_F32(x) HORNER_5(fmaf, x, -0x1.778a12p-24f, -0x1.4abbcep2f, 0x1.466b84p1f, -0x1.32b58ep-1f, \
  0x1.46b84ap-4f)

// sin_half_turn(x) = x + x^3 P(x^2), with P on [0.0, 2.477]. Error 2^-27.2.
#define SIN_HALF_TURN_F32(x) HORNER_4(fmaf, x, -0x1.55554cp-3f, 0x1.110ed8p-7f, -0x1.9f705ap-13f, 0x1.5dbe7ep-19f)

// erf(x) = x + x P(x^2), with P on [0.0, 1.0]. Error 2^-29.4.
#define ERF_F32(x) HORNER_7(fmaf, x, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2cf2p-4f, -0x1.b7f88ep-6f, 0x1.54019p-8f, \
  -0x1.a3d938p-11f, 0x1.491b54p-14f)

// erfc(1 + x) = 2^P(x), with P on [0.0, 3.0]. Error 2^-27.2.
#define ERFC_LOG_F32(x) HORNER_7(fmaf, x, -0x1.558eaep1f, -0x1.e75318p1f, -0x1.376418p0f, -0x1.ea415p-5f, \
  0x1.d2483ep-7f, -0x1.55e88ep-9f, 0x1.123d68p-12f)

// (1 + 2x) erfcx(x) = 1 + P((x - 2) / (x + 2)), with P on [-1.0, 1.0]. Error 2^-24.1.
#define ERFCX_F32(x) HORNER_11(fmaf, x, 0x1.1ba03ap-2f, -0x1.7bf524p-4f, -0x1.540862p-3f, 0x1.4ff204p-3f, \
  -0x1.bc11e6p-5f, -0x1.044404p-7f, 0x1.1c54c6p-7f, 0x1.1170bep-10f, -0x1.6a2eecp-10f, -0x1.811ba8p-13f, \
  0x1.453226p-13f)

// erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2), with P on [-2.0, 2.0]. Error 2^-25.7.
#define ERFINV_F32(x) HORNER_9(fmaf, x, 0x1.8244b4p-2f, 0x1.ff8672p-3f, -0x1.01f832p-9f, -0x1.bbaa34p-10f, \
  0x1.c4e296p-13f, 0x1.07ddb6p-17f, -0x1.474674p-18f, 0x1.d175p-23f, 0x1.22385cp-24f)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 2), with P on [-0.6137, 0.8332]. Error 2^-27.7.
#define ERFINV_OUTER_F32(x) HORNER_9(fmaf, x, -0x1.f83f7cp-5f, 0x1.e6dc6cp-6f, -0x1.a35f82p-12f, -0x1.ac04d6p-9f, \
  0x1.27cae2p-11f, 0x1.0f9cecp-11f, -0x1.083b5ep-12f, -0x1.36e34cp-14f, 0x1.16688p-14f)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 4), with P on [-1.167, 0.6444]. Error 2^-30.9.
#define ERFINV_OUTERMOST_F32(x) HORNER_8(fmaf, x, -0x1.1b2ed2p-6f, 0x1.a18b9cp-7f, -0x1.0d62aap-8f, 0x1.46f592p-11f, \
  0x1.b8bd82p-16f, -0x1.48ced8p-15f, 0x1.7b1aaep-17f, -0x1.13092cp-19f)

// 1 / gamma(1 + x) = 1 + x P(x), with P on [-0.5, 0.5]. Error 2^-26.4.
#define RGAMMA_F32(x) HORNER_9(fmaf, x, 0x1.2788dp-1f, -0x1.4fcf4p-1f, -0x1.5816c2p-5f, 0x1.551268p-3f, \
  -0x1.59a206p-5f, -0x1.3b9d06p-7f, 0x1.d6e37ep-8f, -0x1.209fc2p-10f, -0x1.4fd94cp-13f)

// lgamma(2 + x) = x P(x), with P on [-0.5, 0.5]. Error 2^-25.9.
#define LGAMMA_F32(x) HORNER_9(fmaf, x, 0x1.b0ee6p-2f, 0x1.4a34ccp-2f, -0x1.13df94p-4f, 0x1.513476p-6f, \
  -0x1.e4739cp-8f, 0x1.7995b2p-9f, -0x1.2e2784p-10f, 0x1.28ebb2p-11f, -0x1.4a05a8p-12f)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + P(1/x^2)/x, with P on [0.0, 0.01563]. Error 2^-32.3.
#define STIRLING_F32(x) HORNER_2(fmaf, x, 0x1.555546p-4f, -0x1.6a1b94p-9f)

// J0(x) = (x/2)^0 (1 + x^2 P(x^2)), with P on [0.0, 2.25]. Error 2^-26.3.
#define J0_ORIGIN_F32(x) HORNER_4(fmaf, x, -0x1.ffffecp-3f, 0x1.fffb16p-7f, -0x1.c655f2p-12f, 0x1.ade05p-18f)

// I0(x) = (x/2)^0 (1 + x^2 P(x^2)), with P on [0.0, 64.0]. Error 2^-26.6.
#define I0_ORIGIN_F32(x) HORNER_9(fmaf, x, 0x1.000002p-2f, 0x1.ffffb2p-7f, 0x1.c71ffp-12f, 0x1.c6f90ep-18f, \
  0x1.24013ap-24f, 0x1.fcf7b6p-32f, 0x1.71529p-39f, 0x1.a9f52cp-48f, 0x1.05e032p-54f)

// Y0(x) = 2/pi (log(x) J0(x) - 0/x) + x^0 P(x^2), with P on [0.0, 0.25]. Error 2^-25.6.
#define Y0_ORIGIN_F32(x) HORNER_4(fmaf, x, -0x1.2e4d6ap-4f, 0x1.6bbcb4p-3f, -0x1.0758eep-6f, 0x1.181d16p-11f)

// J0(x) + i Y0(x) = sqrt(2 / pi x) exp(i (x - 1 pi/4)) (a + i b/x), a = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-28.9.
#define IN_PHASE_0_F32(x) HORNER_4(fmaf, x, 0x1p0f, -0x1.1ffd32p-4f, 0x1.c6e602p-4f, -0x1.c0fbcep-2f)

// In the same, b = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-30.0.
#define QUADRATURE_0_F32(x) HORNER_4(fmaf, x, -0x1.fffffep-4f, 0x1.2bf1cp-4f, -0x1.c7dda8p-3f, 0x1.347184p0f)

// I0(x) = exp(x) / sqrt(x) P(16/x - 1), with P on [-1.0, 1.0]. Error 2^-25.0.
#define I0_FAR_F32(x) HORNER_6(fmaf, x, 0x1.9bd428p-2f, 0x1.b879bep-9f, 0x1.1da76cp-13f, 0x1.740f98p-17f, \
  0x1.ac3ff2p-20f, 0x1.99b51cp-22f)

// J1(x) = (x/2)^1 (1 + x^2 P(x^2)), with P on [0.0, 4.0]. Error 2^-24.9.
#define J1_ORIGIN_F32(x) HORNER_4(fmaf, x, -0x1.ffffc4p-4f, 0x1.554cbcp-8f, -0x1.c58c3ap-14f, 0x1.4ee746p-20f)

// I1(x) = (x/2)^1 (1 + x^2 P(x^2)), with P on [0.0, 64.0]. Error 2^-28.3.
#define I1_ORIGIN_F32(x) HORNER_9(fmaf, x, 0x1p-3f, 0x1.55554ap-8f, 0x1.c71dbap-14f, 0x1.6c0916p-20f, 0x1.84ede8p-27f, \
  0x1.2484d6p-34f, 0x1.697ea6p-42f, 0x1.a12cb8p-51f, 0x1.8f8ffcp-58f)

// Y1(x) = 2/pi (log(x) J1(x) - 1/x) + x^1 P(x^2), with P on [0.0, 2.25]. Error 2^-25.1.
#define Y1_ORIGIN_F32(x) HORNER_6(fmaf, x, -0x1.918662p-3f, 0x1.bd398ep-5f, -0x1.835f2p-9f, 0x1.2cea88p-14f, \
  -0x1.15f56cp-20f, 0x1.0894bcp-26f)

// J1(x) + i Y1(x) = sqrt(2 / pi x) exp(i (x - 3 pi/4)) (a + i b/x), a = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-28.7.
#define IN_PHASE_1_F32(x) HORNER_4(fmaf, x, 0x1p0f, 0x1.dffccap-4f, -0x1.24c0a2p-3f, 0x1.0c1afap-1f)

// In the same, b = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-29.9.
#define QUADRATURE_1_F32(x) HORNER_4(fmaf, x, 0x1.8p-2f, -0x1.a3f488p-4f, 0x1.179b2p-2f, -0x1.6d20cap0f)

// I1(x) = exp(x) / sqrt(x) P(16/x - 1), with P on [-1.0, 1.0]. Error 2^-26.5.
#define I1_FAR_F32(x) HORNER_6(fmaf, x, 0x1.8ebe78p-2f, -0x1.3f7972p-7f, -0x1.cba206p-13f, -0x1.f6fe84p-17f, \
  -0x1.0d8476p-19f, -0x1.cf9ffp-22f)

// J0(zero + x) = x P(x), with P on [-0.9048, 1.595]. Error 2^-24.7.
#define J0_PIECE_1_F32(x) HORNER_9(fmaf, x, -0x1.09cdb4p-1f, 0x1.ba1df6p-4f, 0x1.cfaedp-5f, -0x1.1bb3ep-7f, \
  -0x1.1f9f9ap-9f, 0x1.15d034p-12f, 0x1.6dae12p-15f, -0x1.3a1882p-18f, -0x1.28edfcp-22f)

// J0(zero + x) = x P(x), with P on [-1.52, 1.48]. Error 2^-24.7.
#define J0_PIECE_2_F32(x) HORNER_9(fmaf, x, 0x1.5c6e6p-2f, -0x1.f8f708p-6f, -0x1.b214eap-5f, 0x1.2f7ca8p-8f, \
  0x1.27df08p-9f, -0x1.6ebfc6p-13f, -0x1.8572aap-15f, 0x1.95a946p-19f, 0x1.20be9p-21f)

// J0(zero + x) = x P(x), with P on [-1.654, -0.6537]. Error 2^-23.4.
#define J0_PIECE_3_F32(x) HORNER_6(fmaf, x, -0x1.160bf8p-2f, 0x1.f3324p-7f, 0x1.60036p-5f, -0x1.f561fcp-9f, \
  -0x1.840f8ap-9f, -0x1.b7e136p-13f)

// J1(zero + x) = x P(x), with P on [-1.832, 0.1683]. Error 2^-25.1.
#define J1_PIECE_1_F32(x) HORNER_8(fmaf, x, -0x1.9c6cf6p-2f, 0x1.ae8a0cp-5f, 0x1.b58a14p-5f, -0x1.533f64p-8f, \
  -0x1.2349e8p-9f, 0x1.8f868cp-13f, 0x1.e6c3a8p-15f, 0x1.5b928cp-20f)

// J1(zero + x) = x P(x), with P on [0.1683, 1.668]. Error 2^-24.6.
#define J1_PIECE_2_F32(x) HORNER_7(fmaf, x, -0x1.9c6d24p-2f, 0x1.ae9cf2p-5f, 0x1.b52f98p-5f, -0x1.4cc42ep-8f, \
  -0x1.35dab8p-9f, 0x1.16c3fp-12f, 0x1.f75f36p-17f)

// J1(zero + x) = x P(x), with P on [-1.516, 0.9844]. Error 2^-24.6.
#define J1_PIECE_3_F32(x) HORNER_9(fmaf, x, 0x1.33518cp-2f, -0x1.5e70dep-6f, -0x1.80c86cp-5f, 0x1.9a4aeap-9f, \
  0x1.14024p-9f, -0x1.071796p-13f, -0x1.7ab04ap-15f, 0x1.384024p-19f, 0x1.414864p-21f)

// Y0(zero + x) = x P(x), with P on [-0.3936, 0.7314]. Error 2^-25.8.
#define Y0_PIECE_1_F32(x) HORNER_14(fmaf, x, 0x1.c24372p-1f, -0x1.f7e38ep-2f, 0x1.c3b09cp-3f, -0x1.cf1534p-3f, \
  0x1.c06f2ap-3f, -0x1.a4088cp-3f, 0x1.94cff6p-3f, -0x1.88a9a4p-3f, 0x1.7c7a08p-3f, -0x1.957cf2p-3f, 0x1.f3bfa4p-3f, \
  -0x1.0de968p-2f, 0x1.6b7058p-3f, -0x1.a82d52p-5f)

// Y0(zero + x) = x P(x), with P on [-2.333, 1.292]. Error 2^-24.1.
#define Y0_PIECE_2_F32(x) HORNER_12(fmaf, x, -0x1.9c3424p-2f, 0x1.a09c7ap-5f, 0x1.df6cd8p-5f, -0x1.c11208p-8f, \
  -0x1.1e19a4p-9f, 0x1.98895p-13f, 0x1.a2f2a8p-15f, -0x1.3c23a8p-18f, 0x1.354802p-22f, 0x1.7d40f6p-25f, \
  -0x1.cdc4a8p-24f, -0x1.7bf42p-25f)

// Y0(zero + x) = x P(x), with P on [-1.836, 0.9139]. Error 2^-28.2.
#define Y0_PIECE_3_F32(x) HORNER_9(fmaf, x, 0x1.334ccap-2f, -0x1.5aef64p-6f, -0x1.8969cap-5f, 0x1.b2f21cp-9f, \
  0x1.1d378cp-9f, -0x1.26f248p-13f, -0x1.82443p-15f, 0x1.694c3ap-19f, 0x1.517eecp-21f)

// Y1(zero + x) = x P(x), with P on [-0.6971, 1.553]. Error 2^-25.6.
#define Y1_PIECE_1_F32(x) HORNER_12(fmaf, x, 0x1.0aa484p-1f, -0x1.e56f74p-4f, -0x1.0d2abcp-5f, -0x1.3a81eep-8f, \
  0x1.e679d6p-8f, -0x1.5346b6p-9f, 0x1.158676p-10f, -0x1.10c80cp-11f, 0x1.109842p-12f, -0x1.e184cp-14f, \
  0x1.1cfecp-15f, -0x1.32c1f4p-18f)

// Y1(zero + x) = x P(x), with P on [-1.68, 1.57]. Error 2^-25.2.
#define Y1_PIECE_2_F32(x) HORNER_10(fmaf, x, -0x1.5c7c56p-2f, 0x1.00b9f6p-5f, 0x1.a15d9cp-5f, -0x1.10a2b2p-8f, \
  -0x1.1be606p-9f, 0x1.336334p-13f, 0x1.853caap-15f, -0x1.7c5c44p-19f, -0x1.13fdd2p-21f, 0x1.3b39bep-26f)

// Y1(zero + x) = x P(x), with P on [-1.596, -0.596]. Error 2^-23.5.
#define Y1_PIECE_3_F32(x) HORNER_6(fmaf, x, 0x1.1607a4p-2f, -0x1.fa8ffp-7f, -0x1.5cc78ap-5f, 0x1.cba9dcp-9f, \
  0x1.6ed0ecp-9f, 0x1.946718p-13f)

// expm1(x) = x + x^2 P(x), with P on [-0.3469, 0.3469]. Error 2^-61.5.
#define EXP_F64(x) HORNER_11(fma, x, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5, 0x1.111111110f64ap-7, \
  0x1.6c16c16c1aacbp-10, 0x1.a01a01b00aec4p-13, 0x1.a01a018e28a03p-16, 0x1.71ddf7f650bc4p-19, 0x1.27e512f0363cep-22, \
  0x1.af5f618e355aep-26, 0x1.1f1ac6dace5e2p-29)

// sinh(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-61.5.
#define SINH_F64(x) HORNER_7(fma, x, 0x1.5555555555556p-3, 0x1.111111111103fp-7, 0x1.a01a01a031b26p-13, \
  0x1.71de3a4036d1dp-19, 0x1.ae646b66d68f4p-26, 0x1.6118d5a1edbf5p-33, 0x1.b531a6dc141acp-41)

// tanh(x) = x + x^3 P(x^2), with P on [0.0, 0.81]. Error 2^-56.6.
#define TANH_F64(x) HORNER_14(fma, x, -0x1.5555555555519p-2, 0x1.111111110dbedp-3, -0x1.ba1ba1b80d3c3p-5, \
  0x1.664f4830200e5p-6, -0x1.226e2da63d393p-7, 0x1.d6d2e0c2babf6p-9, -0x1.7d9960fe24cbep-10, 0x1.350c3e9dfe9ep-11, \
  -0x1.f23b7e8f083e8p-13, 0x1.8961239f1d97ap-14, -0x1.22b2ac28599bcp-15, 0x1.6de0966c28c11p-17, \
  -0x1.4c8128d1ac112p-19, 0x1.3833b4793a056p-22)

// 2 atanh(x/2) = x + x^3 P(x^2), with P on [0.0, 0.1179]. Error 2^-59.5.
#define LOG_RATIO_F64(x) HORNER_7(fma, x, 0x1.5555555555593p-4, 0x1.999999997fad1p-7, 0x1.2492494217d1cp-9, \
  0x1.c71c51ea28268p-12, 0x1.7466456e44877p-14, 0x1.39a10d152eb17p-16, 0x1.2f0c7b068f2bbp-18)

// 2 atanh(x/2) = x + x^3/12 + x^5 P(x^2), with P on [0.0, 0.1179]. Error 2^-66.3.
#define LOG_RATIO_REST_F64(x) HORNER_7(fma, x, 0x1.9999999999b32p-7, 0x1.2492492457957p-9, 0x1.c71c722dc7941p-12, \
  0x1.745ce9bfcc20dp-14, 0x1.3b1ef2d2e882ap-16, 0x1.0f7f438c40b89p-18, 0x1.0e48f76fa78c8p-20)

// sin(x) = x + x^3 P(x^2), with P on [0.0, 0.617]. Error 2^-57.9.
#define SIN_F64(x) HORNER_6(fma, x, -0x1.5555555555548p-3, 0x1.111111110f762p-7, -0x1.a01a019bf320dp-13, \
  0x1.71de356015c17p-19, -0x1.ae5e5562a1baap-26, 0x1.5d8e804bccbc2p-33)

// cos(x) = 1 + x^2 P(x^2), with P on [0.0, 0.617]. Error 2^-63.8.
#define COS_F64(x) HORNER_7(fma, x, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e49p-10, 0x1.a01a019c687aap-16, \
  -0x1.27e4f7d8e4316p-22, 0x1.1ee9ccb66a10bp-29, -0x1.8f9f620751d69p-37)

// tan(x) = x + x^3 P(x^2), with P on [0.0, 0.617]. Error 2^-56.2.
#define TAN_F64(x) HORNER_14(fma, x, 0x1.55555555554f1p-2, 0x1.1111111118399p-3, 0x1.ba1ba1b463b7cp-5, \
  0x1.664f49a9b6d63p-6, 0x1.226e1239097fdp-7, 0x1.d6d938233f349p-9, 0x1.7d5b298ea028ap-10, 0x1.37fc26db6d28bp-11, \
  0x1.d25e756e805cbp-13, 0x1.1e4dbc688c575p-13, -0x1.ba8b910d07e8dp-16, 0x1.77279237f35e4p-14, -0x1.7868fc432be8ap-15, \
  0x1.5e0184a18c2f4p-16)

// cospi(x) = 1 + x^2 P(x^2), with P on [0.0, 0.0625]. Error 2^-61.2.
#define COSPI_F64(x) HORNER_7(fma, x, -0x1.3bd3cc9be45dep2, 0x1.03c1f081b5a66p2, -0x1.55d3c7e3c3024p0, \
  0x1.e1f5067b55f57p-3, -0x1.a6d1e6fb19379p-6, 0x1.f9c879ced8b5p-10, -0x1.b15d0cb79cdb3p-14)

// asin(x) = x + x^3 P(x^2), with P on [0.0, 0.25]. Error 2^-55.9.
#define ASIN_F64(x) HORNER_12(fma, x, 0x1.5555555555391p-3, 0x1.333333336e683p-4, 0x1.6db6db4287651p-5, \
  0x1.f1c72c3567e5fp-6, 0x1.6e89f48ae91c7p-6, 0x1.1c6bddb8d489cp-6, 0x1.c6fe07f99ba8p-7, 0x1.8ec1552b80217p-7, \
  0x1.abdc9e98a578ep-8, 0x1.3fec310f4d053p-6, -0x1.09c6a92d4190cp-6, 0x1.0569601ef059fp-5)

// atan(x) = x + x^3 P(x^2), with P on [0.0, 1.0]. Error 2^-57.6.
#define ATAN_F64(x) HORNER_20(fma, x, -0x1.5555555555526p-2, 0x1.99999999955bap-3, -0x1.249249237f715p-3, \
  0x1.c71c717fd523p-4, -0x1.745d11aed1ae8p-4, 0x1.3b13669e0caeep-4, -0x1.110e5144232c8p-4, 0x1.e1bba7ac077bap-5, \
  -0x1.ae5e77ea07836p-5, 0x1.82dae7f43c9dbp-5, -0x1.59a4274ff681p-5, 0x1.2c2ea9d049beep-5, -0x1.e9faf47b461b8p-6, \
  0x1.683dd6a7631b6p-6, -0x1.c791b01f3154fp-7, 0x1.d7bbb4c6422dfp-8, -0x1.7a3c1ec9fb13cp-9, 0x1.b3fe3534adac8p-11, \
  -0x1.3f39256b6ade1p-13, 0x1.bbf204435750fp-17)

// sinpi(x) = PI x + x P(x^2), with P on [0.0, 0.0625]. Error 2^-63.1.
#define SINPI_F64(x) HORNER_8(fma, x, 0x1.1a5ee7651258ep-53, -0x1.4abbce625be53p2, 0x1.466bc6775ab5cp1, \
  -0x1.32d2cce63604dp-1, 0x1.50783494b4662p-4, -0x1.e3075fd5fae4p-8, 0x1.e8fcfa7062b83p-12, -0x1.703aa04fc031bp-16)

// erf(x) = x + x P(x^2), with P on [0.0, 1.0]. Error 2^-56.0.
#define ERF_F64(x) HORNER_12(fma, x, 0x1.06eba8214db68p-3, -0x1.812746b0379b2p-2, 0x1.ce2f21a0408d1p-4, \
  -0x1.b82ce311ee0a9p-6, 0x1.565bccf7e2c78p-8, -0x1.c02db014ad23cp-11, 0x1.f9a2b757241fep-14, -0x1.f4ca2071291b9p-17, \
  0x1.b97e45ccbcb0fp-20, -0x1.5bfe81804ecc4p-23, 0x1.d6e4334e54ecp-27, -0x1.ab16d6747c8d4p-31)

// (1 + 2x) erfcx(x) = 1 + P((x - 4) / (x + 4)), with P on [-1.0, 1.0]. Error 2^-54.8.
#define ERFCX_F64(x) HORNER_24(fma, x, 0x1.dd2c8b74febf7p-3, -0x1.1df1ad154a27fp-3, 0x1.f7f5df66fc5bfp-7, \
  0x1.16ecefcfa4828p-4, -0x1.9ddb23c3e1cc6p-4, 0x1.7fee004e26ce6p-4, -0x1.0fb06dfed6567p-4, 0x1.3079edf45d56bp-5, \
  -0x1.0962386f3f371p-6, 0x1.49c673081c2bdp-8, -0x1.8d4aa9af9c971p-11, -0x1.a1df71ebbe72dp-13, 0x1.3be1220d444dfp-13, \
  -0x1.9951e2b7acb1p-16, -0x1.78a625c94d107p-17, 0x1.7eeb9685a0c31p-18, 0x1.3fe25f434f5e9p-22, -0x1.b86f9bd978e59p-21, \
  0x1.31e6629e7a6fap-24, 0x1.c692e87d32f2cp-24, -0x1.19bedad17ba5p-26, -0x1.a16ae3bf3b2d3p-27, 0x1.b1f3bb72ee12p-30, \
  0x1.ed15baf75e771p-31)

// erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2), with P on [-2.0, 2.0]. Error 2^-55.9.
#define ERFINV_F64(x) HORNER_20(fma, x, 0x1.8244b4540a1adp-2, 0x1.ff8666bb1460cp-3, -0x1.01f7f04aa439dp-9, \
  -0x1.bb9627a1f0177p-10, 0x1.c4dab7c60f8f7p-13, 0x1.fcca0b28396f7p-18, -0x1.471ec4de3e3bp-18, 0x1.5450998c2eebp-22, \
  0x1.289ea4f23880ep-24, -0x1.bb1aedf2bfea8p-27, -0x1.19d8520b72986p-32, 0x1.432d457ca422cp-32, \
  -0x1.757cc66a789dap-36, -0x1.310149cff7f0bp-38, 0x1.db18c499a9cffp-41, 0x1.43e2b3ca5efep-46, -0x1.5d5da42a6f018p-46, \
  0x1.52da1203ce50dp-50, 0x1.2c8fefe526b81p-52, -0x1.23e7a9580dfccp-55)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 2), with P on [-0.6137, 0.8332]. Error 2^-57.7.
#define ERFINV_OUTER_F64(x) HORNER_22(fma, x, -0x1.f83f79fee49fep-5, 0x1.e6dc894547964p-6, -0x1.a3a5f19c5bbb3p-12, \
  -0x1.ac1e66c5fd5eep-9, 0x1.29b5be9854782p-11, 0x1.12898c9646015p-11, -0x1.1c4b55956ee04p-12, -0x1.749b7f669bf25p-14, \
  0x1.ce48299498208p-14, 0x1.ae6595f09a059p-17, -0x1.64c10d5c52a03p-15, -0x1.9cbf9e6cdf911p-21, 0x1.08efb60408e43p-16, \
  -0x1.b8084c9aa6f15p-22, -0x1.760e136c5149fp-18, 0x1.1813154b73ce9p-22, 0x1.e9e5f133b8e58p-20, \
  -0x1.34510ef64a993p-23, -0x1.16e51b6e41c08p-21, 0x1.739a96ee7312ap-24, 0x1.a712038868ddfp-24, \
  -0x1.1983702a250e4p-25)

// erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - 5), with P on [-2.167, 1.613]. Error 2^-53.1.
#define ERFINV_OUTERMOST_F64(x) HORNER_28(fma, x, -0x1.0731b15fafbccp-7, 0x1.a0904b36b45abp-8, -0x1.32fae6a7e8912p-9, \
  0x1.07a4438443e01p-11, -0x1.dad8605f94082p-15, -0x1.3b06d8643954p-19, 0x1.5cfdd6af9fdecp-19, -0x1.61a441c905ab4p-21, \
  0x1.d14a97afd24d3p-24, -0x1.9cd96e555ba19p-27, 0x1.03c626eeba823p-31, 0x1.9dc63ad89c868p-33, -0x1.c4225c4dc1c19p-35, \
  -0x1.16d9da5382f74p-37, -0x1.42e5d1b9ac461p-37, 0x1.f992cb1dfa066p-37, 0x1.e9c0cc726db18p-38, \
  -0x1.006c661573539p-37, -0x1.2174a7de178f6p-38, 0x1.4ed5e38465304p-39, 0x1.c5bc0ebd09755p-40, \
  -0x1.f72dfcc5008eap-42, -0x1.c340e7f1e6c43p-42, 0x1.107469e441338p-45, 0x1.02080abf04e94p-44, 0x1.0d176c101a6fp-48, \
  -0x1.02717650d8bbdp-48, -0x1.584ce242b696fp-51)

// 1 / gamma(1 + x) = 1 + x P(x), with P on [-0.5, 0.5]. Error 2^-56.7.
#define RGAMMA_F64(x) HORNER_16(fma, x, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270cep-5, \
  0x1.5512320b44008p-3, -0x1.59af103c32398p-5, -0x1.3b4af2848d6f2p-7, 0x1.d919c5268d18cp-8, -0x1.317112c96b18p-10, \
  -0x1.c364fc197cfc2p-13, 0x1.0c8a77791b40ep-13, -0x1.51cf1788ce912p-16, -0x1.4fa9e4228238ep-20, \
  0x1.304ac3af06672p-20, -0x1.b9e4b7365481cp-23, 0x1.4e346fd2b5ce4p-28, 0x1.655b933e0be28p-28)

// lgamma(2 + x) = x P(x), with P on [-0.5, 0.5]. Error 2^-56.1.
#define LGAMMA_F64(x) HORNER_19(fma, x, 0x1.b0ee6072093cep-2, 0x1.4a34cc4a60fa7p-2, -0x1.13e001a5575bbp-4, \
  0x1.51322ac7d7c9ap-6, -0x1.e404fc21a1a1p-8, 0x1.7add6eaea0db2p-9, -0x1.38ac5c240ebf7p-10, 0x1.0b36af1d785edp-11, \
  -0x1.d3fd50119c3d7p-13, 0x1.a127e560e9007p-14, -0x1.78dde85ca95bcp-15, 0x1.5805f760f5756p-16, \
  -0x1.3cc3ecfddcb1ap-17, 0x1.264e7c5492fddp-18, -0x1.119690e26b2bdp-19, 0x1.ed07783099cccp-21, \
  -0x1.db6e47a1663c4p-22, 0x1.2ced5c0561eep-22, -0x1.0a97de4669999p-23)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + P(1/x^2)/x, with P on [0.0, 0.01563]. Error 2^-61.6.
#define STIRLING_F64(x) HORNER_6(fma, x, 0x1.5555555555545p-4, -0x1.6c16c16b2d223p-9, 0x1.a019fa3481bep-11, \
  -0x1.380d07294e0dfp-11, 0x1.b68ccbd497b6ap-11, -0x1.ac3f0d8aa7c68p-10)

// J0(x) = (x/2)^0 (1 + x^2 P(x^2)), with P on [0.0, 2.25]. Error 2^-60.2.
#define J0_ORIGIN_F64(x) HORNER_8(fma, x, -0x1.fffffffffffffp-3, 0x1.fffffffffff3cp-7, -0x1.c71c71c715afbp-12, \
  0x1.c71c71c3664c1p-18, -0x1.23456663b6a89p-24, 0x1.02e7f0b26e328p-31, -0x1.51fc5a582b0a9p-39, 0x1.4782bbb7661d6p-47)

// I0(x) = (x/2)^0 (1 + x^2 P(x^2)), with P on [0.0, 64.0]. Error 2^-59.5.
#define I0_ORIGIN_F64(x) HORNER_15(fma, x, 0x1p-2, 0x1.ffffffffffffcp-7, 0x1.c71c71c71c7b9p-12, 0x1.c71c71c71b4afp-18, \
  0x1.23456789be2ccp-24, 0x1.02e85c0734d41p-31, 0x1.522a4419a0dcfp-39, 0x1.522a418f4f98fp-47, 0x1.0b3150115bf83p-55, \
  0x1.55ff80e743c0cp-64, 0x1.69e437628be49p-73, 0x1.40b25fa69588p-82, 0x1.f237012d2f9d8p-92, 0x1.119ece4a8da61p-101, \
  0x1.1b75569fa6d0fp-110)

// Y0(x) = 2/pi (log(x) J0(x) - 0/x) + x^0 P(x^2), with P on [0.0, 0.25]. Error 2^-53.3.
#define Y0_ORIGIN_F64(x) HORNER_7(fma, x, -0x1.2e4d699cbd01fp-4, 0x1.6bbcb4103429ep-3, -0x1.075b1bbf428d1p-6, \
  0x1.1a6206b9d0678p-11, -0x1.3e997c5e7b5aap-17, 0x1.bce8c6ef89eeap-24, -0x1.a8358e4a9802p-31)

// J0(x) + i Y0(x) = sqrt(2 / pi x) exp(i (x - 1 pi/4)) (a + i b/x), a = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-58.1.
#define IN_PHASE_0_F64(x) HORNER_13(fma, x, 0x1p0, -0x1.1fffffffff239p-4, 0x1.cb5ffff062fedp-4, -0x1.251edb823885p-1, \
  0x1.84b80521dd7cp2, -0x1.b77317e1f7c04p6, 0x1.756be6c491249p11, -0x1.a2a3ff7c23789p16, 0x1.03e87ba226a6p22, \
  -0x1.279e28e4587acp27, 0x1.03bcbf5cf500cp32, -0x1.275cd097fb386p36, 0x1.3cacacba4b334p39)

// In the same, b = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-58.0.
#define QUADRATURE_0_F64(x) HORNER_13(fma, x, -0x1.ffffffffffffep-4, 0x1.2bfffffff51f3p-4, -0x1.d11dffae48cap-3, \
  0x1.ba4c1c6d687ep0, -0x1.860a9dcb5843p4, 0x1.12f263d30291dp9, -0x1.15eda14a45af6p14, 0x1.619a066d9128ap19, \
  -0x1.dbee0f7795632p24, 0x1.1b8e96abd7ea3p30, -0x1.ff7b558dce1cdp34, 0x1.27363cecb8b7dp39, -0x1.3f5ad6b9d90b3p42)

// I0(x) = exp(x) / sqrt(x) P(16/x - 1), with P on [-1.0, 1.0]. Error 2^-53.8.
#define I0_FAR_F64(x) HORNER_23(fma, x, 0x1.9bd428ad249a5p-2, 0x1.b87969bb93aeap-9, 0x1.1daa72b5c1446p-13, \
  0x1.75e5ee7532dep-17, 0x1.8e513d03d408ap-20, 0x1.3f499b48a1484p-22, 0x1.7d0c5cc0c078dp-24, 0x1.51d36d645053fp-25, \
  0x1.729588be0070ep-26, 0x1.0307f407d9b1fp-27, -0x1.d8157657ec994p-28, -0x1.ca65ff5bf5c4bp-27, \
  -0x1.563e27ee4549fp-28, 0x1.fa50c703c5819p-28, 0x1.bb78ff3ff14ffp-28, -0x1.b4aa82c9ebd16p-29, \
  -0x1.31a7016d8d0cdp-28, 0x1.394af6362abecp-30, 0x1.20d3a3cbfec08p-29, -0x1.459cf9a3be6e8p-32, \
  -0x1.5674289eea425p-31, 0x1.5a5479f856d85p-35, 0x1.7b4d4d05fc924p-34)

// J1(x) = (x/2)^1 (1 + x^2 P(x^2)), with P on [0.0, 4.0]. Error 2^-56.8.
#define J1_ORIGIN_F64(x) HORNER_8(fma, x, -0x1.ffffffffffff2p-4, 0x1.5555555554eap-8, -0x1.c71c71c6d52bcp-14, \
  0x1.6c16c15500331p-20, -0x1.845c81b900796p-27, 0x1.27e3390f332bdp-34, -0x1.51bb52108bd81p-42, 0x1.1dccd0c69849p-50)

// I1(x) = (x/2)^1 (1 + x^2 P(x^2)), with P on [0.0, 64.0]. Error 2^-61.4.
#define I1_ORIGIN_F64(x) HORNER_15(fma, x, 0x1p-3, 0x1.5555555555554p-8, 0x1.c71c71c71c774p-14, 0x1.6c16c16c16329p-20, \
  0x1.845c8a0cf4dfep-27, 0x1.27e4fb7675188p-34, 0x1.522a440f88ad6p-42, 0x1.2c97574321dc7p-50, 0x1.ab820f2e98699p-59, \
  0x1.f1743550a188ap-68, 0x1.e2801c19e15cfp-77, 0x1.8ad91a5816cep-86, 0x1.1c0f5345ef94bp-95, 0x1.27267919120b7p-105, \
  0x1.17a60c973c348p-114)

// Y1(x) = 2/pi (log(x) J1(x) - 1/x) + x^1 P(x^2), with P on [0.0, 2.25]. Error 2^-54.5.
#define Y1_ORIGIN_F64(x) HORNER_9(fma, x, -0x1.91866143cbc8ap-3, 0x1.bd3975c75b491p-5, -0x1.835b97894b625p-9, \
  0x1.2c7dbffcb2058p-14, -0x1.0a780ab726906p-20, 0x1.32e59df43ba56p-27, -0x1.f0cac40b2d9a4p-35, 0x1.29d275a956f38p-42, \
  -0x1.0346ec2be8e94p-50)

// J1(x) + i Y1(x) = sqrt(2 / pi x) exp(i (x - 3 pi/4)) (a + i b/x), a = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-58.0.
#define IN_PHASE_1_F64(x) HORNER_13(fma, x, 0x1p0, 0x1.dfffffffff17p-4, -0x1.274ffff7bfc66p-3, 0x1.5a6a4accaafe2p-1, \
  -0x1.b88cadfc4390fp2, 0x1.e5bcddaae7cffp6, -0x1.961721f9501f9p11, 0x1.c283fa3f748bbp16, -0x1.15f546cb97627p22, \
  0x1.3b0c656931622p27, -0x1.14458643bc5d7p32, 0x1.39cee9bc39396p36, -0x1.50370fc8fb108p39)

// In the same, b = P(1/x^2), with P on [0.0, 0.01563]. Error 2^-57.9.
#define QUADRATURE_1_F64(x) HORNER_13(fma, x, 0x1.8p-2, -0x1.a3fffffff814ep-4, 0x1.1c3cffdbf0f64p-2, \
  -0x1.fe57de838235cp0, 0x1.b3ef5378326aep4, -0x1.2d31a808b4697p9, 0x1.2c90e2db95755p14, -0x1.7bc255385e9b2p19, \
  0x1.fe0900e6a321p24, -0x1.3019a2f4b5c96p30, 0x1.12d3dce29bc4bp35, -0x1.3e05c33d2e846p39, 0x1.58e14018e8d32p42)

// I1(x) = exp(x) / sqrt(x) P(16/x - 1), with P on [-1.0, 1.0]. Error 2^-54.6.
#define I1_FAR_F64(x) HORNER_23(fma, x, 0x1.8ebe783a8403p-2, -0x1.3f796198ee60bp-7, -0x1.cbc54df1dfaa7p-13, \
  -0x1.f89c2309365f8p-17, -0x1.ec8e11ca54942p-20, -0x1.7613749059f09p-22, -0x1.ad8b805bc9373p-24, \
  -0x1.727e6c9f2be37p-25, -0x1.91db04c96c827p-26, -0x1.21185281a2892p-27, 0x1.d5c04b7dae04ap-28, \
  0x1.e0268e3cae594p-27, 0x1.80e1481ea147bp-28, -0x1.00efdc274085dp-27, -0x1.e04eaba8bbbe6p-28, 0x1.ae6b4471aaed8p-29, \
  0x1.4a75400af1f33p-28, -0x1.2d53ae9f0cc7cp-30, -0x1.3ac051721451cp-29, 0x1.34216f462afccp-32, 0x1.7986f889e172fp-31, \
  -0x1.4505b1532846dp-35, -0x1.a7682a5fb34efp-34)

// J0(zero + x) = x P(x), with P on [-0.9048, 1.595]. Error 2^-53.3.
#define J0_PIECE_1_F64(x) HORNER_16(fma, x, -0x1.09cdb3655128p-1, 0x1.ba1deea029492p-4, 0x1.cfae864368cb2p-5, \
  -0x1.1bb1cbe1a3e83p-7, -0x1.1f992590cb25p-9, 0x1.15382ba04304ap-12, 0x1.6ed3b9eb6a518p-15, -0x1.232c77a42c081p-18, \
  -0x1.1cce2e4c31529p-21, 0x1.7ff96249e56cfp-25, 0x1.295163e72da7ep-28, -0x1.5c166452def73p-32, \
  -0x1.be306e5bd03bap-36, 0x1.c6f8bfa25e6a1p-40, 0x1.23760945a93b4p-43, -0x1.873c98f62f96p-47)

// J0(zero + x) = x P(x), with P on [-1.52, 1.48]. Error 2^-54.2.
#define J0_PIECE_2_F64(x) HORNER_16(fma, x, 0x1.5c6e60a097823p-2, -0x1.f8f72e7a848dcp-6, -0x1.b2150cb41e8a5p-5, \
  0x1.2f7ffe902555ep-8, 0x1.27e31fe9a7a79p-9, -0x1.6f641f4185a1ap-13, -0x1.863f481862e6p-15, 0x1.ad77d73eb4e54p-19, \
  0x1.32e6d8bca25ap-21, -0x1.2da37b077f789p-25, -0x1.41d6bfb44de7dp-28, 0x1.1d03158fec539p-32, 0x1.e2b83833705ebp-36, \
  -0x1.842cd41c2b09fp-40, -0x1.0811280df2a34p-43, 0x1.7d3de0b21a11cp-48)

// J0(zero + x) = x P(x), with P on [-1.654, -0.6537]. Error 2^-55.9.
#define J0_PIECE_3_F64(x) HORNER_12(fma, x, -0x1.15f79778e11f9p-2, 0x1.00f7fe1642a28p-6, 0x1.68b987ead17a3p-5, \
  -0x1.48e59f6f4ebafp-9, -0x1.0e0c23bada7eep-9, 0x1.d7d09e1cc546fp-14, 0x1.787e338c9531cp-15, -0x1.2d06d0a8731d6p-19, \
  -0x1.231b9df266384p-21, 0x1.3f517990ce293p-25, 0x1.005933802fc08p-27, 0x1.e9c072525465dp-33)

// J1(zero + x) = x P(x), with P on [-1.832, 0.1683]. Error 2^-55.5.
#define J1_PIECE_1_F64(x) HORNER_15(fma, x, -0x1.9c6cf582cbf7fp-2, 0x1.ae8a39f51ad03p-5, 0x1.b589d1da13973p-5, \
  -0x1.537544c331251p-8, -0x1.24b340995f7d3p-9, 0x1.6e4c2d5058a89p-13, 0x1.83a06e12e513ep-15, -0x1.9799d7233b726p-19, \
  -0x1.338262169d7e9p-21, 0x1.1706a88987c5cp-25, 0x1.456c3ff2acbb3p-28, -0x1.03901cf7186e1p-32, \
  -0x1.ea7b345cfdb39p-36, 0x1.6fb1d60a2634p-40, 0x1.4b0cff72e89d4p-43)

// J1(zero + x) = x P(x), with P on [0.1683, 1.668]. Error 2^-54.4.
#define J1_PIECE_2_F64(x) HORNER_13(fma, x, -0x1.9c6cf582cbcc3p-2, 0x1.ae8a39f4f9ac8p-5, 0x1.b589d1db6f578p-5, \
  -0x1.53754504abec7p-8, -0x1.24b33e9e8f588p-9, 0x1.6e4bd9e10dc5p-13, 0x1.83a2d86f8b1fap-15, -0x1.97ccf78dcdd31p-19, \
  -0x1.32c058532e66bp-21, 0x1.0edda8c23adfbp-25, 0x1.63b2e49b800dap-28, -0x1.9592d8604585ep-32, \
  -0x1.8346548ad60e7p-38)

// J1(zero + x) = x P(x), with P on [-1.516, 0.9844]. Error 2^-53.5.
#define J1_PIECE_3_F64(x) HORNER_16(fma, x, 0x1.33518b3874e8ap-2, -0x1.5e70dc60362cp-6, -0x1.80c83bdeee563p-5, \
  0x1.9a4b292e3dff8p-9, 0x1.13fbc7d6962f3p-9, -0x1.07358bbdd22c8p-13, -0x1.796a751e473dap-15, 0x1.4255b026e6d9cp-19, \
  0x1.3026e07faf6bdp-21, -0x1.d48ddb4c6f212p-26, -0x1.4463a2a8d4f9dp-28, 0x1.c63076bf556b5p-33, 0x1.eccd6b1789482p-36, \
  -0x1.3b32f7bd9a33p-40, -0x1.1de37ba31a1e1p-43, 0x1.69217ca57fe4ep-49)

// Y0(zero + x) = x P(x), with P on [-0.3936, 0.7314]. Error 2^-55.2.
#define Y0_PIECE_1_F64(x) HORNER_29(fma, x, 0x1.c24371844b88ap-1, -0x1.f7e38a46d7108p-2, 0x1.c3b1338af3e88p-3, \
  -0x1.cf18e6a4b21f1p-3, 0x1.c068086c1f661p-3, -0x1.a396a8065b52cp-3, 0x1.9424b936dd257p-3, -0x1.8d35b4582a876p-3, \
  0x1.8c08cec77ea6ap-3, -0x1.8f7e377ec6c57p-3, 0x1.96ded09a35e8bp-3, -0x1.a1b6aeb8f428bp-3, 0x1.afbec376919dap-3, \
  -0x1.c0dcee9349646p-3, 0x1.d53a1a57edb08p-3, -0x1.eca3ff02e759ep-3, 0x1.028e8ecef2816p-2, -0x1.0f7d2e7d1f4f8p-2, \
  0x1.243d53238358dp-2, -0x1.45daf617cd372p-2, 0x1.56f062abba026p-2, -0x1.2d22df9c39181p-2, 0x1.0a16134342603p-2, \
  -0x1.943485d684872p-2, 0x1.59a4cc7d7370ep-1, -0x1.94e6b61756661p-1, 0x1.21bd700d15ea8p-1, -0x1.cffbd587925efp-3, \
  0x1.412f0a8c04d55p-5)

// Y0(zero + x) = x P(x), with P on [-2.333, 1.292]. Error 2^-52.8.
#define Y0_PIECE_2_F64(x) HORNER_27(fma, x, -0x1.9c34256a12a0dp-2, 0x1.a09c92903680ep-5, 0x1.df6d59bf51116p-5, \
  -0x1.c116fdc59a41p-8, -0x1.1e32bc4f22cb1p-9, 0x1.998276540b70ap-13, 0x1.ab2c203bc3de2p-15, -0x1.48637315457fp-18, \
  -0x1.3b2204d2fba5fp-22, -0x1.776f4e97318bfp-26, 0x1.454591799c30ap-26, -0x1.f671744f8369p-29, 0x1.a17be7a1660eep-31, \
  -0x1.a0946dae6f15cp-33, 0x1.c36a90c63b282p-35, -0x1.9ff5b0debf1cp-38, -0x1.a28298568e78ap-41, \
  -0x1.2d929d871c7b4p-38, 0x1.6325e1909dcep-41, 0x1.bad1060108537p-40, 0x1.738db159875b2p-42, -0x1.77d56cbe1bdb5p-42, \
  -0x1.7986d8073665cp-43, 0x1.56d9d9f15b72dp-48, 0x1.98dfd6348c5ddp-46, 0x1.c959177ce9b48p-48, 0x1.597416a11227fp-51)

// Y0(zero + x) = x P(x), with P on [-1.836, 0.9139]. Error 2^-53.5.
#define Y0_PIECE_3_F64(x) HORNER_16(fma, x, 0x1.334cca0697a5bp-2, -0x1.5aef611fc4d67p-6, -0x1.8969c64cbf47ep-5, \
  0x1.b2f14a95532a1p-9, 0x1.1d35e85fdeacbp-9, -0x1.26dd71e3de797p-13, -0x1.8177e4fe7f33cp-15, 0x1.6a922775210b1p-19, \
  0x1.34aa75b68dd04p-21, -0x1.0a282fda6d9bp-25, -0x1.442ab142c32fap-28, 0x1.fa80cb41a3c17p-33, 0x1.f1e447754b529p-36, \
  -0x1.728632190ea35p-40, -0x1.260b95c691225p-43, -0x1.3c6f2a82a3ecep-50)

// Y1(zero + x) = x P(x), with P on [-0.6971, 1.553]. Error 2^-54.6.
#define Y1_PIECE_1_F64(x) HORNER_26(fma, x, 0x1.0aa48442f014bp-1, -0x1.e56f82217b8f6p-4, -0x1.0d2af4e932411p-5, \
  -0x1.3a6dec37271fbp-8, 0x1.e671c7d119217p-8, -0x1.5429dc5ab00aep-9, 0x1.17ab4afd2a625p-10, -0x1.0b2d876bc19b1p-11, \
  0x1.eea7ba6ea9381p-13, -0x1.c3fae5795a427p-14, 0x1.9d17739e31d8cp-15, -0x1.7956d2cd443cdp-16, 0x1.5863793e41799p-17, \
  -0x1.3a21beedc6de8p-18, 0x1.1e84051dddbc3p-19, -0x1.0572173eb0b2cp-20, 0x1.dc153a5bf6716p-22, -0x1.ada760c7f886p-23, \
  0x1.837831723e98ep-24, -0x1.6c9c243513f36p-25, 0x1.6b5df33c1cea9p-26, -0x1.590f0a414efc5p-27, 0x1.09735e5fa1932p-28, \
  -0x1.1fde02abe9a02p-30, 0x1.7c580023792ebp-33, -0x1.c8a66532a8452p-37)

// Y1(zero + x) = x P(x), with P on [-1.68, 1.57]. Error 2^-53.4.
#define Y1_PIECE_2_F64(x) HORNER_19(fma, x, -0x1.5c7c556f0c19ap-2, 0x1.00b9f8571ca06p-5, 0x1.a15d92dfe3ed8p-5, \
  -0x1.10a329e2c134ap-8, -0x1.1be6db992acf7p-9, 0x1.337c7e12ba00ap-13, 0x1.85b940f2b5b62p-15, -0x1.806190ab4d6bp-19, \
  -0x1.255e70ceeb6a6p-21, 0x1.b62c52ea0b6a6p-26, 0x1.80b3f6f214e46p-28, -0x1.a7d0713109343p-32, 0x1.333d29e168ef7p-39, \
  -0x1.3c812f045a69ap-38, 0x1.54d316cc4416dp-40, -0x1.92835c369ece8p-43, 0x1.cd9804e22f982p-46, \
  -0x1.71497a1260a8bp-47, 0x1.60ba6e57dd0c6p-49)

// Y1(zero + x) = x P(x), with P on [-1.596, -0.596]. Error 2^-55.9.
#define Y1_PIECE_3_F64(x) HORNER_12(fma, x, 0x1.15f993fc22498p-2, -0x1.02b393d6f8924p-6, -0x1.6395e191e4bc7p-5, \
  0x1.3cecd086d1938p-9, 0x1.07a5b0c1831aap-9, -0x1.b534c58d8337dp-14, -0x1.6fd4bad6aafbfp-15, 0x1.12d6f572c2ec6p-19, \
  0x1.20fa7449d0829p-21, -0x1.1b529a9b0b85p-25, -0x1.e71f4c38f9fadp-28, -0x1.d58d2e72d4bb3p-33)
