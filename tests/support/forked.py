"""The command line in a new process that starts with its imports done, which saves two seconds."""

import multiprocessing
import os
import sys
from importlib.metadata import entry_points
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_STREAMS = ("stdin", "stdout", "stderr")

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        *("deskhand.app", "deskhand.cli.main", "deskhand.cli.progress", "deskhand.runs.durable"),
        *(kind.module for kind in entry_points(group="deskhand.kinds")),
        *("psycopg", "tests.support.hasty", "tests.support.ready_to_fork"),
    ]
)


def run_forked(arguments, environment):
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in _STREAMS]
        for file in files:
            file.touch()
        process = _processes.Process(target=_main, args=(arguments, environment, files))
        process.start()
        process.join(900)
        process.kill()
        printed = (file.read_text(encoding="utf-8") for file in files[1:])
        return CompletedProcess(arguments, process.exitcode, *printed)


def _main(arguments, environment, files):
    from deskhand.cli.main import main

    for descriptor, file in enumerate(files):
        os.dup2(os.open(file, os.O_RDWR), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv, sys.stdin = ["deskhand", *map(str, arguments)], os.fdopen(0, closefd=False)
    main()
