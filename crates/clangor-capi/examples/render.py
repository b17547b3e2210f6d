"""Calls Clangor through ctypes, and renders two notes to a WAV file.

python3 render.py PREFIX/lib/libclangor.so notes.wav
"""

import ctypes
import math
import sys
import wave
from ctypes import byref, c_char_p, c_double, c_float, c_int16, c_size_t, c_uint64

RATE = 48_000
FRAMES_PER_UPDATE = 800
CLANGOR_OK = 0
CLANGOR_ENCODING_F32 = 4
SOUNDS = b'Sound() { Name("note"); Looping(1); SampleList() { Sample("tone"); } }'


class SampleFormat(ctypes.Structure):
    """The start of clangor_sample_format. Fields that are left out have defaults."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("encoding", ctypes.c_int32),
        ("rate", ctypes.c_uint32),
        ("channels", ctypes.c_uint32),
    )


class PlayOptions(ctypes.Structure):
    """The start of clangor_play_options."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("gain", c_float),
        ("pitch", c_float),
        ("pan", c_float),
    )


class Clangor:
    """The library. Arguments must be ctypes values, bytes or None."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.clangor_last_error.restype = c_char_p

    def __call__(self, name: str, *arguments: object) -> int:
        """Calls a function that returns a clangor_result, and raises any error."""
        result: int = self.library[f"clangor_{name}"](*arguments)
        if result < CLANGOR_OK:
            raise RuntimeError(self.library.clangor_last_error().decode())
        return result


def make_bank(clangor: Clangor) -> c_uint64:
    cycle = (c_float * 120)(*(0.5 * math.sin(math.tau * n / 120) for n in range(120)))
    size = c_size_t(ctypes.sizeof(cycle))
    form = SampleFormat(ctypes.sizeof(SampleFormat), CLANGOR_ENCODING_F32, RATE, 1)
    loader, bank = c_uint64(), c_uint64()
    clangor("loader_create", byref(loader))
    clangor("loader_file", loader, b"notes.snd", SOUNDS, c_size_t(len(SOUNDS)))
    clangor("loader_sample", loader, b"tone", byref(form), cycle, size)
    clangor("loader_load", loader, byref(bank))
    clangor("destroy", loader)
    return bank


def main(library: str, output: str) -> None:
    clangor = Clangor(library)
    bank, audio, renderer = make_bank(clangor), c_uint64(), c_uint64()
    clangor("open_offline", bank, None, byref(audio), byref(renderer))

    # 400 Hz for half a second, and then a fifth above at half the gain, on the right.
    first = c_uint64()
    clangor("play", audio, b"note", None, byref(first))
    clangor("at", audio, c_double(0.5))
    clangor("stop", audio, first)
    options = PlayOptions(ctypes.sizeof(PlayOptions), gain=0.5, pitch=1.5, pan=1.0)
    clangor("at", audio, c_double(0.5))
    clangor("play", audio, b"note", byref(options), None)

    samples = (c_int16 * (2 * FRAMES_PER_UPDATE))()
    with wave.open(output, "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        for _ in range(RATE // FRAMES_PER_UPDATE):
            clangor("update", audio)
            clangor("render_i16", renderer, samples, c_size_t(len(samples)))
            file.writeframes(bytes(samples))
    for handle in (renderer, audio, bank):
        clangor("destroy", handle)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
