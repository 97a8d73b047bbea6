"""Source-filter speech whose glottal pulses are known exactly, with jitter, shimmer, creak, echo and noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]

RATE = 20_000
RESPONSE = 1024
FREQUENCIES = np.fft.rfftfreq(RESPONSE, 1 / RATE)
VOWELS = [
    (270, 2290, 3010),
    (390, 1990, 2550),
    (530, 1840, 2480),
    (730, 1090, 2440),
    (570, 840, 2410),
    (300, 870, 2240),
]
NASAL = (250, 1100, 2300)


@dataclass(frozen=True)
class Phone:
    """One sound, with levels as amplitudes relative to a vowel's."""

    seconds: float
    formants: tuple[int, int, int] = NASAL
    voicing: float = 0.0
    friction: float = 0.0
    aspiration: float = 0.0


def utterance(random: np.random.Generator, pitch: float, snr: float) -> tuple[Signal, Signal]:
    """A sentence around `pitch` Hz with noise `snr` dB below it: its samples, and its pulses' times."""
    phones = [Phone(0.3), *(phone for _ in range(12) for phone in _syllable(random)), Phone(0.3)]
    edges = np.cumsum([0.0] + [phone.seconds for phone in phones])
    times = np.arange(int(edges[-1] * RATE)) / RATE
    middles = (edges[1:] + edges[:-1]) / 2
    # Sounds hold their level, and change within 16 ms.
    knots = np.column_stack([edges[:-1] + 0.008, edges[1:] - 0.008]).ravel()
    voicing, friction, aspiration = (
        np.interp(times, knots, np.repeat(levels, 2))
        for levels in np.array([(phone.voicing, phone.friction, phone.aspiration) for phone in phones]).T
    )
    accents = np.arange(0, edges[-1] + 0.2, 0.18)
    contour = pitch * 2 ** np.interp(
        times, accents, random.normal(0, 0.17, len(accents)) + 0.2 - 0.4 * accents / edges[-1]
    )
    formants = np.array([phone.formants for phone in phones]) * (1.17 if pitch > 165 else 1.0)
    creak_from = edges[-2] - 0.2 if random.random() < 0.4 else np.inf

    speech = np.zeros(len(times) + RESPONSE)
    pulses = []
    time = 0.0
    while (sample := int(time * RATE)) < len(times):
        if voicing[sample] < 0.02:
            time += 0.001
            continue
        creaky = time > creak_from
        period = (1.5 if creaky else 1.0) * (1 + random.normal(0, 0.08 if creaky else 0.012)) / contour[sample]
        tract = _tract([float(np.interp(time, middles, column)) for column in formants.T])
        source = 1j * FREQUENCIES / (1 + 1j * FREQUENCIES / (1.2 * pitch)) ** 2
        response = np.fft.irfft(tract * source * np.exp(-2j * np.pi * FREQUENCIES * (time - sample / RATE)))
        level = voicing[sample] * (1 + random.normal(0, 0.2 if creaky else 0.05))
        speech[sample : sample + RESPONSE] += level * response * np.sqrt(RATE / pitch / np.sum(response**2))
        pulses.append(time)
        time += period

    speech = speech[: len(times)]
    speech += friction * _noise(random, len(times), 3000, 8000)
    speech += (aspiration + 0.04 * voicing) * _noise(random, len(times), 400, 3000)
    echo = 0.006 * random.normal(size=RATE // 10) * np.exp(-np.arange(RATE // 10) / RATE / 0.02)
    speech += np.convolve(speech, echo)[: len(times)]
    speech += speech.std() * 10 ** (-snr / 20) * _noise(random, len(times), 30, 500)
    return 0.5 * speech / np.abs(speech).max(), np.array(pulses)


def _syllable(random: np.random.Generator) -> list[Phone]:
    vowel = VOWELS[random.integers(len(VOWELS))]
    onsets = [
        [Phone(0.10, friction=0.2)],
        [Phone(0.06), Phone(0.05, vowel, friction=0.1, aspiration=0.1)],
        [Phone(0.06, voicing=0.08)],
        [Phone(0.07, voicing=0.15, friction=0.1)],
        [Phone(0.07, voicing=0.4)],
        [Phone(0.06, vowel, aspiration=0.1)],
    ]
    return [*onsets[random.integers(len(onsets))], Phone(random.uniform(0.06, 0.2), vowel, random.uniform(0.3, 1.0))]


def _tract(formants: list[float]) -> NDArray[np.complex128]:
    resonances = [
        1 / (1 - (FREQUENCIES / centre) ** 2 + 1j * FREQUENCIES * (70 + centre / 25) / centre**2)
        for centre in [*formants, 3600.0]
    ]
    return np.asarray(np.prod(resonances, axis=0), dtype=np.complex128)


def _noise(random: np.random.Generator, length: int, low: float, high: float) -> Signal:
    """Noise of unit power, which falls away by 12 dB an octave below `low` and 6 above `high`."""
    frequencies = np.fft.rfftfreq(length, 1 / RATE)
    shape = frequencies**2 / (frequencies**2 + low**2) / np.hypot(1, frequencies / high)
    noise = np.fft.irfft(np.fft.rfft(random.normal(size=length)) * shape, length)
    return np.asarray(noise / noise.std(), dtype=np.float64)
