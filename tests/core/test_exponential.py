"""The same numbers on every machine."""

import os
import subprocess
import sys
from decimal import Context, Decimal

import numpy as np
import pytest

import fnn
from fnn.core.activations import sigmoid
from fnn.core.exponential import exp, power
from tests.support.courses import ROOT

# Without these instructions, glibc, NumPy and Numba all take other paths.
OTHER_MACHINE = {
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4",
    "NUMBA_CPU_NAME": "generic",
    "NPY_ENABLE_CPU_FEATURES": " ".join(np._core._multiarray_umath.__cpu_baseline__),
}
PRINT_BITS = """
import hashlib
from fnn.data.features import FEATURES
from fnn.data.generators import DATASETS
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings

usual = dict(hidden=[8, 8], activation="tanh", start_weights="xavier", scale=True, batch_size=10)
usual |= dict(optimiser="adam", learning_rate=0.01)
cases = [(dict(dataset="spiral"), 2000), (dict(dataset="blobs", output_activation="softmax"), 50)]
cases += [(dict(dataset=name, noise=0.2, rows=5000), 2) for name in DATASETS]
cases += [(dict(dataset="moons", rows=5000, features=[name]), 2) for name in FEATURES]
for values, epochs in cases:
    run = Run.begin(Settings().changed(**usual | values)).at(epochs)
    arrays = *run.problem.training.rows, run.state.weights, run.state.memory, run.history.scores
    print(values, hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest())
"""


def test_exp_is_right_to_its_last_bit_or_so():
    random, exact = np.random.default_rng(0), Context(prec=30)
    values = [*random.uniform(-699, 699, 1000), *random.normal(size=1000), 0.0, 1e-300, 1 / 2048]
    errors = [abs(Decimal(exp(x)) / exact.exp(Decimal(x)) - 1) for x in values]
    assert max(errors) < 4e-16


def test_exp_levels_off_and_lets_nan_through():
    assert (exp(1e9), exp(-np.inf)) == (exp(700), exp(-700))
    assert exp(699.9999) == pytest.approx(np.exp(699.9999))
    assert np.isnan(exp(np.nan))
    assert power(0.999, 1234) == pytest.approx(0.999**1234, rel=1e-12)


def test_compiled_code_gives_the_bits_that_plain_python_gives():
    totals = np.random.default_rng(0).normal(0, 10, 2000)
    compiled = fnn.Network([[[1.0]]]).predict(totals[:, np.newaxis])[:, 0]
    assert compiled.tolist() == [sigmoid(total) for total in totals.tolist()]


def test_a_chaotic_run_and_every_data_set_and_feature_are_the_same_on_another_machine():
    def printed(environment):
        command = [sys.executable, "-c", PRINT_BITS]
        return subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, text=True)

    here = printed({}).splitlines()
    assert len(here) > 20
    assert printed(OTHER_MACHINE).splitlines() == here


def test_an_edit_to_any_file_of_the_core_leaves_no_stale_machine_code(tmp_path):
    core = tmp_path / "fnn" / "core"
    core.mkdir(parents=True)
    (core / "compiled.py").write_bytes((ROOT / "fnn/core/compiled.py").read_bytes())
    (core / "outer.py").write_text(
        "from fnn.core.compiled import entry_point\nfrom fnn.core.inner import inner\n"
        "@entry_point\ndef outer(): return inner()\nprint(outer())"
    )
    (tmp_path / "fnn" / "__init__.py").touch()
    for number in ("1", "22"):
        (core / "inner.py").write_text(
            f"from fnn.core.compiled import compiled\n@compiled\ndef inner(): return {number}"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-m", "fnn.core.outer"]
        assert (
            subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()
            == number
        )
