"""Compares `interpunct learn ripper` with Weka's JRip, both with their defaults and on the same ARFF files."""

import argparse
import csv
import itertools
import json
import os
import statistics
from pathlib import Path

from cost import run

# The fragment features' classes and numeric columns.
FRAGMENT = "Fr"
NUMERIC = {"G1", "G2", "G3", "G4"}
# Weka wants every value declared, so test values that training lacks become this one.
UNSEEN = "<unseen>"

Rows = list[list[str]]


def read_csv(path: Path, limit: int | None = None) -> tuple[list[str], Rows]:
    with path.open(newline="", encoding="utf-8") as file:
        reader = csv.reader(file)
        return next(reader), list(itertools.islice(reader, limit))


def write_arff(path: Path, names: list[str], train: Rows, rows: Rows) -> Path:
    def quoted(value: str) -> str:
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"

    symbols = [None if name in NUMERIC else set(column) for name, column in zip(names, zip(*train))]
    lines = ["@relation fragments"]
    for name, values in zip(names, symbols):
        extra = [] if name == names[-1] else [UNSEEN]
        kind = "numeric" if values is None else "{" + ",".join(map(quoted, [*sorted(values), *extra])) + "}"
        lines.append(f"@attribute {name} {kind}")
    lines.append("@data")
    for row in rows:
        cells = (
            cell if known is None else quoted(cell if cell in known else UNSEEN) for cell, known in zip(row, symbols)
        )
        lines.append(",".join(cells))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def f_score(test: Rows, predicted: list[str]) -> float:
    pairs = [(row[-1] == FRAGMENT, guess == FRAGMENT) for row, guess in zip(test, predicted, strict=True)]
    return 200 * pairs.count((True, True)) / sum(actual + found for actual, found in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="the interpunct binary")
    parser.add_argument("weka", type=Path, help="weka.jar")
    parser.add_argument("train", type=Path, help="CSV from `interpunct features --set fragments`")
    parser.add_argument("test", type=Path, help="the same, of other meetings")
    parser.add_argument("work", type=Path, help="a folder for the tables and for JRip's slow results, which are reused")
    parser.add_argument("--rows", type=int, default=100_000, help="how many training rows to use")
    arguments = parser.parse_args()
    work = arguments.work / str(arguments.rows)
    work.mkdir(parents=True, exist_ok=True)
    (names, train), (_, test) = read_csv(arguments.train, arguments.rows), read_csv(arguments.test)
    train_file = write_arff(work / "train.arff", names, train, train)
    test_file = write_arff(work / "test.arff", names, train, test)

    cost, listing = work / "jrip.json", work / "jrip.txt"
    if not cost.exists():
        java = ["java", "-Xmx6g", "-XX:+UseSerialGC", "-cp", arguments.weka, "weka.classifiers.rules.JRip"]
        cost.write_text(json.dumps(run([*java, "-t", train_file, "-T", test_file, "-p", "0"], listing)))
    jrip_seconds, jrip_megabytes = json.loads(cost.read_text())
    # A prediction's line is its number, and then the actual and the predicted class as `index:name`.
    lines = (line.split() for line in listing.read_text().splitlines())
    jrip_f = f_score(test, [fields[2].split(":")[1] for fields in lines if fields and fields[0].isdigit()])
    print(f"JRip: {jrip_seconds:.1f} s, {jrip_megabytes:.0f} MB, F {jrip_f:.1f}")

    predictions = work / "interpunct.txt"
    ours = [arguments.program, "learn", "ripper", "--threads", "1", "--train", train_file, "--test", test_file]
    runs = []
    for seed in range(1, 11):
        seconds, _ = run([*ours, "--predictions", predictions, "--seed", str(seed)], work / "rules.txt")
        runs.append((seconds, f_score(test, predictions.read_text().split())))
    seconds, scores = statistics.median(seconds for seconds, _ in runs), [score for _, score in runs]
    print(f"interpunct: {seconds:.3f} s, {jrip_seconds / seconds:.0f} times as fast, F {scores[0]:.1f}")
    print(f"interpunct, ten seeds: F {statistics.mean(scores):.1f}, from {min(scores):.1f} to {max(scores):.1f}")


if __name__ == "__main__":
    main()
