"""Which reader a file needs. Its first bytes decide, because extensions are often wrong or missing."""

import re
import zipfile
from typing import Literal

from uwcore.errors import InputError
from uwcore.files.source import File, decoding

Kind = Literal["audio", "image", "npy", "npz", "mat", "hdf5", "xlsx", "text"]

_SIGNATURES: list[tuple[bytes, Kind]] = [
    (rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|GIF8|RIFF.{4}WEBP", "image"),
    (rb"RIF[FX].{4}WAVE|RF64|BW64|riff\x2e\x91|fLaC|FORM.{4}AIF|OggS|caff\0|\.snd|NIST_1A", "audio"),
    (rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", "audio"),
    (rb"\x93NUMPY", "npy"),
    (rb"(.{512})?\x89HDF", "hdf5"),
    (rb"MATLAB 5|.{124}(\x00\x01IM|\x01\x00MI)", "mat"),
]

TO_WAV = "Convert it to WAV or FLAC with Audacity, or with: ffmpeg -i INPUT output.wav"
_UNPACK = "Unpack it and open the files inside."

# What it is, how to convert it, its extensions and its first bytes.
_UNSUPPORTED = [
    (
        "SoundTrap .sud files",
        "Convert it to WAV with SoundTrap Host (Tools, File Extraction) or PAMGuard.",
        ".sud",
        None,
    ),
    ("HEIC and AVIF photos", "Export it as JPEG or PNG.", ".heic .heif .avif", rb".{4}ftyp(hei|mif1|avif)"),
    ("M4A, AAC and MP4 files", TO_WAV, ".m4a .aac .mp4 .mov .3gp", rb".{4}ftyp|\xff[\xf1\xf9]"),
    (
        "WMA, AMR, WavPack and video files",
        TO_WAV,
        ".wma .amr .wv .webm .mkv .avi",
        rb"\x30\x26\xb2\x75|#!AMR|wvpk|\x1a\x45\xdf\xa3|RIFF.{4}AVI ",
    ),
    (
        "Old or password-protected Excel files and OpenDocument sheets",
        "Save it as XLSX or CSV, without a password.",
        ".ods .xlsb .numbers",
        rb"\xd0\xcf\x11\xe0",
    ),
    ("LabVIEW TDMS files", "Export it as WAV or CSV.", ".tdms", rb"TDSm"),
    ("PDF files", "Open the recording, table or image itself.", ".pdf", rb"%PDF"),
    ("Compressed archives", _UNPACK, ".gz .7z .rar .tar", rb"\x1f\x8b|7z\xbc\xaf|Rar!"),
    (
        "Raw samples without a header",
        "Import it in Audacity (File, Import, Raw Data) and export it as WAV.",
        ".raw .pcm .bin",
        None,
    ),
]

# Formats that may begin with anything, and damaged files, which deserve their own reader's message.
_SUFFIXES: dict[Kind, str] = {
    "audio": ".wav .flac .aif .aiff .ogg .mp3",
    "image": ".png .jpg .jpeg .tif .tiff .bmp .pgm .ppm",
    "mat": ".mat",
    "npy": ".npy",
    "npz": ".npz",
    "xlsx": ".xlsx",
}


def kind_of(file: File) -> Kind:
    """The file's kind, or an `InputError` that says how to convert it."""
    with decoding("file"):
        head = file.head(1024)
    if not head:
        raise InputError("The file is empty. Copy or export it again.")
    for signature, kind in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return kind
    for what, advice, suffixes, start in _UNSUPPORTED:
        if file.suffix in suffixes.split() or (start and re.match(start, head, re.DOTALL)):
            raise InputError(f"{what} can't be read. {advice}")
    if head.startswith(b"PK\3\4"):
        return _kind_of_zip(file)
    return next((kind for kind, suffixes in _SUFFIXES.items() if file.suffix in suffixes.split()), "text")


def _kind_of_zip(file: File) -> Kind:
    with decoding("file"), file.open() as stream, zipfile.ZipFile(stream) as archive:
        members = archive.namelist()
    if any(member.startswith("xl/") for member in members):
        return "xlsx"
    if all(member.endswith(".npy") for member in members):
        return "npz"
    raise InputError(f"ZIP archives can't be read. {_UNPACK}")
