"""A fast GPU kernel compiler, and a simulator that runs its code on NumPy arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

from . import _native
from ._errors import CompileError, Error, LaunchError

__all__ = ["CompileError", "Compiled", "Error", "LaunchError", "Local", "Report", "compile", "targets"]
__version__ = _native.VERSION


@dataclass(frozen=True)
class Local:
    """The argument for an OpenCL `__local` pointer: so many bytes for each work-group."""

    size: int


@dataclass(frozen=True)
class Report:
    """What a launch did, beside changing its arrays."""

    instructions: int
    """Instructions executed, counted once for each warp."""
    printed: str


class Compiled:
    """What `compile` gives."""

    def __init__(self, code: _native.Code, name_expressions: Sequence[str]) -> None:
        self._code = code
        self._name_expressions = name_expressions

    @property
    def target(self) -> str:
        return self._code.target()

    @property
    def code(self) -> bytes:
        """What was emitted, as a file would hold it."""
        return self._code.bytes()

    @property
    def text(self) -> str:
        """PTX, or whatever other text the options asked for."""
        if (text := self._code.text()) is None:
            raise ValueError(f"the code for {self.target} is binary: take `code`, or compile with `--emit=asm`")
        return text

    @property
    def log(self) -> str:
        """The warnings."""
        return self._code.log()

    @property
    def lowered_names(self) -> dict[str, str]:
        """The symbol of each name expression."""
        return dict(zip(self._name_expressions, self._code.lowered_names(), strict=False))

    def launch(
        self,
        *arguments: object,
        grid: int | Sequence[int],
        block: int | Sequence[int],
        kernel: str | None = None,
        shared_bytes: int = 0,
        instruction_budget: int = _native.INSTRUCTION_BUDGET,
    ) -> Report:
        """Runs a kernel in the simulator, with all its checks, and changes the arrays in place.

        An argument is a contiguous NumPy array, a NumPy scalar or record, the bytes of a struct, a `Local`, or `None`
        for a null pointer. `kernel` is a symbol or a name expression, and is needed if there are several kernels.
        Raises `LaunchError`, and then leaves the arrays as they were.
        """
        from ._arguments import Arguments  # NumPy is needed only here.

        (blocks, grid_rank), (threads, block_rank) = _extents("grid", grid), _extents("block", block)
        shape = (blocks, threads, max(grid_rank, block_rank), shared_bytes)
        symbol = None if kernel is None else self.lowered_names.get(kernel, kernel)
        given = Arguments(arguments)
        instructions, printed, buffers = self._code.launch(
            symbol, shape, given.buffers, given.passed, instruction_budget
        )
        given.copy_back(buffers)
        return Report(instructions, printed)


def _extents(name: str, given: int | Sequence[int]) -> tuple[list[int], int]:
    """All three extents, and how many were given."""
    extents = [int(given)] if isinstance(given, int | Integral) else list(given)
    if not 1 <= len(extents) <= 3 or not all(0 < extent < 2**32 for extent in extents):
        raise ValueError(f"`{name}` takes one to three positive numbers, and not {given}")
    return [*extents, 1, 1][:3], len(extents)


def compile(
    source: str | bytes,
    target: str,
    *,
    name: str = "kernel.cu",
    options: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    name_expressions: Sequence[str] = (),
) -> Compiled:
    """Compiles CUDA C++, HIP, OpenCL C or LLVM IR, as the extension of `name` says. Other threads run meanwhile.

    `options` are those of `warpsmith compile`. `headers` maps what `#include` names to its text.
    Raises `CompileError` for a fault in the source, and `ValueError` for one in an option.
    """
    if isinstance(options, str) or isinstance(name_expressions, str):
        raise TypeError("`options` and `name_expressions` take a list of strings")
    arguments = [f"--target={target}", *[f"--instantiate={each}" for each in name_expressions], *options]
    code = _native.compile(source, name, arguments, list(headers.items()) if headers else [])
    return Compiled(code, tuple(name_expressions))


def targets() -> list[str]:
    """The name of every target."""
    return _native.targets()
