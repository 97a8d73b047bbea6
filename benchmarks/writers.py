"""Times every writer beside the tagger, as CPU time of the whole process on one thread.

Punctuated input in another language passes through untouched, so declaring German runs a reader and a writer with no
tagger. The tagger's time is what the same words take more when they are declared English.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

FORMATS = "text json srt vtt html csv ctm rttm textgrid elan whisper chunks cuts audacity ffmpeg"


def cpu_milliseconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def end_to_end(meetings: Path, count: int) -> list[dict[str, object]]:
    """The first `count` timed words of the meetings, as one recording."""
    words: list[dict[str, object]] = []
    offset = 0.0
    for path in sorted(meetings.glob("*.json")):
        timed = [word for word in json.loads(path.read_bytes())["words"] if "start" in word and "end" in word]
        for word in timed:
            times = {key: round(word[key] + offset, 3) for key in ("start", "end")}
            words.append({"text": word["text"], "speaker": word.get("speaker"), **times})
        offset += max(word["end"] for word in timed)
        if len(words) >= count:
            break
    return words[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpunct", help="the built program")
    parser.add_argument("meetings", type=Path, help="a folder of punctuated, timed native JSON")
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    words = end_to_end(arguments.meetings, arguments.words)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "words.json")
        source.write_text(json.dumps({"version": 1, "words": words}), encoding="utf-8")

        def fastest(to: str, language: str) -> float:
            command = [arguments.interpunct, source, "--to", to, "--language", language, "--threads", "1"]
            return min(cpu_milliseconds(command) for _ in range(arguments.runs))

        times = {to: fastest(to, "de") for to in FORMATS.split()}
        print(f"{len(words)} words; tagger {fastest('json', 'en') - times['json']:.0f} ms; reading and writing:")
        for to, milliseconds in times.items():
            print(f"  {to:9}{milliseconds:5.0f} ms")


if __name__ == "__main__":
    main()
