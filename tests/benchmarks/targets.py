"""Figures that a benchmark holds against their limits."""


class Targets:
    def __init__(self) -> None:
        self.missed = False

    def report(self, name: str, value: float, limit: float, detail: str) -> None:
        self.missed |= value > limit
        verdict = "MISSED" if value > limit else "met"
        print(f"{name:<34}{value:7.2f}  limit {limit:<5g}{verdict:<7}{detail}", flush=True)
