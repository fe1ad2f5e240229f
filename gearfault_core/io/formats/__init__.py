"""The file formats, told apart by their first bytes, as names are often missing or wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

from gearfault_core.errors import GearfaultError
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import Data, Table


@dataclass(frozen=True)
class Format:
    title: str
    signature: bytes
    """A regular expression that the file starts with."""
    reader: str
    """In `gearfault_core.io`. It is imported when needed, as some libraries are slow to."""

    def read(self, data: Data, options: ReadOptions) -> list[Table]:
        module, _, function = self.reader.rpartition(".")
        read = getattr(import_module(f"gearfault_core.io.{module}"), function)
        with self.reading():
            return list(read(data if self is TEXT else bytes(data), options))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """No library of a binary format has one error for a damaged file."""
        try:
            yield
        except Exception as error:
            if self is TEXT or isinstance(error, GearfaultError | ImportError):
                raise
            raise GearfaultError(f"It looks like a {self.title} file, but is damaged; export it again.") from error


TEXT = Format("text", b"", "text.delimited.read_delimited")
WORKBOOK = Format("workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0", "formats.workbook.read_workbook")
FORMATS = (
    Format("LabVIEW lvm", rb"(\xef\xbb\xbf)?LabVIEW Measurement", "formats.labview.read_lvm"),
    Format("LabVIEW TDMS", rb"TDSm", "formats.labview.read_tdms"),
    Format("MATLAB v7.3 or HDF5", rb"(.{512})?\x89HDF", "formats.matlab.read_hdf5"),
    Format(
        "MATLAB",
        rb".{124}(\x00\x01IM|\x01\x00MI)|[\x00-\x33]\0\0\0.{8}[\0\1]\0\0\0.\0\0\0\w",
        "formats.matlab.read_matlab",
    ),
    Format("WAV", rb"(RIF[FX]|RF64)....WAVE|riff\x2e\x91", "formats.wav.read_wav"),
    Format("UFF58", rb"\s* {4}-1 *\r?\n {2,4}\d\d+[ b\r\n]", "formats.uff.read_uff"),
    Format("Parquet", rb"PAR1\x15", "formats.parquet.read_parquet"),
    Format("NumPy", rb"\x93NUMPY|PK\x03\x04.{26}[^\x00]{1,200}?\.npy", "formats.numpy.read_numpy"),
    WORKBOOK,
)
_UNSUPPORTED = {
    rb"\|CF,\d": "It is in the imc/FAMOS binary format; export it as CSV instead.",
    rb"(MDF|UnFinMF) +\d": "It is in the ASAM MDF binary format; export it as CSV instead.",
    rb"TDSh": "It is the index of a TDMS file; give the .tdms file instead.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "It is compressed; unpack it, or make a zip of it instead.",
    rb"\x80[\x02-\x05]": "It is a Python pickle, which could run code; save it as Parquet, NumPy or CSV instead.",
    rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8": "It is a document or a picture; export the samples as CSV instead.",
    rb"(\xef\xbb\xbf)?\s*(<[?!]|<html|\{\s*\"|\[\s*[\[{])": "It is XML, HTML or JSON; export it as CSV instead.",
    rb"version https://git-lfs": "It is a Git LFS pointer; fetch the file itself with 'git lfs pull'.",
}


def format_of(data: Data) -> Format:
    head = data[:1024]
    for signature, refusal in _UNSUPPORTED.items():
        if re.match(signature, head):
            raise GearfaultError(refusal)
    return next((x for x in FORMATS if re.match(x.signature, head, re.DOTALL)), TEXT)
