"""What a command or a call costs. CPU time, unlike the clock's, changes little on a busy machine."""

import os
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path


def run(command: Sequence[str | Path], output: Path = Path(os.devnull)) -> tuple[float, float]:
    """The command's CPU seconds and peak megabytes."""
    # Through `time`, since a child's peak would otherwise count the memory of this script.
    timed = ["/usr/bin/time", "--format", "%M", *command]
    with output.open("w") as file, subprocess.Popen(timed, stdout=file, stderr=subprocess.PIPE, text=True) as process:
        errors = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed: {errors}")
    return usage.ru_utime + usage.ru_stime, int(errors.split()[-1]) / 1024


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The least of several runs, with that of any child processes."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    def once() -> float:
        before = used()
        work()
        return used() - before

    return min(once() for _ in range(runs))
