import io

import h5py
import numpy as np
import pytest
import scipy.io
import soundfile


class Make:
    """Files as bytes, written by the libraries that users write them with."""

    @staticmethod
    def audio(samples, rate_hz=8000, format="WAV", **options):
        buffer = io.BytesIO()
        soundfile.write(buffer, np.transpose(samples), rate_hz, format=format, **options)
        return buffer.getvalue()

    @staticmethod
    def saved(write):
        buffer = io.BytesIO()
        write(buffer)
        return buffer.getvalue()

    def npy(self, array):
        return self.saved(lambda buffer: np.save(buffer, array))

    def npz(self, **variables):
        return self.saved(lambda buffer: np.savez_compressed(buffer, **variables))

    def mat(self, **variables):
        return self.saved(lambda buffer: scipy.io.savemat(buffer, variables))

    def mat7(self, **variables):
        return self.saved(lambda buffer: scipy.io.savemat(buffer, variables, do_compression=True))

    def mat73(self, **variables):
        buffer = io.BytesIO()
        with h5py.File(buffer, "w", userblock_size=512) as root:
            for name, value in variables.items():
                text = isinstance(value, str)
                root[name] = np.atleast_2d(np.array([*map(ord, value)], "u2") if text else value).T
                root[name].attrs["MATLAB_class"] = np.bytes_("char" if text else "double")
        return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + buffer.getvalue()[128:]


@pytest.fixture(scope="session")
def make():
    return Make()
