"""Values as bytes between ranks: JSON, and then the raw bytes of any arrays. There are no pickles."""

import json
import os
import sys
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from w2v.arrays import Bytes

LENGTH_BYTES = 8  # of the JSON's length, which comes first


def encode(value: object) -> Bytes:
    """Takes plain values, paths, bytes, arrays and w2v's dataclasses, within lists, tuples and dicts."""
    buffers: list[Bytes] = []

    def describe(value: Any) -> Any:
        """A plain value stands as it is, and any other as [its kind, its parts...]."""
        match value:
            case np.generic():
                return value.item()
            case None | bool() | int() | float() | str():
                return value
            case os.PathLike():
                return os.fspath(value)
            case list() | tuple():
                return ["list" if isinstance(value, list) else "tuple", *map(describe, value)]
            case dict():
                return ["dict", *map(describe, value.items())]
            case bytes() | bytearray():
                buffers.append(np.frombuffer(value, np.uint8))
                return ["bytes", len(value)]
            case np.ndarray():
                buffers.append(np.ascontiguousarray(value).reshape(-1).view(np.uint8))
                return ["array", value.nbytes, value.dtype.str, value.shape]
        named = {field.name: getattr(value, field.name) for field in fields(value)}
        return ["dataclass", type(value).__module__, type(value).__name__, describe(named)]

    text = json.dumps(describe(value)).encode()
    head = len(text).to_bytes(LENGTH_BYTES, "little") + text
    return np.concatenate([np.frombuffer(head, np.uint8), *buffers])


def decode(data: Bytes) -> Any:
    place = 0

    def take(size: int) -> Bytes:
        nonlocal place
        place += size
        return data[place - size : place]

    def build(described: Any) -> Any:
        match described:
            case ["list", *items]:
                return list(map(build, items))
            case ["tuple", *items]:
                return tuple(map(build, items))
            case ["dict", *items]:
                return dict(map(build, items))
            case ["bytes", size]:
                return bytearray(take(size).data)
            case ["array", size, dtype, shape]:
                return np.frombuffer(take(size).data, dtype).reshape(shape).copy()
            case ["dataclass", module, name, named]:
                return _own_dataclass(module, name)(**build(named))
        return described

    length = int.from_bytes(take(LENGTH_BYTES).tobytes(), "little")
    return build(json.loads(take(length).tobytes()))


def _own_dataclass(module: str, name: str) -> Any:
    found = getattr(sys.modules.get(module), name, None)
    if not (is_dataclass(found) and found.__module__.startswith("w2v.")):
        raise ValueError(f"a rank sent a {module}.{name}, which is not one of w2v's values")
    return found
