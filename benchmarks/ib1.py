"""Compares `interpunct learn ib1` with TiMBL: their answers over a grid of settings, and their speed and memory."""

import argparse
import csv
import itertools
import json
import random
from collections.abc import Sequence
from pathlib import Path

from cost import run

FRAGMENT = "Fr"
# The general features, counted from one.
NUMERIC = "11-14"
# TiMBL's options and ours.
METRICS = {
    "-mO": "--metric overlap",
    "-mM": "--metric mvdm",
    "-mM -L3": "--metric mvdm --mvdm-threshold 3",
    f"-mO:N{NUMERIC}": f"--metric overlap --numeric {NUMERIC}",
    f"-mM:N{NUMERIC}": f"--metric mvdm --numeric {NUMERIC}",
}
WEIGHTINGS = {"-w0": "none", "-w1": "gain-ratio", "-w2": "information-gain", "-w3": "chi-squared"}
VOTINGS = {"-dZ": "majority", "-dID": "inverse-distance"}
KS = (1, 3, 25)

Rows = list[list[str]]


def read_csv(path: Path) -> Rows:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def write_columns(path: Path, rows: Rows) -> Path:
    path.write_text("".join(" ".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def enriched(rows: Rows, count: int) -> Rows:
    """A third are fragments. At their natural share two programs would agree by calling every word whole."""
    generator = random.Random(1)
    sample = generator.sample([row for row in rows if row[-1] == FRAGMENT], count // 3)
    sample += generator.sample([row for row in rows if row[-1] != FRAGMENT], count - len(sample))
    generator.shuffle(sample)
    return sample


class Programs:
    def __init__(self, interpunct: Path, timbl: Path, work: Path) -> None:
        self.interpunct, self.timbl, self.work = interpunct, timbl, work

    def theirs(self, train: Path, test: Path, options: str = "") -> tuple[list[str], float, float]:
        """TiMBL's answers, seconds and megabytes, which are kept for the next run."""
        kept = self.work / f"{train.name}.{test.name}{options.replace(' ', '')}.json"
        if not kept.exists():
            output = self.work / "timbl.out"
            cost = run([self.timbl, "-f", train, "-t", test, "-o", output, *options.split()])
            lines = output.read_text(encoding="utf-8").splitlines()
            kept.write_text(json.dumps([[line.replace(",", " ").split()[-1] for line in lines], *cost]))
        answers, seconds, megabytes = json.loads(kept.read_text())
        return answers, seconds, megabytes

    def ours(self, train: Path, test: Path, options: str = "") -> tuple[list[str], float, float]:
        output = self.work / "interpunct.out"
        tables: list[str | Path] = ["--train", train, "--test", test, "--predictions", output]
        cost = run([self.interpunct, "learn", "ib1", "--threads", "1", *tables, *options.split()])
        return output.read_text(encoding="utf-8").split(), *cost


def agreement(programs: Programs, train: Path, test: Path, metrics: Sequence[str]) -> None:
    queries, differences, worst = 0, 0, 1.0
    settings = list(itertools.product(metrics, WEIGHTINGS, VOTINGS, KS))
    for metric, weighting, voting, k in settings:
        their_options = f"{metric} {weighting} {voting} -k{k}"
        our_options = f"{METRICS[metric]} --weighting {WEIGHTINGS[weighting]} --voting {VOTINGS[voting]} -k {k}"
        theirs, ours = programs.theirs(train, test, their_options)[0], programs.ours(train, test, our_options)[0]
        rows = [row for row, pair in enumerate(zip(theirs, ours, strict=True), 1) if pair[0] != pair[1]]
        if rows:
            print(f"  {their_options}: {len(rows)} differ, first in test rows {rows[:5]}")
        queries, differences = queries + len(ours), differences + len(rows)
        worst = min(worst, 1 - len(rows) / len(ours))
    print(f"{train.name}: {len(settings)} settings, {differences} of {queries} answers differ, worst {worst:.2%}")


def speed(programs: Programs, train_rows: Rows, test_rows: Rows, their_queries: int) -> None:
    """A run with one query gives the time to read and index, which is taken off."""
    work = programs.work
    train, one = write_columns(work / "all.train", train_rows), write_columns(work / "one.test", test_rows[:1])
    step = len(test_rows) // their_queries
    few, every = write_columns(work / f"{step}.test", test_rows[::step]), write_columns(work / "all.test", test_rows)
    rates, answers = [], []
    for name, program, test in ("TiMBL", programs.theirs, few), ("interpunct", programs.ours, every):
        start = program(train, one)[1]
        answered, seconds, megabytes = program(train, test)
        rates.append(len(answered) / (seconds - start))
        answers.append(answered)
        print(
            f"{name}: ready in {start:.1f} s, {rates[-1]:.1f} queries a second over {len(answered)}, {megabytes:.0f} MB"
        )
    same = sum(theirs == ours for theirs, ours in zip(answers[0], answers[1][::step], strict=True))
    print(f"{len(train_rows)} rows: {rates[1] / rates[0]:.0f} times as fast; {same} of {len(answers[0])} answers agree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the interpunct binary")
    parser.add_argument("timbl", type=Path, help="the timbl binary")
    parser.add_argument("train", type=Path, help="CSV from `interpunct features --set fragments`")
    parser.add_argument("test", type=Path, help="the same, of other meetings")
    parser.add_argument(
        "work", type=Path, help="a folder for the tables and for TiMBL's slow results, which are reused"
    )
    parser.add_argument("--rows", type=int, default=1000, help="training rows, and test rows, for the grid")
    parser.add_argument("--queries", type=int, default=300, help="queries to time TiMBL on; 0 leaves the timing out")
    parser.add_argument(
        "--also", type=Path, nargs=2, metavar=("TRAIN", "TEST"), help="other symbolic tables to compare on"
    )
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    programs = Programs(arguments.program, arguments.timbl, work)
    train, test = read_csv(arguments.train), read_csv(arguments.test)
    small_train = write_columns(work / f"{arguments.rows}.train", enriched(train, arguments.rows))
    small_test = write_columns(work / f"{arguments.rows}.enriched", enriched(test, arguments.rows))
    agreement(programs, small_train, small_test, list(METRICS))
    if arguments.also:
        agreement(programs, arguments.also[0], arguments.also[1], [metric for metric in METRICS if ":N" not in metric])
    if arguments.queries:
        speed(programs, train, test, arguments.queries)


if __name__ == "__main__":
    main()
