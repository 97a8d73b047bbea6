"""Audio in, subtitles out, with a recogniser that writes only capitals and no punctuation.

Needs ffmpeg, and `pip install torch transformers`. Usage: python subtitles_from_audio.py talk.mp3 talk.srt
"""

import sys
from pathlib import Path

from transformers import pipeline

import interpunct


def main(audio: str, subtitles: str) -> None:
    recognise = pipeline("automatic-speech-recognition", "facebook/wav2vec2-base-960h", chunk_length_s=30)
    heard = recognise(audio, return_timestamps="word")
    print(heard["text"])

    transcript = interpunct.restore(heard, audio=Path(audio))
    print(transcript)
    transcript.save(subtitles)


if __name__ == "__main__":
    main(*sys.argv[1:])
