"""WAV, as USB accelerometers and sound recorders write it. Full scale is 1."""

import io
from collections.abc import Iterator

import soundfile

from gearfault_core.io.limits import MAX_CHANNELS, MAX_FILE_VALUES, check_limit
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import CUT_SHORT, Column, StatedRate, Table


def read_wav(data: bytes, options: ReadOptions) -> Iterator[Table]:
    with soundfile.SoundFile(io.BytesIO(data)) as file:
        check_limit(file.channels, MAX_CHANNELS, "channels")
        check_limit(file.frames * file.channels, MAX_FILE_VALUES, "values")
        samples = file.read(always_2d=True).T
        columns = [Column(f"channel {place}", values, place) for place, values in enumerate(samples, 1)]
        rate = StatedRate(float(file.samplerate), "the file's header")
        is_cut = data.startswith(b"RIFF") and len(data) < int.from_bytes(data[4:8], "little") < 2**31
        yield Table(
            columns, rates=[rate], warnings=[CUT_SHORT] * is_cut, is_all_channels=True, layout=file.subtype_info
        )
