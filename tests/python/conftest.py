import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import climg

# HYPOTHESIS_PROFILE=thorough searches afresh, and for longer.
relaxed = {"deadline": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=100, **relaxed)
settings.register_profile("thorough", max_examples=1000, **relaxed)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def device():
    """Every test starts on the default device, which must not be the CPU path by accident."""
    selected = climg.select_device()
    assert selected.index >= 0 or os.environ.get("CLIMG_DEVICE") == "reference"
    return selected


@pytest.fixture
def cpu_path(device):
    """For tests of many variants of a call, each of which would compile a kernel."""
    climg.select_device("reference")


@pytest.fixture
def stack():
    return np.random.default_rng(1).integers(0, 4096, (6, 20, 31), np.uint16)


@pytest.fixture(params=["device", "device-in-tiles", "cpu-path", "cpu-path-in-tiles"])
def everywhere(request, device):
    """For images of some thousand pixels, which this budget cuts into tiles."""
    memory = 24 << 10 if request.param.endswith("tiles") else None
    climg.select_device("reference" if request.param.startswith("cpu") else None, memory=memory)
