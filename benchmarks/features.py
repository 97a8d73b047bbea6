"""Times each feature through the command and through Python, on a small input and a large one.

Times are CPU time on one thread, and the least of three runs, so a busy machine matters little.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import interpunct
from cost import cpu_seconds
from main_job import timed_words, write_input

SIZES = (50, 100_000)
WRITTEN = ("text", "srt", "html", "cuts", "chunks", "textgrid", "eaf")


@dataclass
class Feature:
    name: str
    arguments: list[object]
    call: Callable[[], object] | None = None
    stdin: Path = field(default=Path(os.devnull))


def main_job(name: str, source: Path, to: str = "json", **options: Any) -> Feature:
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]
    options.setdefault("clean", to in ("html", "cuts"))
    return Feature(
        name, [source, "--to", to, *flags], lambda: interpunct.restore(source, threads=1, **options).format(to)
    )


def live(words: list[dict[str, Any]]) -> None:
    stream = interpunct.Stream()
    for word in words:
        stream.push(word["text"], word["start"], word["end"], word["speaker"])
    stream.finish()


def features(timed: Path) -> list[Feature]:
    def saved(suffix: str, content: str) -> Path:
        timed.with_suffix(suffix).write_text(content)
        return timed.with_suffix(suffix)

    words = json.loads(timed.read_text())["words"]
    texts, restored = [word["text"] for word in words], interpunct.restore(timed)
    labelled, punctuated = saved(".labelled.json", restored.format("json")), saved(".marked.txt", str(restored))
    terms = saved(".terms", "\n".join(f"{a} {b}".title() for a, b in zip(texts[:5000:5], texts[1::5])))
    crowd = [word | {"speaker": str(index // 10)} for index, word in enumerate(words)]
    crowded = saved(".crowd.json", json.dumps({"words": crowd}))
    return [
        *(main_job(f"Timed words to {to}", timed, to) for to in ("json", *WRITTEN)),
        main_job("Plain text", saved(".txt", " ".join(texts)), "text"),
        main_job("Punctuated text", punctuated, "text"),
        main_job("Subtitles, `--repunctuate`", saved(".vtt", restored.format("vtt")), "srt", repunctuate=True),
        main_job("Our own JSON again", labelled),
        main_job("`--clean`", timed, clean=True),
        main_job("`--terms`, up to 1,000", timed, terms=terms),
        *(main_job(f"A new speaker every 10 words, to {to}", crowded, to) for to in ("json", "textgrid")),
        Feature("`eval`", ["eval", labelled], lambda: interpunct.evaluate([labelled], threads=1)),
        Feature("`eval --hypothesis`", ["eval", labelled, "--hypothesis", punctuated]),
        Feature("`features --set segmentation`", ["features", labelled, "--set", "segmentation"]),
        Feature("`features --set fragments`", ["features", labelled, "--set", "fragments"]),
        Feature("`stream`", ["stream"], partial(live, words), saved(".jsonl", "\n".join(map(json.dumps, words)))),
    ]


def run(program: Path, feature: Feature) -> None:
    with feature.stdin.open() as stdin:
        command = [str(part) for part in (program, *feature.arguments, "--threads=1")]
        subprocess.run(command, check=True, stdin=stdin, stdout=subprocess.DEVNULL)


def milliseconds(work: Callable[[], object] | None) -> str:
    if work is None:
        return ""
    taken = 1000 * cpu_seconds(work)
    return f"{taken:,.0f}" if taken >= 10 else f"{taken:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the interpunct binary")
    parser.add_argument("corpus", type=Path, help="a folder of timed native JSON")
    parser.add_argument("--only", default="", help="time only the features whose name has this in it")
    options = parser.parse_args()
    recordings = timed_words(options.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        by_size = [features(write_input(Path(scratch, f"{size}.json"), recordings, size)) for size in SIZES]
        print("| Milliseconds |", *(f"{way}, {size:,} words |" for size in SIZES for way in ("Command", "Python")))
        print("|---" * (1 + 2 * len(SIZES)) + "|")
        for row in (row for row in zip(*by_size) if options.only in row[0].name):
            works = (work for feature in row for work in (partial(run, options.program, feature), feature.call))
            print(f"| {row[0].name} |", *(f"{milliseconds(work)} |" for work in works), flush=True)


if __name__ == "__main__":
    main()
