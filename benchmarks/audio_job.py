"""Times the main job on one hour of 16 kHz WAV with its words, whose pauses are swallowed."""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from cost import run
from pitch import RATE, decode, write_wav

HOUR = 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="the interpunct binary")
    parser.add_argument("folder", type=Path, help="NAME.opus and NAME.TextGrid, repeated until they fill an hour")
    arguments = parser.parse_args()
    parts, words, offset = [], [], 0.0
    for audio in itertools.cycle(sorted(arguments.folder.glob("*.opus"))):
        if offset >= HOUR:
            break
        read = subprocess.check_output([arguments.program, audio.with_suffix(".TextGrid"), "--to", "json"])
        words += [(word["form"].lower(), word["start"] + offset) for word in json.loads(read)["words"]]
        parts.append(decode(audio))
        offset += len(parts[-1]) / RATE
    timed = [
        {"text": text, "start": start, "end": end}
        for (text, start), (_, end) in itertools.pairwise(words)
        if end < HOUR
    ]
    with tempfile.TemporaryDirectory() as scratch:
        wav = write_wav(Path(scratch, "hour.wav"), np.concatenate(parts)[: HOUR * RATE], RATE)
        source = Path(scratch, "hour.json")
        source.write_text(json.dumps({"words": timed}))
        seconds, megabytes = min(run([arguments.program, source, "--audio", wav, "-o", os.devnull]) for _ in range(3))
    print(f"one hour, {len(timed)} words: {seconds:.2f} s of CPU, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
