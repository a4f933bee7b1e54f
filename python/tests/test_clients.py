"""Real clients, each a script in `clients/` that runs under `warpsmith exec` where its package is installed."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parent / "clients"


def need(module):
    try:
        found = importlib.util.find_spec(module)
    except ModuleNotFoundError:
        found = None
    if found is None:
        pytest.skip(f"{module} is not installed")


def run(script, cache, **settings):
    command = [sys.executable, "-m", "warpsmith", "exec", "--report", "--", sys.executable, CLIENTS / script]
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)} | settings
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def count_compiles(done):
    return int(re.search(r"warpsmith: (\d+) compile", done.stderr)[1])


@pytest.mark.parametrize(
    ("module", "script"),
    [
        ("cuda.bindings", "with_cuda_bindings.py"),
        ("cupy", "with_cupy.py"),
        ("numba_cuda", "with_numba.py"),
        ("tinygrad", "with_tinygrad.py"),
    ],
)
def test_client(module, script, tmp_path):
    need(module)
    assert count_compiles(run(script, tmp_path)) > 0


def test_tinygrad_trains_alike_on_its_amd_emulator_and_its_cpu(tmp_path):
    need("test.mockgpu")  # In tinygrad's repository, and not in its wheel.
    on_amd, on_cpu = (run("train.py", tmp_path, DEV=device) for device in ["MOCK+AMD:HIP:gfx1100", "CPU"])
    assert count_compiles(on_amd) > 0
    losses, expected = ([float(word) for word in done.stdout.split()] for done in [on_amd, on_cpu])
    assert losses == pytest.approx(expected, rel=1e-5)
    assert losses[-1] < losses[0]
