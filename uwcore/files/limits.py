"""How much the readers accept. Each limit is checked against a file's header, before decoding."""

import zipfile

from uwcore.errors import InputError
from uwcore.files.source import File

MAX_SAMPLES = 400_000_000
"""Samples decoded by one call, over all channels: 69 minutes of one channel at 96 kHz."""

MAX_CHANNELS = 1024

MAX_UNPACKED_BYTES = 1_100_000_000
"""The contents of a file that can only be unpacked whole: .npz, and .mat before v7.3."""

MAX_TABLE_BYTES = 500_000_000

MAX_WORKBOOK_BYTES = 500_000_000
"""An Excel workbook, once unpacked: a full sheet of ten columns."""

MAX_PIXELS = 80_000_000


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The file holds {size / 1e6:,.0f} MB of data, and the limit for its format is "
            f"{limit / 1e6:,.0f} MB. Save a part of it, or save it as WAV or .npy, which may be any length."
        )


def check_channels(channels: int, frames: int) -> None:
    if channels > MAX_CHANNELS:
        raise InputError(
            f"The file holds a grid of {frames:,} by {channels:,} values, and a recording may have up to "
            f"{MAX_CHANNELS:,} channels. Save the channels that you need."
        )


def check_archive(file: File, limit: int) -> None:
    """Refuse a ZIP-based file whose members would unpack to more than `limit` bytes."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), limit)
