"""Compares `interpunct learn boost` with icsiboost: time, memory, test F, and each one's model in the other."""

import argparse
import json
import subprocess
from pathlib import Path

from cost import run

BOUNDARY = "end"
# The five word n-grams and the three pauses.
COLUMNS = "previous,current,next,current_next,previous_current_next,pause,pause_before_word,pause_after_next"


def f_score(actual: list[str], predicted: list[str]) -> float:
    right = sum(pair == (BOUNDARY, BOUNDARY) for pair in zip(actual, predicted, strict=True))
    return 200 * right / (actual.count(BOUNDARY) + predicted.count(BOUNDARY))


class Programs:
    def __init__(self, interpunct: Path, icsiboost: Path, work: Path) -> None:
        self.interpunct, self.icsiboost, self.work = interpunct, icsiboost, work
        # The test file has another stem, or icsiboost would spend time scoring it in every round.
        self.stem, self.train, self.test = work / "train", work / "train.data", work / "test.data"

    def write_tables(self, corpus: Path, columns: str) -> None:
        for part, table in ("train", self.train), ("test", self.test):
            features: list[str | Path] = [self.interpunct, "features", corpus / part, "--set", "segmentation"]
            subprocess.run([*features, "--train", corpus / "train", "--columns", columns, "-o", table], check=True)

    def train_theirs(self, rounds: int) -> tuple[Path, float, float]:
        """The model, seconds and megabytes, which are kept for the next run."""
        model, kept = self.work / f"icsiboost-{rounds}.shyp", self.work / f"icsiboost-{rounds}.json"
        if not kept.exists():
            kept.write_text(json.dumps(run([self.icsiboost, "-S", self.stem, "-n", str(rounds), "--model", model])))
        seconds, megabytes = json.loads(kept.read_text())
        return model, seconds, megabytes

    def train_ours(self, rounds: int) -> tuple[Path, float, float]:
        model = self.work / f"interpunct-{rounds}.shyp"
        options: list[str | Path] = ["--threads", "1", "--train", self.train, "--rounds", str(rounds), "-o", model]
        return model, *sorted(run([self.interpunct, "learn", "boost", *options]) for _ in range(5))[2]

    def decide_theirs(self, model: Path) -> list[str]:
        """A line holds a flag for each class, and then a score for each."""
        with self.test.open() as rows:
            command: list[str | Path] = [self.icsiboost, "-S", self.stem, "-C", "--model", model]
            lines = subprocess.run(command, stdin=rows, capture_output=True, text=True, check=True).stdout.splitlines()
        return [BOUNDARY if float(line.split()[2]) >= float(line.split()[3]) else "none" for line in lines]

    def decide_ours(self, model: Path) -> list[str]:
        options: list[str | Path] = ["--model", model, "--test", self.test, "--predictions", "-"]
        command = [self.interpunct, "learn", "boost", *options]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the interpunct binary")
    parser.add_argument("icsiboost", type=Path, help="the icsiboost binary")
    parser.add_argument("corpus", type=Path, help="a folder with transcripts in train and test")
    parser.add_argument(
        "work", type=Path, help="a folder for the tables and icsiboost's slow results, which are reused"
    )
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--columns", default=COLUMNS, help="as for `interpunct features`")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    programs = Programs(arguments.program.resolve(), arguments.icsiboost.resolve(), arguments.work)
    programs.write_tables(arguments.corpus, arguments.columns)
    actual = [line.rpartition(",")[2].removesuffix(".") for line in programs.test.read_text().splitlines()]
    times = []
    for name, train in ("icsiboost", programs.train_theirs), ("interpunct", programs.train_ours):
        model, seconds, megabytes = train(arguments.rounds)
        theirs, ours = programs.decide_theirs(model), programs.decide_ours(model)
        differences = sum(pair[0] != pair[1] for pair in zip(theirs, ours, strict=True))
        times.append(seconds)
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB, test F {f_score(actual, theirs):.2f}")
        print(f"  with this model the two programs differ on {differences} of {len(actual)} rows")
    print(f"{times[0] / times[1]:.0f} times as fast")


if __name__ == "__main__":
    main()
