"""Reading and writing recordings, tables and images."""

from uwcore.files.reading import is_picture, open_recording, read_image, read_matrix, read_recording
from uwcore.files.source import Source
from uwcore.files.stored import ChoiceError, StoredRecording
from uwcore.files.writing import csv_bytes, wav_bytes

__all__ = [
    "ChoiceError",
    "Source",
    "StoredRecording",
    "csv_bytes",
    "is_picture",
    "open_recording",
    "read_image",
    "read_matrix",
    "read_recording",
    "wav_bytes",
]
