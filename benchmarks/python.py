"""Compares the Python package with the command, and a Ray worker with plain Python.

Times are CPU seconds on one thread, and the least of several runs, so a busy machine matters little.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path
from typing import Any

import interpunct
from cost import cpu_seconds

WORDS = 100_000
WORDS_IN_A_ROW = 2_000
Words = list[dict[str, Any]]


def bare_words(corpus: Path) -> Words:
    """A folder's timed words as a plain recogniser writes them, on one timeline."""
    rows = chain.from_iterable(json.loads(path.read_text())["words"] for path in sorted(corpus.glob("*.json")))
    words: Words = []
    offset = 0.0
    for row in islice((row for row in rows if "start" in row), WORDS):
        if words and row["start"] + offset < words[-1]["start"] - 10:
            offset = words[-1]["end"]
        start, end = (round(row[key] + offset, 3) for key in ("start", "end"))
        words.append({"text": row["text"].lower().rstrip(".,?!;:-…"), "start": start, "end": end})
    return words


def against_the_command(binary: Path, words: Words, work: Path) -> None:
    path, theirs, ours = work / "words.json", work / "command.json", work / "python.json"
    path.write_text(json.dumps({"words": words}))
    command = cpu_seconds(lambda: subprocess.run([binary, path, "--threads", "1", "-o", theirs], check=True))
    print(f"command, {len(words)} words, JSON to JSON: {command:.3f} s")
    calls: dict[str, Callable[[], object]] = {
        "file to file": lambda: interpunct.restore(path, threads=1).save(ours),
        "dicts to Word and Sentence objects": lambda: interpunct.restore(words, threads=1).sentences,
    }
    for name, call in calls.items():
        seconds = cpu_seconds(call)
        print(f"Python, {name}: {seconds:.3f} s, {seconds / command:.2f} times the command")
    if ours.read_bytes() != theirs.read_bytes():
        sys.exit("the results differ")


def small_costs(words: Words) -> None:
    pieces = [words[start : start + 20] for start in range(0, 4_000, 20)]
    seconds = cpu_seconds(lambda: [str(interpunct.restore(piece)) for piece in pieces])
    print(f"a 20-word call, with its text: {1000 * seconds / len(pieces):.2f} ms")
    script = "from time import process_time as now; before = now(); import interpunct; print(now() - before)"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(3))
    print(f"import interpunct: {1000 * seconds:.1f} ms")


def ray_worker(words: Words, work: Path, copies: int) -> None:
    """A worker's rate is its whole process's, Ray's own threads included, from its first batch to its last."""
    sys.path.append(str(Path(__file__).parents[1] / "python/tests"))
    import pyarrow as pa
    import pyarrow.parquet as pq
    import ray.data
    from local_ray import local_ray

    import interpunct.ray

    log = work / "worker.log"

    class TimedWorker(interpunct.ray._Worker):
        def __call__(self, batch: Any) -> Any:
            result = super().__call__(batch)
            with log.open("a") as file:
                print(len(batch), time.process_time(), file=file)
            return result

    rows = [words[start : start + WORDS_IN_A_ROW] for start in range(0, len(words), WORDS_IN_A_ROW)]
    plain = len(words) / cpu_seconds(lambda: [interpunct.restore(row, threads=1).sentences for row in rows])
    print(f"plain Python, dicts to sentences: {plain:,.0f} words a second")
    for copy in range(copies):
        (work / f"{copy}.jsonl").write_text("\n".join(json.dumps({"words": row}) for row in rows))
        pq.write_table(pa.table({"id": range(len(rows)), "words": rows}), work / f"{copy}.parquet")
    interpunct.ray._Worker = TimedWorker  # type: ignore[misc]
    with local_ray(cpus=2):
        datasets = {
            "JSON Lines": interpunct.ray.read_json_lines(sorted(map(str, work.glob("*.jsonl")))),
            "Parquet": ray.data.read_parquet(sorted(map(str, work.glob("*.parquet")))).repartition(copies),
        }
        for name, dataset in datasets.items():
            log.write_text("")
            interpunct.ray.restore_dataset(dataset, workers=1).write_parquet(str(work / name))
            counts, clock = zip(*(map(float, line.split()) for line in log.read_text().splitlines()), strict=True)
            rate = sum(counts[1:]) * WORDS_IN_A_ROW / (clock[-1] - clock[0])
            print(f"a Ray worker, {name}: {rate:,.0f} words a second, {100 * rate / plain:.0f}% of plain Python")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of timed native JSON with at least 100,000 words")
    parser.add_argument("--interpunct", type=Path, default=Path("target/release/interpunct"))
    parser.add_argument("--ray", type=int, metavar="N", help="also time a Ray worker, on N copies of the words (2 up)")
    options = parser.parse_args()
    words = bare_words(options.corpus)
    with tempfile.TemporaryDirectory() as work:
        against_the_command(options.interpunct, words, Path(work))
        small_costs(words)
        if options.ray:
            ray_worker(words, Path(work), options.ray)


if __name__ == "__main__":
    main()
