"""All the fuzzers."""

from benchmarks.parsers import definitions, diagrams, expressions, files, templates, times, wording

FUZZERS = [
    fuzzer
    for group in (templates, times, wording, expressions, definitions, diagrams, files)
    for fuzzer in group.FUZZERS
]
