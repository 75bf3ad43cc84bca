import json
from pathlib import Path

import numpy as np
import pytest

import w2v
from w2v.engine.cluster.messages import decode, encode


def test_values_arrive_as_they_were_sent():
    settings = w2v.Settings(size=7, keep_words=["żółw", "stray\udcff"])
    value = ["list", None, (True, 2**70, 0.1), {3: "three", (1, 2): []}, bytearray(b"\0\xff"), b"", settings]
    assert decode(encode(value)) == value
    assert decode(encode([Path("a"), np.int32(4)])) == ["a", 4]
    arrays = [np.arange(6, dtype=np.float32).reshape(2, 3).T, np.array([True]), np.zeros((0, 4), np.int64)]
    for sent, arrived in zip(arrays, decode(encode(arrays)), strict=True):
        np.testing.assert_array_equal(arrived, sent, strict=True)


def test_only_our_own_dataclasses_are_built():
    text = json.dumps(["dataclass", "pathlib", "Path", ["dict"]]).encode()
    with pytest.raises(ValueError, match="not one of"):
        decode(np.frombuffer(len(text).to_bytes(8, "little") + text, np.uint8))
