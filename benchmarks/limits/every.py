"""All the trials. Importing a module of them lists them."""

from importlib import import_module

from benchmarks.limits.trials import TRIALS

for _module in "calls searches definitions diagrams files models replies server evals".split():
    import_module(f"benchmarks.limits.{_module}")

__all__ = ["TRIALS"]
