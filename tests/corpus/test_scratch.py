import numpy as np
import pytest

from w2v import InputError
from w2v.corpus.scratch import read_bytes, read_into, write_at
from w2v.io.outputs import scratch_file


@pytest.mark.parametrize("start", [0, 5 << 30])  # but for NTFS, file systems store no bytes for the gap
def test_reading_and_writing_by_position(start):
    with scratch_file() as file:
        write_at(file, start + 3, np.frombuffer(b"\n\r\x1a", np.uint8))
        write_at(file, start, np.frombuffer(b"abc", np.uint8))
        assert read_bytes(file, start + 2, 4) == b"c\n\r\x1a"
        assert read_bytes(file, 0, 1) == (b"\0" if start else b"a")

        values = np.full(4, 7, np.uint8)
        read_into(file, start + 4, values)
        read_into(file, start + 9, values)
        assert values.tobytes() == b"\r\x1a\7\7"
        with pytest.raises(InputError, match="temporary file: it is cut off"):
            read_bytes(file, start + 4, 3)
