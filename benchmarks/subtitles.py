"""Measures the subtitles of `interpunct --to srt` against a subtitler's limits, and beside the inputs' own cues.

An input's cue counts as ending at a sentence or clause if its last word has a mark in our output. So both sets of cues
are judged by the same marks, also where the input has none.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

MARK_AT_END = re.compile(r"[.?!,;:…–—][\"”’')\]]*$|--$")
EVENT_AT_END = re.compile(r"(\[[^]]*\]|\([^)]*\)|<[^>]*>|♪)$")


@dataclass
class Cue:
    start: int
    end: int
    lines: list[str]


def parse(srt: str) -> list[Cue]:
    def milliseconds(time: str) -> int:
        return sum(int(part) * unit for part, unit in zip(re.split("[:,]", time), (3_600_000, 60_000, 1000, 1)))

    blocks = (block.split("\n") for block in srt.replace("\u2060", "").split("\n\n") if block)
    return [Cue(milliseconds(times.split()[0]), milliseconds(times.split()[2]), lines) for _, times, *lines in blocks]


def measure(cues: list[Cue]) -> Counter[str]:
    counts = Counter({"cues": len(cues), "overlaps": sum(a.end > b.start for a, b in pairwise(cues))})
    for cue in cues:
        text, duration = " ".join(cue.lines), cue.end - cue.start
        counts["over line limits"] += len(cue.lines) > 2 or max(map(len, cue.lines)) > 42
        counts["outside 1-7 s"] += not 1000 <= duration <= 7000
        counts["over 20 chars/s"] += 50 * len(text) > duration
        if not EVENT_AT_END.search(text):
            counts["spoken"] += 1
            counts["at a mark"] += bool(MARK_AT_END.search(text))
    return counts


def report(title: str, counts: Counter[str]) -> None:
    def share(part: str, whole: str) -> str:
        return f"{100 * counts[part] / max(counts[whole], 1):.1f}%"

    print(f"{title}: {counts['files']} files, {counts['cues']} cues")
    print(f"  over line limits {counts['over line limits']}, overlaps {counts['overlaps']}")
    print(f"  outside 1-7 s {share('outside 1-7 s', 'cues')}, over 20 chars/s {share('over 20 chars/s', 'cues')}")
    print(f"  ending at a sentence or clause {share('at a mark', 'spoken')}")
    if counts["own"]:
        print(f"  the inputs' own {counts['own']} cues or segments: {share('own at a mark', 'own')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpunct", help="the built program")
    parser.add_argument("inputs", type=Path, nargs="+")
    arguments = parser.parse_args()

    groups: dict[str, Counter[str]] = {}
    for path in arguments.inputs:
        native, srt = (
            subprocess.run([arguments.interpunct, path, "--to", to], capture_output=True, encoding="utf-8", check=False)
            for to in ("json", "srt")
        )
        if srt.returncode != 0:
            print("skipped:", srt.stderr.strip())
            continue
        words = json.loads(native.stdout)["words"]
        own = [word["mark"] for word in words if word.get("cue_end")]
        has_word_times = 2 * sum(word.get("estimated", False) for word in words) <= len(words)
        title = ("word times" if has_word_times else "cue times") + (", with own cues" if own else ", no own cues")
        counts = groups.setdefault(title, Counter())
        counts.update(measure(parse(srt.stdout)))
        counts.update(
            {"files": 1, "own": len(own), "own at a mark": sum(bool(MARK_AT_END.search(mark)) for mark in own)}
        )
    for title, counts in sorted(groups.items()):
        report(title, counts)


if __name__ == "__main__":
    main()
