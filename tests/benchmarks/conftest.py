"""Benchmarks of climg beside other libraries. Those that are not installed are skipped.

    pytest tests/benchmarks --benchmark-json peers.json
    pytest tests/benchmarks --peers climg,cupy --workloads 'tophat-*-3d,zoom-linear'

CLIMG_DEVICE picks the device, for the clEsperanto libraries too.
"""

from fnmatch import fnmatch

import pytest
from peers import PEERS
from workloads import workloads


def pytest_addoption(parser):
    add = parser.getgroup("peers").addoption
    add("--peers", default="*", help="the libraries to time: patterns between commas")
    add("--workloads", default="*", help="the workloads to time: patterns between commas")
    add("--no-cpu-peers", action="store_true", help="leave out those that use no device")
    add("--small", action="store_true", help="give the large images 1/16 of their pixels")
    add("--seconds", type=float, default=0.1, help="how long to aim to time each case")


def pytest_generate_tests(metafunc):
    if "work" not in metafunc.fixturenames:
        return
    option = metafunc.config.getoption

    def chosen(name, patterns):
        return any(fnmatch(name, pattern) for pattern in option(patterns).split(","))

    peers = [peer for peer in PEERS if chosen(peer.name, "peers")]
    cases = [
        pytest.param(work, peer, mode, id=f"{work.name}-{peer.name}-{mode}")
        for work in workloads(option("small"))
        if chosen(work.name.removesuffix("-small"), "workloads")
        for peer in peers
        if not (peer.on_cpu and option("no_cpu_peers"))
        for mode in (["host-to-host"] if peer.on_cpu else work.modes)
    ]
    metafunc.parametrize(("work", "library", "mode"), cases)


def pytest_benchmark_update_json(output_json):
    """The parameters are objects, and the names and extra_info say all about them."""
    for entry in output_json["benchmarks"]:
        entry["params"] = None
