"""Times climg beside other libraries, for `python -m climg bench` and for tests/benchmarks."""
