from pathlib import Path

import cupy
import pytest
from cupy.cuda import compiler

source = """
#include <cupy/complex.cuh>
template <class T> __global__ void square(complex<T> *p) { *p *= *p; }
"""
include = Path(cupy.__file__).parent / "_core/include"
folders = [include, *(include / "cupy/_cccl" / name for name in ["cub", "thrust", "libcudacxx"])]
options = ("-arch=sm_90", "-ftz=true", "--std=c++17", *(f"-I{folder}" for folder in folders))
program = compiler._NVRTCProgram(source, "square.cu", name_expressions=["square<float>"], method="cubin")
code, names = program.compile(options)
assert b"warpsmith" in code and f".entry {names['square<float>']}".encode() in code

with pytest.raises(compiler.CompileException, match="wrong.cu:1:9: error"):
    compiler._NVRTCProgram("int x = ;", "wrong.cu").compile(options)
