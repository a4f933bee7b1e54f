#!/usr/bin/env python3
"""Derives the maths library's constants and polynomials, and writes its `coefficients.h`. Needs mpmath.

A polynomial is a weighted least-squares fit on Chebyshev nodes, pushed toward the minimax one by Lawson's
reweighting. Its coefficients are rounded lowest first, and the rest are fitted again to absorb each rounding.
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import mpmath as mp  # type: ignore[import-untyped]
from mpmath import mpf

OUTPUT = Path(__file__).resolve().parent.parent / "crates/devlib/library/maths/coefficients.h"
NODES_PER_TERM = 8
REWEIGHTINGS = 25
mp.mp.prec = 320

T = TypeVar("T")
Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Format:
    name: str
    bits: int
    exponent_bits: int
    literal_suffix: str

    def pick(self, single: T, double: T) -> T:
        return single if self is F32 else double

    def round(self, value: mpf, direction: str = "n") -> mpf:
        return mp.fadd(value, 0, prec=self.bits, rounding=direction)

    def literal(self, value: mpf) -> str:
        digits, exponent = float(value).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}{self.literal_suffix}"


F32 = Format("F32", 24, 8, "f")
F64 = Format("F64", 53, 11, "")


@dataclass(frozen=True)
class Fit:
    """A polynomial near `target`. Its error counts against `scale`, which is the target itself unless given."""

    name: str
    meaning: str
    terms: int
    interval: tuple[mpf, mpf]
    target: Function
    scale: Function | None = None


def solve(fit: Fit, form: Format) -> tuple[list[mpf], mpf]:
    """The rounded coefficients, lowest first, and the largest scaled error at a node."""
    count = NODES_PER_TERM * fit.terms
    low, high = map(mpf, fit.interval)
    nodes = [(low + high) / 2 + (high - low) / 2 * mp.cospi((index + mpf(0.5)) / count) for index in range(count)]
    values = [fit.target(x) for x in nodes]
    scales = [abs(fit.scale(x)) for x in nodes] if fit.scale else [abs(value) for value in values]
    powers = [[x**degree for x in nodes] for degree in range(2 * fit.terms - 1)]

    def complete(fixed: list[mpf], emphasis: list[mpf]) -> list[mpf]:
        weights = [share / scale**2 for share, scale in zip(emphasis, scales, strict=True)]
        weighted_values = [weight * value for weight, value in zip(weights, values, strict=True)]
        moments = [mp.fdot(weights, row) for row in powers]
        free = range(len(fixed), fit.terms)
        gram = mp.matrix([[moments[row + column] for column in free] for row in free])
        right = [mp.fdot(weighted_values, powers[row]) - mp.fdot(fixed, moments[row:]) for row in free]
        return fixed + list(mp.lu_solve(gram, right))

    def errors(coefficients: list[mpf]) -> list[mpf]:
        points = zip(nodes, values, scales, strict=True)
        return [abs(mp.polyval(coefficients[::-1], x) - value) / scale for x, value, scale in points]

    emphasis = [mpf(1)] * count
    for _ in range(REWEIGHTINGS):
        current = errors(complete([], emphasis))
        worst = max(current)
        emphasis = [share * (error / worst + 0.05) for share, error in zip(emphasis, current, strict=True)]
    rounded: list[mpf] = []
    while len(rounded) < fit.terms:
        rounded.append(form.round(complete(rounded, emphasis)[len(rounded)]))
    return rounded, max(errors(rounded))


def tail(
    name: str, meaning: str, terms: int, interval: tuple[mpf, mpf], f: Function, head: Function, power: int
) -> Fit:
    """P in f(x) = head(x) + x^power P(x), with the error relative to f."""
    return Fit(name, meaning, terms, interval, lambda x: (f(x) - head(x)) / x**power, lambda x: f(x) / x**power)


def odd(name: str, terms: int, limit: mpf, f: Function) -> Fit:
    """P in f(x) = x + x^3 P(x^2), for |x| up to the limit."""
    meaning = f"{name.lower()}(x) = x + x^3 P(x^2)"
    return tail(name, meaning, terms, (0, limit**2), lambda z: f(mp.sqrt(z)) / mp.sqrt(z), lambda _: 1, 1)


def even(name: str, terms: int, limit: mpf, f: Function) -> Fit:
    """P in f(x) = 1 + x^2 P(x^2), for |x| up to the limit."""
    meaning = f"{name.lower()}(x) = 1 + x^2 P(x^2)"
    return tail(name, meaning, terms, (0, limit**2), lambda z: f(mp.sqrt(z)), lambda _: 1, 1)


def exponential_fits(form: Format) -> Iterator[Fit]:
    reach = mp.ln2 / 2 * 1.001
    yield tail("EXP", "expm1(x) = x + x^2 P(x)", form.pick(6, 11), (-reach, reach), mp.expm1, lambda x: x, 2)
    yield odd("SINH", form.pick(4, 7), mpf(1), mp.sinh)
    yield odd("TANH", form.pick(6, 14), mpf(0.9), mp.tanh)

    def log_ratio(z: mpf) -> mpf:
        return 2 * mp.atanh(mp.sqrt(z) / 2) / mp.sqrt(z)

    squares = (0, (2 * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)) ** 2 * 1.001)
    meaning = "2 atanh(x/2) = x + x^3 P(x^2)"
    yield tail("LOG_RATIO", meaning, form.pick(3, 7), squares, log_ratio, lambda _: 1, 1)
    if form is F64:
        meaning = "2 atanh(x/2) = x + x^3/12 + x^5 P(x^2)"
        yield tail("LOG_RATIO_REST", meaning, 7, squares, log_ratio, lambda z: 1 + z / 12, 2)
        return
    near_one = (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1)
    yield tail("LOG", "log1p(x) = x + x^2 P(x)", 9, near_one, mp.log1p, lambda x: x, 2)

    def other_base(base: int, slope_name: str, terms: int) -> Fit:
        slope = form.round(1 / mp.log(base))
        meaning = f"log{base}(1 + x) = {slope_name} x + x P(x)"
        return tail(f"LOG{base}", meaning, terms, near_one, lambda x: mp.log(1 + x, base), lambda x: slope * x, 1)

    yield other_base(2, "LOG2_E", 10)
    yield other_base(10, "LOG10_E", 9)


def trigonometric_fits(form: Format) -> Iterator[Fit]:
    # The quadrant of a large argument comes from a rounded product, so its remainder may pass pi/4 a little.
    reach = mp.pi / 4 * form.pick(1.01, 1.0001)
    yield odd("SIN", form.pick(3, 6), reach, mp.sin)
    yield even("COS", form.pick(4, 7), reach, mp.cos)
    yield odd("TAN", form.pick(6, 14), reach, mp.tan)
    yield even("COSPI", form.pick(4, 7), mpf(0.25), mp.cospi)
    yield odd("ASIN", form.pick(5, 12), mpf(0.5), mp.asin)
    yield odd("ATAN", form.pick(8, 20), mpf(1), mp.atan)

    def sinpi_ratio(z: mpf) -> mpf:
        return mp.sinpi(mp.sqrt(z)) / mp.sqrt(z)

    meaning = "sinpi(x) = PI x + x P(x^2)"
    yield tail("SINPI", meaning, form.pick(5, 8), (0, 1 / 16), sinpi_ratio, lambda _: form.round(mp.pi), 0)
    if form is F32:
        yield odd("SIN_HALF_TURN", 4, mp.pi / 2 * 1.002, mp.sin)


def erfinv_of_log(w: mpf) -> mpf:
    """erfinv(x), where w = -log(1 - x^2)."""
    complement = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / complement), mp.sqrt(w) * 0.9, tol=mpf(2) ** -240)


def error_function_fits(form: Format) -> Iterator[Fit]:
    def erf_ratio(z: mpf) -> mpf:
        return mp.erf(mp.sqrt(z)) / mp.sqrt(z)

    yield tail("ERF", "erf(x) = x + x P(x^2)", form.pick(7, 12), (0, 1), erf_ratio, lambda _: 1, 0)
    if form is F32:
        meaning = "erfc(1 + x) = 2^P(x)"
        yield Fit("ERFC_LOG", meaning, 7, (0, 3), lambda x: mp.log(mp.erfc(1 + x), 2), lambda x: 1 / mp.erfc(1 + x))

    pivot = form.pick(2, 4)

    def flattened_erfcx(q: mpf) -> mpf:
        x = pivot * (1 + q) / (1 - q)
        return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x)

    meaning = f"(1 + 2x) erfcx(x) = 1 + P((x - {pivot}) / (x + {pivot}))"
    yield tail("ERFCX", meaning, form.pick(11, 24), (-1, 1), flattened_erfcx, lambda _: 1, 0)

    def central_erfinv(offset: mpf) -> mpf:
        return erfinv_of_log(offset + 2) / mp.sqrt(-mp.expm1(-offset - 2))

    meaning = "erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2)"
    yield tail("ERFINV", meaning, form.pick(9, 20), (-2, 2), central_erfinv, lambda _: 1, 0)

    def outer_erfinv(name: str, terms: int, least: int, most: int, centre: int) -> Fit:
        def ratio(offset: mpf) -> mpf:
            return erfinv_of_log(mp.exp(offset + centre)) / mp.exp((offset + centre) / 2)

        meaning = f"erfinv(x) = sqrt(w) + sqrt(w) P(log(w) - {centre})"
        return tail(name, meaning, terms, (mp.log(least) - centre, mp.log(most) - centre), ratio, lambda _: 1, 0)

    yield outer_erfinv("ERFINV_OUTER", form.pick(9, 22), 4, 17, 2)
    yield outer_erfinv("ERFINV_OUTERMOST", form.pick(8, 28), 17, form.pick(104, 745), form.pick(4, 5))


def gamma_fits(form: Format) -> Iterator[Fit]:
    unit = (-0.5, 0.5)
    yield Fit("RGAMMA", "1 / gamma(1 + x) = 1 + x P(x)", form.pick(9, 16), unit, lambda x: (mp.rgamma(1 + x) - 1) / x)
    yield Fit("LGAMMA", "lgamma(2 + x) = x P(x)", form.pick(9, 19), unit, lambda x: mp.loggamma(2 + x) / x)

    def stirling_rest(z: mpf) -> mpf:
        x = 1 / mp.sqrt(z)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    meaning = "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + P(1/x^2)/x"
    yield Fit("STIRLING", meaning, form.pick(2, 6), (0, 1 / 64), stirling_rest, lambda z: 8 / mp.sqrt(z))


@dataclass(frozen=True)
class Piece:
    """A stretch of a Bessel function, which is written as a multiple of the distance to one of its zeros."""

    name: str
    function: Function
    interval: tuple[float, float]
    zero: mpf
    terms: tuple[int, int]

    def fit(self, form: Format) -> Fit:
        low, high = (end - self.zero for end in self.interval)
        meaning = f"{self.name[:2]}(zero + x) = x P(x)"
        return Fit(self.name, meaning, form.pick(*self.terms), (low, high), lambda x: self.function(self.zero + x) / x)


def bessel_pieces() -> Iterator[Piece]:
    # The ends of each function's three pieces, the number of each piece's zero, and its terms in f32 and f64.
    layouts = {
        "J0": ((1.5, 4, 7, 8), (1, 2, 3), ((9, 16), (9, 16), (6, 12))),
        "J1": ((2, 4, 5.5, 8), (1, 1, 2), ((8, 15), (7, 13), (9, 16))),
        "Y0": ((0.5, 1.625, 5.25, 8), (1, 2, 3), ((14, 29), (12, 27), (9, 16))),
        "Y1": ((1.5, 3.75, 7, 8), (1, 2, 3), ((12, 26), (10, 19), (6, 12))),
    }
    for name, (ends, zeros, terms) in layouts.items():
        function, find_zero = (mp.besselj, mp.besseljzero) if name[0] == "J" else (mp.bessely, mp.besselyzero)
        order = int(name[1])
        for index in range(3):
            interval = (ends[index], ends[index + 1])
            zero = find_zero(order, zeros[index])
            yield Piece(f"{name}_PIECE_{index + 1}", partial(function, order), interval, zero, terms[index])


def bessel_fits(form: Format, order: int) -> Iterator[Fit]:
    j, y, i = (partial(function, order) for function in (mp.besselj, mp.bessely, mp.besseli))

    def near_origin(name: str, terms: int, limit: float, f: Function) -> Fit:
        def ratio(z: mpf) -> mpf:
            return f(mp.sqrt(z)) / (mp.sqrt(z) / 2) ** order

        meaning = f"{name}{order}(x) = (x/2)^{order} (1 + x^2 P(x^2))"
        return tail(f"{name}{order}_ORIGIN", meaning, terms, (0, limit**2), ratio, lambda _: 1, 1)

    yield near_origin("J", form.pick(4, 8), 1.5 + order / 2, j)
    yield near_origin("I", form.pick(9, 15), 8, i)

    def regular_y(z: mpf) -> mpf:
        x = mp.sqrt(z)
        return (y(x) - 2 / mp.pi * (mp.log(x) * j(x) - order / x)) / x**order

    meaning = f"Y{order}(x) = 2/pi (log(x) J{order}(x) - {order}/x) + x^{order} P(x^2)"
    yield Fit(f"Y{order}_ORIGIN", meaning, form.pick(4, 7) + 2 * order, (0, (0.5 + order) ** 2), regular_y)

    def wave(z: mpf) -> mpf:
        x = 1 / mp.sqrt(z)
        return mp.mpc(j(x), y(x)) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * order + 1) * mp.pi / 4 - x)

    far, terms = (0, 1 / 64), form.pick(4, 13)
    meaning = f"J{order}(x) + i Y{order}(x) = sqrt(2 / pi x) exp(i (x - {2 * order + 1} pi/4)) (a + i b/x)"
    yield Fit(f"IN_PHASE_{order}", f"{meaning}, a = P(1/x^2)", terms, far, lambda z: wave(z).real)
    meaning = "In the same, b = P(1/x^2)"
    yield Fit(f"QUADRATURE_{order}", meaning, terms, far, lambda z: wave(z).imag / mp.sqrt(z), lambda _: 8)

    def flattened_i(u: mpf) -> mpf:
        x = 16 / (u + 1)
        return i(x) * mp.sqrt(x) * mp.exp(-x)

    meaning = f"I{order}(x) = exp(x) / sqrt(x) P(16/x - 1)"
    yield Fit(f"I{order}_FAR", meaning, form.pick(6, 23), (-1, 1), flattened_i)


def all_fits(form: Format) -> Iterator[Fit]:
    for family in (exponential_fits, trigonometric_fits, error_function_fits, gamma_fits):
        yield from family(form)
    for order in (0, 1):
        yield from bessel_fits(form, order)
    for piece in bessel_pieces():
        yield piece.fit(form)


def constants(form: Format) -> Iterator[tuple[str, mpf]]:
    """`NAME` is the nearest number to a constant, and `NAME_LOW` what that leaves."""
    wide = {
        "PI": +mp.pi,
        "LN_2": +mp.ln2,
        "LN_10": +mp.ln10,
        "LOG2_E": 1 / mp.ln2,
        "LOG10_E": 1 / mp.ln10,
        "LOG2_10": mp.ln10 / mp.ln2,
        "TWELFTH": mpf(1) / 12,
    }
    for piece in bessel_pieces():
        wide[f"{piece.name}_ZERO"] = piece.zero
        yield f"{piece.name}_START", mpf(piece.interval[0])
    for name, value in wide.items():
        yield name, value
        yield f"{name}_LOW", value - form.round(value)
    yield "LOG10_2", mp.log10(2)
    yield "TWO_OVER_PI", 2 / mp.pi
    yield "SQRT_2", mp.sqrt(2)
    yield "RSQRT_PI", 1 / mp.sqrt(mp.pi)
    yield "STIRLING_OFFSET", (mp.log(2 * mp.pi) - 1) / 2
    # Its product with any exponent is exact.
    short = mp.fadd(mp.ln2, 0, prec=form.bits - form.exponent_bits)
    yield "LN_2_SHORT", short
    yield "LN_2_REST", mp.ln2 - short
    # The parts are all positive, so that taking away none of them keeps the sign of a zero.
    rest = mp.pi / 2
    for index in (1, 2, 3):
        part = form.round(rest, "d")
        yield f"HALF_PI_PART_{index}", part
        rest -= part


def define(head: str, body: str) -> str:
    lines = textwrap.wrap(f"#define {head} {body}", 118, subsequent_indent="  ", break_on_hyphens=False)
    return " \\\n".join(lines)


def reduction_table(form: Format) -> str:
    """A word of zeros, and then enough of the bits of 2/pi to reduce the largest number."""
    words, width = form.pick(8, 20), form.bits + form.exponent_bits
    with mp.workprec(width * words + 64):
        bits = int(mp.ldexp(2 / mp.pi, width * (words - 1)))
    parts = (bits >> width * index & (1 << width) - 1 for index in reversed(range(words)))
    body = ", ".join(f"0x{part:0{width // 4}x}" for part in parts)
    return define(f"TWO_OVER_PI_BITS_{form.name}", body)


def header() -> Iterator[str]:
    fits = [(form, fit) for form in (F32, F64) for fit in all_fits(form)]
    yield "// Written by tools/coefficients.py: change that, not this. Coefficients run from the lowest degree up.\n"
    yield "#define HORNER_1(fma, x, c) c"
    for terms in range(2, max(fit.terms for _, fit in fits) + 1):
        yield f"#define HORNER_{terms}(fma, x, c, ...) fma(HORNER_{terms - 1}(fma, x, __VA_ARGS__), x, c)"
    yield f"\n#define HALF_PI_TIMES_2_TO_63 0x{int(mp.nint(mp.ldexp(mp.pi, 62))):x}"
    for form in (F32, F64):
        yield "\n" + reduction_table(form)
        for name, value in constants(form):
            yield f"#define {name}_{form.name} {form.literal(form.round(value))}"
    for form, fit in fits:
        coefficients, error = solve(fit, form)
        low, high = (mp.nstr(mpf(end), 4) for end in fit.interval)
        yield f"\n// {fit.meaning}, with P on [{low}, {high}]. Error 2^{float(mp.log(error, 2)):.1f}."
        literals = ", ".join(map(form.literal, coefficients))
        yield define(f"{fit.name}_{form.name}(x)", f"HORNER_{fit.terms}(fma{form.literal_suffix}, x, {literals})")


if __name__ == "__main__":
    OUTPUT.write_text("\n".join(header()) + "\n")
