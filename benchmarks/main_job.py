"""Times the main job as a whole process, from native JSON to native JSON, beside a baseline's words a second."""

import argparse
import itertools
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROUNDS = 7


def timed_words(corpus: Path) -> list[list[dict[str, Any]]]:
    """Each recording's words as a recogniser gives them: lower case, with times and speakers and no labels."""
    recordings = []
    for path in sorted(corpus.glob("*.json")):
        words = [word for word in json.loads(path.read_text())["words"] if "start" in word and "end" in word]
        recordings.append([word | {"text": word["text"].lower().strip(".,?!;:…—-") or "a"} for word in words])
    return [words for words in recordings if words]


def write_input(path: Path, recordings: list[list[dict[str, Any]]], count: int) -> Path:
    """Joins recordings end to end into one of `count` words."""
    lines: list[str] = []
    offset = 0.0
    for words in itertools.cycle(recordings):
        for word in words[: count - len(lines)]:
            start, end = (round(word[key] + offset, 3) for key in ("start", "end"))
            lines.append(json.dumps({"text": word["text"], "start": start, "end": end, "speaker": word.get("speaker")}))
        offset += words[-1]["end"] + 1
        if len(lines) == count:
            break
    path.write_text('{"words": [\n' + ",\n".join(lines) + "\n]}\n")
    return path


def seconds(program: Path, source: Path, threads: int, *options: str) -> float:
    """The median of several runs, each of which writes a new file."""
    output, times = source.with_suffix(".out"), []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        subprocess.run([program, source, "--to", "json", "-o", output, f"--threads={threads}", *options], check=True)
        times.append(time.perf_counter() - started)
        output.unlink()
    return statistics.median(times)


def megabytes(program: Path, source: Path) -> float:
    """GNU time measures it, since a child of this process would start with this one's peak."""
    command: list[str | Path] = ["time", "-f", "%M", program, source, "--to", "json", "-o", os.devnull]
    return int(subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()[-1]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the interpunct binary")
    parser.add_argument("corpus", type=Path, help="a folder of timed native JSON")
    parser.add_argument("--baseline", help="a command that prints its words a second on one thread")
    options = parser.parse_args()
    program, recordings = options.program, timed_words(options.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        small, medium, large = (write_input(Path(scratch, f"{n}.json"), recordings, n) for n in (20, 10**5, 10**6))
        one = seconds(program, medium, 1)
        print(f"100,000 words, one thread: {one:.3f} s, {10**5 / one:,.0f} words a second")
        if options.baseline:
            theirs = float(subprocess.run(shlex.split(options.baseline), check=True, stdout=subprocess.PIPE).stdout)
            print(f"baseline: {theirs:,.0f} words a second; ours is {10**5 / one / theirs:.1f} times that")
        print(f"two threads: {one / seconds(program, medium, 2):.2f} times one")
        print(f"with --clean: {seconds(program, medium, 1, '--clean') / one:.2f} times as long")
        print(f"20 words: {1000 * seconds(program, small, os.cpu_count() or 1):.1f} ms")
        longer = seconds(program, large, 1) / one
        print(f"1,000,000 words: {longer:.1f} times as long as 100,000, in {megabytes(program, large):.0f} MB")


if __name__ == "__main__":
    main()
