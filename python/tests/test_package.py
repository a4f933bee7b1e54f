"""The package's own interface."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import warpsmith

AXPY = """
template <class T> __global__ void axpy(int n, T a, const T *x, T *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
"""


def axpy(target="sm_90"):
    return warpsmith.compile(AXPY, target=target, name_expressions=["axpy<float>"])


@pytest.mark.parametrize("target", ["sm_90", "gfx1100", "gfx942", "cypress", "amdil"])
def test_a_launch_changes_arrays_in_place(target):
    x, y = np.arange(100, dtype=np.float32), np.ones(100, dtype=np.float32)
    report = axpy(target).launch(np.int32(100), np.float32(2), x, y, kernel="axpy<float>", grid=2, block=64)
    np.testing.assert_array_equal(y, 2 * x + 1)
    assert report.instructions > 0


def test_results_of_a_compile():
    assert axpy().lowered_names == {"axpy<float>": "_Z4axpyIfEviT_PKS0_PS0_"}
    assert ".target sm_90" in axpy().text
    assert axpy("gfx1100").code.startswith(b"\x7fELF")
    with pytest.raises(ValueError, match="is binary"):
        _ = axpy("gfx1100").text
    assert {"sm_90", "gfx1100"} < set(warpsmith.targets())


def test_errors_carry_the_diagnostics():
    with pytest.raises(warpsmith.CompileError) as caught:
        warpsmith.compile('#include "a.h"', "sm_90", headers={"a.h": "\nint x = ;"})
    assert caught.value.log.startswith("a.h:2:9: error:")
    with pytest.raises(ValueError, match="gfx9999"):
        warpsmith.compile("", "gfx9999")


def test_a_fault_leaves_the_arrays_alone():
    x, y = np.ones(8, dtype=np.float32), np.zeros(8, dtype=np.float32)
    with pytest.raises(warpsmith.LaunchError, match="argument [23]"):
        axpy().launch(np.int32(9), np.float32(1), x, y, grid=1, block=32)
    y.flags.writeable = False
    with pytest.raises(warpsmith.LaunchError, match="read-only"):
        axpy().launch(np.int32(8), np.float32(1), x, y, grid=1, block=32)
    assert not y.any()


@pytest.mark.parametrize("wrong", [8, 1.5, np.zeros(8, dtype=">f4"), np.zeros(16, dtype=np.float32)[::2]])
def test_arguments_of_unclear_form_are_refused(wrong):
    with pytest.raises(TypeError, match="argument 0"):
        axpy().launch(wrong, grid=1, block=1)


def test_views_of_one_array_are_one_memory():
    source = "__global__ void k(int *all, int *tail) { all[2] = 5; *tail += 1; }"
    values = np.zeros(3, dtype=np.int32)
    warpsmith.compile(source, "sm_90").launch(values, values[2:], grid=1, block=1)
    assert values.tolist() == [0, 0, 6]


def test_opencl_with_local_memory_a_struct_and_printf():
    source = """
    typedef struct { int base; float scale; } Form;
    kernel void k(global float *out, local int *scratch, Form form) {
        int i = get_local_id(0);
        scratch[i] = form.base + i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = scratch[3 - i] * form.scale;
        if (i == 0) printf("%d dimension\\n", get_work_dim());
    }"""
    out, form = np.zeros(4, dtype=np.float32), np.array((10, 0.5), dtype="i4,f4")[()]
    report = warpsmith.compile(source, "gfx1100", name="k.cl").launch(out, warpsmith.Local(16), form, grid=1, block=4)
    assert (out.tolist(), report.printed) == ([6.5, 6, 5.5, 5], "1 dimension\n")


def test_threads_get_the_same_code():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: axpy().code, range(32))) == {axpy().code}


def test_the_command_is_in_the_package():
    command = [sys.executable, "-m", "warpsmith", "compile", "--target=sm_90", "-xcuda", "-"]
    assert b".entry" in subprocess.run(command, input=b"__global__ void k() {}", capture_output=True, check=True).stdout


def test_the_documented_example():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec(page.split("```")[1].removeprefix("python"), names)  # noqa: S102
    names["test_scale"]()
