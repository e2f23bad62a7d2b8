"""Fixtures for every pytest folder."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import BIN, Cumulo


@pytest.fixture
def cumulo(tmp_path):
    programs = Cumulo(tmp_path)
    yield programs
    programs.close()


@pytest.fixture(scope="session")
def gpus():
    """The number of GPUs that a worker finds."""
    return int(subprocess.check_output([BIN / "cumulo-worker", "--count-gpus"]))


@pytest.fixture
def gpu(gpus):
    """Skips the test if there is none."""
    if gpus == 0:
        pytest.skip("there is no GPU")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of published results and CAD files. The test is skipped without it."""
    folder = os.environ.get("CUMULO_OUTSIDE_DATA")
    if not folder:
        pytest.skip("CUMULO_OUTSIDE_DATA is not set")
    return Path(folder).resolve()
