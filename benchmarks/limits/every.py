"""All the trials. Importing a module of them lists them."""

from benchmarks.limits import calls, definitions, diagrams, files, models, replies, server
from benchmarks.limits.trials import TRIALS

__all__ = ["TRIALS", "calls", "definitions", "diagrams", "files", "models", "replies", "server"]
