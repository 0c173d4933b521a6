"""The commands `climg` and `clbench`, which a wheel keeps in this folder.

This is a package of its own so that starting them does not wait for NumPy to load.
"""

import os
import signal
import sys


def _become(name: str) -> None:
    program = os.path.join(os.path.dirname(__file__), name)
    if not os.path.exists(program):
        sys.exit(
            f"error: this copy of climg was built without the program {name}, since a library that "
            "it needs was missing; install a wheel, or the packages in docs/install.md and then "
            "climg again"
        )
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [name, *sys.argv[1:]])


def climg() -> None:
    _become("climg")


def clbench() -> None:
    _become("clbench")
