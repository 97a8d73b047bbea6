"""Times every reader on the same words, beside the whole job from native JSON to native JSON.

cargo build --release -p interpunct-formats --example words
python benchmarks/readers.py target/release/examples/words --program target/release/interpunct
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

VOCABULARY = "the of and to a in that we it is you know think about really going quarter customers yeah uh"
WORDS_A_CUE = 10


class Word(NamedTuple):
    text: str
    start: float
    end: float
    speaker: str


Cue = tuple[Word, ...]


def make_cues(count: int) -> list[Cue]:
    chance, vocabulary = random.Random(1), VOCABULARY.split()
    words = [
        Word(chance.choice(vocabulary), round(0.35 * at, 2), round(0.35 * at + 0.3, 2), "AB"[at // 50 % 2])
        for at in range(count)
    ]
    return [tuple(words[at : at + WORDS_A_CUE]) for at in range(0, count, WORDS_A_CUE)]


def flat(cues: list[Cue]) -> Iterator[Word]:
    return (word for cue in cues for word in cue)


def text(cue: Cue) -> str:
    return " ".join(word.text for word in cue)


def ms(seconds: float) -> int:
    return round(1000 * seconds)


def clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


def native(cues: list[Cue]) -> str:
    return json.dumps({"words": [word._asdict() for word in flat(cues)]})


def whisper(cues: list[Cue]) -> str:
    def segment(cue: Cue) -> dict[str, object]:
        words = [{"word": f" {w.text}", "start": w.start, "end": w.end, "probability": 0.987654321} for w in cue]
        return {"start": cue[0].start, "end": cue[-1].end, "text": f" {text(cue)}", "words": words}

    return json.dumps({"segments": [segment(cue) for cue in cues]})


def whisper_cpp(cues: list[Cue]) -> str:
    def piece(text: str, start: float, end: float) -> dict[str, object]:
        stamps = {"from": clock(start), "to": clock(end)}
        return {"text": f" {text}", "timestamps": stamps, "offsets": {"from": ms(start), "to": ms(end)}, "p": 0.98}

    segments = [piece(text(c), c[0].start, c[-1].end) | {"tokens": [piece(*w[:3]) for w in c]} for c in cues]
    return json.dumps({"transcription": segments}, indent="\t")


def amazon(cues: list[Cue]) -> str:
    items = [
        {"start_time": str(w.start), "end_time": str(w.end), "speaker_label": w.speaker, "type": "pronunciation"}
        | {"alternatives": [{"confidence": "0.99", "content": w.text}]}
        for w in flat(cues)
    ]
    return json.dumps({"results": {"items": items}})


def google(cues: list[Cue]) -> str:
    def result(cue: Cue) -> dict[str, object]:
        words = [{"startTime": f"{w.start}s", "endTime": f"{w.end}s", "word": w.text} for w in cue]
        return {"alternatives": [{"transcript": text(cue), "words": words}]}

    return json.dumps({"results": [result(cue) for cue in cues]}, indent=2)


def json3(cues: list[Cue]) -> str:
    def event(cue: Cue) -> dict[str, object]:
        pieces = [{"utf8": f" {w.text}", "tOffsetMs": ms(w.start - cue[0].start)} for w in cue]
        return {"tStartMs": ms(cue[0].start), "dDurationMs": 4000, "segs": pieces}

    return json.dumps({"wireMagic": "pb3", "events": [event(cue) for cue in cues]})


def srt(cues: list[Cue]) -> str:
    return "".join(
        f"{number}\n{clock(cue[0].start)} --> {clock(cue[-1].end)}\n{cue[0].speaker}: {text(cue)}\n\n"
        for number, cue in enumerate(cues, 1)
    )


def rolling_vtt(cues: list[Cue]) -> str:
    def pair(before: Cue, cue: Cue) -> str:
        line = cue[0].text + "".join(f"<{clock(word.start)}><c> {word.text}</c>" for word in cue[1:])
        start, end, after = clock(cue[0].start), clock(cue[-1].end), clock(cue[-1].end + 0.01)
        return f"{start} --> {end}\n{text(before)} \n{line}\n\n{end} --> {after}\n{text(cue)}\n \n\n"

    return "WEBVTT\n\n" + "".join(map(pair, [(), *cues], cues))


def textgrid(cues: list[Cue]) -> str:
    lines = [f'"ooTextFile"\n"TextGrid"\n0 {cues[-1][-1].end} <exists> 2']
    for speaker in "AB":
        own = [word for word in flat(cues) if word.speaker == speaker]
        lines.append(f'"IntervalTier" "{speaker} - words" 0 {cues[-1][-1].end} {len(own)}')
        lines += (
            f'    intervals [{at}]:\n        xmin = {w.start}\n        xmax = {w.end}\n        text = "{w.text}"'
            for at, w in enumerate(own, 1)
        )
    return "\n".join(lines)


def elan(cues: list[Cue]) -> str:
    words = list(flat(cues))
    times = (time for word in words for time in (word.start, word.end))
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{ms(time)}"/>\n' for n, time in enumerate(times, 1))
    annotations = "".join(
        f'<ANNOTATION>\n<ALIGNABLE_ANNOTATION ANNOTATION_ID="a{at}" TIME_SLOT_REF1="ts{2 * at + 1}" '
        f'TIME_SLOT_REF2="ts{2 * at + 2}">\n<ANNOTATION_VALUE>{word.text}</ANNOTATION_VALUE>\n'
        "</ALIGNABLE_ANNOTATION>\n</ANNOTATION>\n"
        for at, word in enumerate(words)
    )
    tier = f'<TIER TIER_ID="words">{annotations}</TIER>'
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tier}</ANNOTATION_DOCUMENT>"


def chat(cues: list[Cue]) -> str:
    def utterance(cue: Cue) -> str:
        timed = " ".join(f"{word.text} \x15{ms(word.start)}_{ms(word.end)}\x15" for word in cue)
        return f"*{cue[0].speaker}:\t{text(cue)} .\n%wor:\t{timed} .\n"

    return "@Begin\n" + "".join(map(utterance, cues))


def conllu(cues: list[Cue]) -> str:
    def row(number: int, word: Word) -> str:
        times = f"AlignBegin={ms(word.start)}|AlignEnd={ms(word.end)}"
        return f"{number}\t{word.text}\t_\tX\t_\t_\t{number - 1}\tdep\t_\t{times}\n"

    return "\n".join("".join(row(*numbered) for numbered in enumerate(cue, 1)) for cue in cues)


FORMATS: dict[str, Callable[[list[Cue]], str]] = {
    "native JSON": native,
    "Whisper": whisper,
    "whisper.cpp": whisper_cpp,
    "Amazon": amazon,
    "Google": google,
    "json3": json3,
    "text": lambda cues: "".join(f"{cue[0].speaker}: {text(cue)}\n" for cue in cues),
    "SRT": srt,
    "rolling WebVTT": rolling_vtt,
    "CTM": lambda cues: "".join(f"f {w.speaker} {w.start} 0.3 {w.text} 0.9\n" for w in flat(cues)),
    "STM": lambda cues: "".join(f"f 1 {c[0].speaker} {c[0].start} {c[-1].end} {text(c)}\n" for c in cues),
    "RTTM": lambda cues: "".join(f"LEXEME f 1 {w.start} 0.3 {w.text} lex {w.speaker} 0.9\n" for w in flat(cues)),
    "TextGrid": textgrid,
    "ELAN": elan,
    "CHAT": chat,
    "CoNLL-U": conllu,
    "CSV": lambda cues: "word,start,end,speaker\n" + "".join(",".join(map(str, w)) + "\n" for w in flat(cues)),
}


def milliseconds(command: list[object], output: Path, runs: int) -> float:
    """The least CPU time of a whole process on one thread."""
    times = []
    for _ in range(runs):
        with output.open("wb") as out:
            process = subprocess.Popen(list(map(str, command)), stdout=out, env=os.environ | {"RAYON_NUM_THREADS": "1"})
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{command} failed")
        times.append(1000 * (usage.ru_utime + usage.ru_stime))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reader", type=Path, help="the `words` example of the formats crate")
    parser.add_argument("--program", type=Path, help="the interpunct binary, to compare with")
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs")
    options = parser.parse_args()
    cues = make_cues(options.words)
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = options.keep or Path(scratch), Path(scratch, "output")
        print("| Format | MB | CPU ms |\n|---|---|---|")
        for name, make in FORMATS.items():
            size = (folder / name).write_text(make(cues))
            time = milliseconds([options.reader, folder / name], output, options.runs)
            if int(output.read_text().split()[-1]) != options.words:
                raise RuntimeError(f"{name} gave the wrong number of words")
            print(f"| {name} | {size / 1e6:.1f} | {time:.0f} |", flush=True)
        if options.program:
            command = [options.program, folder / "native JSON", "--to", "json", "--threads", 1]
            print(f"| The whole job, JSON to JSON | | {milliseconds(command, output, options.runs):.0f} |")


if __name__ == "__main__":
    main()
