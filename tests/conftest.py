"""Tests that other programs accept what the built binary writes. Set INTERPUNCT to test another than target/release's."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

BINARY = os.environ.get("INTERPUNCT", Path(__file__).parent.parent / "target/release/interpunct")


def run(*command):
    done = subprocess.run([str(part) for part in command], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def interpunct():
    return lambda *arguments: run(BINARY, *arguments)


@pytest.fixture(scope="session")
def tool():
    """Runs another program, or skips the test if it is not installed."""
    return lambda name, *arguments: run(shutil.which(name) or pytest.skip(f"{name} is not on PATH"), *arguments)


@pytest.fixture
def labelled(tmp_path):
    """Writes native JSON with every label given, so that no test depends on the model.

    Takes (speaker, sentence) pairs. A word lasts 0.4 s and starts every 0.5 s. `uh` is a filler, and `~word` a reparandum.
    """

    def write(*turns):
        words = []
        for speaker, sentence in turns:
            for token in sentence.split():
                text, start = token.lstrip("~"), 0.5 * len(words)
                form = text.rstrip(",.?")
                disfluency = "reparandum" if token != text else "filler" if form.lower() == "uh" else None
                labels = {"form": form, "mark": text[len(form) :], "fragment": False, "disfluency": disfluency}
                words.append({"text": text, "start": start, "end": start + 0.4, "speaker": speaker, **labels})
        path = tmp_path / "talk.json"
        path.write_text(json.dumps({"version": 1, "language": "en", "words": words}), encoding="utf-8")
        return path

    return write
