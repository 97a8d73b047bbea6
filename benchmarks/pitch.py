"""Compares `interpunct prosody` with Praat's autocorrelation method: speed, agreement, and errors against the truth."""

import argparse
import resource
import subprocess
import tempfile
import time
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import parselmouth

import synthetic_speech
from synthetic_speech import Signal

RATE = 16_000
# A pitch further than this from the reference is a gross error.
GROSS = 0.2
# Pulses further apart than this, in seconds, have no voice between them.
LONGEST_PERIOD = 0.02
# Praat's default range, and one that reaches as low as interpunct's.
RANGES = [(75.0, 600.0), (50.0, 600.0)]


def decode(audio: Path) -> Signal:
    command = ["ffmpeg", "-v", "error", "-i", str(audio), "-ac", "1", "-ar", str(RATE), "-f", "s16le", "-"]
    return np.frombuffer(subprocess.check_output(command), "<i2").astype(np.float64) / 32768


def write_wav(path: Path, samples: Signal, rate: int) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def ours(program: Path, audio: Path) -> tuple[Signal, Signal, float]:
    """Times, pitches and the CPU seconds of the whole command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    csv = subprocess.run([program, "prosody", audio, "--threads", "1"], check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = np.loadtxt(csv.stdout.splitlines()[1:], delimiter=",")
    return rows[:, 0], rows[:, 1], after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def praat(audio: Path, floor: float, ceiling: float) -> tuple[Signal, Signal, float]:
    """Times, pitches and the CPU seconds of the analysis alone, summed over Praat's threads."""
    sound = parselmouth.Sound(str(audio))
    start = time.process_time()
    pitch = sound.to_pitch_ac(time_step=0.01, pitch_floor=floor, pitch_ceiling=ceiling)
    return pitch.xs(), pitch.selected_array["frequency"], time.process_time() - start


def pitch_of_pulses(pulses: Signal, times: Signal) -> Signal:
    periods = np.concatenate([[np.inf], np.diff(pulses), [np.inf]])[np.searchsorted(pulses, times)]
    return np.where(periods < LONGEST_PERIOD, 1 / periods, 0.0)


def report_errors(title: str, program: Path, recordings: Iterable[tuple[Path, Signal]]) -> None:
    """Scores each tracker at its own frames' times, against the recordings' glottal pulses."""
    pairs: dict[str, list[Signal]] = {}
    for audio, pulses in recordings:
        tracks = {f"Praat from {floor:.0f} Hz": praat(audio, floor, ceiling) for floor, ceiling in RANGES}
        for name, (times, pitches, _) in {"interpunct": ours(program, audio), **tracks}.items():
            # Praat has no frames at the very edges.
            inside = (times > 0.04) & (times < parselmouth.Sound(str(audio)).duration - 0.04)
            pairs.setdefault(name, []).append(np.stack([pitches, pitch_of_pulses(pulses, times)])[:, inside])
    for name, parts in pairs.items():
        found, truth = np.concatenate(parts, axis=1)
        both = (found > 0) & (truth > 0)
        gross = np.abs(found[both] / truth[both] - 1) > GROSS
        voicing = np.mean((found > 0) != (truth > 0))
        print(f"{title}, {name}: gross errors {gross.mean():.2%}, voicing errors {voicing:.2%}")


def synthetic(scratch: Path, snr: float) -> Iterator[tuple[Path, Signal]]:
    random = np.random.default_rng(0)
    for pitch in np.geomspace(90, 260, 40):
        samples, pulses = synthetic_speech.utterance(random, pitch, snr)
        yield write_wav(scratch / "synthetic.wav", samples, synthetic_speech.RATE), pulses


def report_agreement(program: Path, folder: Path, every: int, scratch: Path) -> None:
    """Joins the recordings into one 16 kHz WAV, so that neither side is timed on start-up or on decoding Opus."""
    paths = sorted(folder.glob("*.opus"))[::every]
    joined = np.concatenate([decode(path) for path in paths])
    audio = write_wav(scratch / "joined.wav", joined, RATE)
    times, pitches, seconds = ours(program, audio)
    praat_times, praat_pitches, praat_seconds = praat(audio, *RANGES[0])
    nearest = pitches[np.rint(praat_times * 100).astype(int)]
    both = (nearest > 0) & (praat_pitches > 0)
    close = np.abs(nearest[both] / praat_pitches[both] - 1) <= GROSS
    print(
        f"{folder.name}, {times[-1] / 3600:.2f} hours: within 20% of Praat on {close.mean():.2%} of {both.sum()} frames"
    )
    print(
        f"{folder.name}: interpunct {seconds:.2f} s, Praat {praat_seconds:.2f} s, {praat_seconds / seconds:.1f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the interpunct binary")
    parser.add_argument("--speech", type=Path, nargs="*", default=[], help="folders of .opus files")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth file of those")
    parser.add_argument(
        "--pulses", type=Path, help="a folder of NAME.wav and NAME.pm, whose lines start with a glottal closure's time"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for snr in (40, 20, 10):
            report_errors(f"synthetic, {snr} dB", arguments.program, synthetic(Path(scratch), snr))
        if arguments.pulses:
            marks = sorted(arguments.pulses.glob("*.pm"))
            recordings = [(path.with_suffix(".wav"), np.loadtxt(path, usecols=0)) for path in marks]
            report_errors("laryngograph", arguments.program, recordings)
        for folder in arguments.speech:
            report_agreement(arguments.program, folder, arguments.every, Path(scratch))


if __name__ == "__main__":
    main()
