import math

import numpy as np

np.row_stack = np.vstack  # numba-cuda 0.30 needs it, and NumPy 2.5 lacks it.

from cuda.bindings import nvjitlink
from numba import cuda, float32


def wave(values):
    index = cuda.grid(1)
    if index < values.size:
        values[index] = math.sin(values[index]) ** 2


module, _ = cuda.compile(wave, (float32[:],), cc=(9, 0), device=False, abi="numba", output="ltoir")
linker = nvjitlink.create(2, ["-arch=sm_90", "-lto"])
nvjitlink.add_data(linker, nvjitlink.InputType.LTOIR, module, len(module), "wave")
nvjitlink.complete(linker)
linked = bytearray(nvjitlink.get_linked_cubin_size(linker))
nvjitlink.get_linked_cubin(linker, linked)
assert b"warpsmith" in linked and b".entry" in linked
