"""Checks on labelled references that probabilities mean what they say, and what each --caution removes."""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Word = dict[str, Any]
BINS = 10
CAUTIONS = (0.5, 0.6, 0.7, 0.8, 0.9)
COLOURS = {"sentence_end": "#1f6fb2", "fragment": "#c2571a"}


def restored(program: str, references: list[list[Word]], *options: str) -> Iterator[tuple[Word, Word]]:
    """Each reference word beside the program's result for it, which sees no marks, case or labels."""
    for words in references:
        command = [program, "-", "--to", "json", "--repunctuate", *options]
        done = subprocess.run(command, input=json.dumps({"words": words}), capture_output=True, text=True, check=True)
        yield from zip(words, json.loads(done.stdout)["words"], strict=True)


def truth(word: Word, label: str) -> bool | None:
    if label == "fragment":
        return word.get("fragment")
    return None if word["text"].endswith(("-", "—", "…", "..")) else word["text"].endswith((".", "?", "!"))


def reliability(pairs: list[tuple[Word, Word]], label: str) -> list[tuple[float, float, int]]:
    """For each tenth of probability: its mean, the share that came true, and the number of words."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for reference, result in pairs:
        if (actual := truth(reference, label)) is not None:
            probability = result["probabilities"][label]
            bins[min(int(probability * BINS), BINS - 1)].append((probability, actual))
    return [(sum(p for p, _ in one) / len(one), sum(a for _, a in one) / len(one), len(one)) for one in bins if one]


def plot(curves: dict[str, list[tuple[float, float, int]]]) -> str:
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 360 360" width="360" font-family="sans-serif" font-size="12">',
        '<path d="M0 0h360v360H0z" fill="white"/><path d="M50 10v300h300M50 310L350 10" fill="none" stroke="#999"/>',
        '<text x="200" y="350" text-anchor="middle">probability given</text>',
        '<text transform="translate(14 160) rotate(-90)" text-anchor="middle">share that came true</text>',
    ]
    for tick in (0, 0.5, 1):
        parts.append(f'<text x="{50 + 300 * tick}" y="326" text-anchor="middle">{tick}</text>')
        parts.append(f'<text x="44" y="{314 - 300 * tick}" text-anchor="end">{tick}</text>')
    for row, (label, curve) in enumerate(curves.items()):
        points = " ".join(f"{50 + 300 * given:.0f},{310 - 300 * true:.0f}" for given, true, _ in curve)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{COLOURS[label]}" stroke-width="2"/>')
        parts.append(f'<text x="64" y="{28 + 16 * row}" fill="{COLOURS[label]}">{label}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the interpunct binary")
    parser.add_argument("references", type=Path, nargs="+", help="labelled native JSON files")
    parser.add_argument("--plot", type=Path, help="where to write the reliability plot, as SVG")
    options = parser.parse_args()
    references = [json.loads(path.read_text())["words"] for path in options.references]
    pairs = list(restored(options.program, references))
    curves = {label: reliability(pairs, label) for label in COLOURS}
    for label, curve in curves.items():
        error = sum(abs(given - true) * count for given, true, count in curve) / sum(count for *_, count in curve)
        print(f"{label}: expected calibration error {100 * error:.2f} points")
    if options.plot:
        options.plot.write_text(plot(curves))
    for caution in CAUTIONS:
        outcomes = [
            (word["disfluency"] in ("reparandum", "editing_term") or word.get("fragment") is True, result["removed"])
            for word, result in restored(options.program, references, "--clean", f"--caution={caution}")
            if word.get("disfluency", "filler") != "filler"
        ]
        right, due, made = outcomes.count((True, True)), sum(a for a, _ in outcomes), sum(b for _, b in outcomes)
        print(f"caution {caution}: {100 * right / made:.1f}% of removals are right, {100 * right / due:.1f}% are made")


if __name__ == "__main__":
    main()
