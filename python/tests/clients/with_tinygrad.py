import pytest
from tinygrad.device import CompileError
from tinygrad.runtime.support.compiler_amd import HIPCompiler
from tinygrad.runtime.support.compiler_cuda import NVRTCCompiler

source = 'extern "C" __attribute__((global)) void one(int *p) { *p = 1; }'
nvrtc, hip = NVRTCCompiler("sm_90"), HIPCompiler("gfx1100")
assert b"warpsmith" in nvrtc.compile(source.replace("__attribute__((global))", "__global__"))
assert hip.compile(source).startswith(b"\x7fELF")
for compiler in [nvrtc, hip]:
    with pytest.raises(CompileError):
        compiler.compile("int x = ;")
