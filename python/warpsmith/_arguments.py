"""Turns NumPy values into the simulator's buffers and arguments, and copies the results back."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Local
from ._errors import LaunchError


@dataclass
class Region:
    """Memory that one or more arrays cover. Arrays that overlap share a buffer, as they would on a GPU."""

    name: str
    start: int
    end: int

    def read(self) -> bytes:
        return bytes((ctypes.c_char * (self.end - self.start)).from_address(self.start))


class Arguments:
    def __init__(self, values: Sequence[object]) -> None:
        self.arrays = {index: value for index, value in enumerate(values) if isinstance(value, np.ndarray)}
        self.regions: list[Region] = []
        self.places: dict[int, tuple[int, int]] = {}
        for index, array in sorted(self.arrays.items(), key=lambda entry: entry[1].ctypes.data):
            self._place(index, array)
        self.passed = [self.places.get(index) or _by_value(index, value) for index, value in enumerate(values)]
        self.buffers = [(region.name, region.read()) for region in self.regions]

    def _place(self, index: int, array: NDArray[Any]) -> None:
        if not (array.flags.c_contiguous or array.flags.f_contiguous):
            raise TypeError(f"argument {index} is not contiguous: pass numpy.ascontiguousarray of it")
        _check_type(index, array.dtype)
        start = array.ctypes.data
        if not self.regions or start >= self.regions[-1].end:
            self.regions.append(Region(f"argument {index}", start, start))
        region = self.regions[-1]
        region.end = max(region.end, start + array.nbytes)
        self.places[index] = (len(self.regions) - 1, start - region.start)

    def copy_back(self, buffers: Sequence[bytes]) -> None:
        changes = []
        for index, array in self.arrays.items():
            buffer, offset = self.places[index]
            span = slice(offset, offset + array.nbytes)
            if (result := buffers[buffer][span]) != self.buffers[buffer][1][span]:
                if not array.flags.writeable:
                    raise LaunchError(f"error: the kernel changed argument {index}, which is a read-only array")
                changes.append((array, result))
        for array, result in changes:
            ctypes.memmove(array.ctypes.data, result, len(result))


def _check_type(index: int, dtype: np.dtype[Any]) -> None:
    if dtype.hasobject or not dtype.isnative:
        raise TypeError(f"argument {index} has the type {dtype}, which a GPU cannot read")


def _by_value(index: int, value: object) -> bytes | int:
    if isinstance(value, np.generic):
        _check_type(index, value.dtype)
        return value.tobytes()
    if isinstance(value, Local):
        return value.size
    if isinstance(value, bytes):
        return value
    if value is None:
        return bytes(8)
    raise TypeError(
        f"argument {index} is a {type(value).__name__}, which does not say what type the kernel gets: "
        "pass a NumPy array, or a scalar such as numpy.int32(5)"
    )
