"""Seeded ways to damage a file. Most keep its checksums and lengths right, to reach the code behind them."""

import io
import json
import struct
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PIECES = [
    *(bytes([byte]) for byte in b'\0\t\n\r -.e9<\x80\xc3\xf0\xff"\\,;[]{}'),
    *(b"\xff\xff\xff\x7f", b"\xff" * 8, b"\0" * 8, b"\0\0\xc0\x7f"),
    *(b"999999999", b"9" * 30, b"1e999", b"nan", b"null", b'""', b"\nnull\n", b"\\ud83d"),
    *(b"</s>", "Σ".encode(), "İȺ".encode(), b"\xef\xbb\xbf"),
]
VALUES = [None, -1, 0, 1, 2, 4, 2**31, 2**70, 0.5, 1e30, float("nan"), "x", "", [], [0], {}, True, False]
NUMBERS = [-1, 0, 1, 1000, 2**31 - 1, -(2**31), 2**55, 1e14, 1e-40, np.nan]
COLUMNS = [
    pa.array(["a b", None, ""]),
    pa.array(["a", "b", "a"]).dictionary_encode(),
    pa.array(["a", "b", "c"], pa.large_string()),
    pa.array([b"\xff", b"\n", None], pa.large_binary()),
    pa.array([b"ab"] * 3, pa.binary(2)),
    pa.array([bytes(16), None, b"a" * 16], pa.uuid()),
    pa.array([1, 0, None], pa.bool8()),
    pa.array([2**64 - 1, 0, None], pa.uint64()),
    pa.array([-(2**63), 2**63 - 1, 0]),
    pa.array([1.5, np.inf, np.nan]),
    pa.array(np.float16([1, 2, 3])),
    pa.array([1, 2, None], pa.decimal128(30, 2)),
    pa.array([True, False, None]),
    pa.nulls(3),
    pa.array([2**62, 0, None], pa.timestamp("ms", "UTC")),
    pa.array([2**31 - 1, 0, 1], pa.date32()),
    pa.array([1, 2, 3], pa.duration("s")),
    pa.array([1, 2, 3], pa.time64("us")),
    pa.array([[1.0, 2.0], [3.0], None]),
    pa.array([[], [], []], pa.list_(pa.float32())),
    pa.array([[1, 2], [3, None], [5, 6]], pa.list_(pa.int8(), 2)),
    pa.array([["a", None], None, []], pa.large_list(pa.string())),
    pa.array([[[1.0]], [[2.0]], []]),
    pa.array([{"a": "x"}, None, {"a": None}]),
    pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int8())),
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = int(len(data) * rng.random() ** rng.choice([1, 4]))  # headers most often
        piece = rng.choice([*PIECES, rng.randbytes(1), rng.randbytes(4)])
        match rng.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + rng.randrange(1, 20)]
            case 2:
                data[at:at] = piece
            case _:
                data[at : at + len(piece)] = piece
    return bytes(data)


def damaged_json(text, rng):
    """One value, at any depth, is replaced or left out."""

    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    root = json.loads(text)
    node, key = rng.choice(list(places(root)))
    if rng.random() < 0.1:
        del node[key]
    elif type(node[key]) in (int, bool) and rng.random() < 0.4:  # a value that passes the checks of its range
        node[key] = not node[key] if isinstance(node[key], bool) else node[key] + rng.choice([-1, 1])
    else:
        node[key] = rng.choice(VALUES)
    return json.dumps(root).encode()


def damaged_json_lines(data, rng):
    if rng.random() < 0.5:
        return damaged(data, rng)
    lines = data.splitlines()
    at = rng.choice([0, rng.randrange(len(lines))])
    lines[at] = damaged_json(lines[at], rng)
    return b"\n".join(lines)


def damaged_array(array, rng):
    """A sound array, whose shape, type or values disagree with the rest of its file."""
    values = np.atleast_1d(array).copy()
    match rng.randrange(8):
        case 0:
            return rng.choice([values[:-1], values[..., 1:], values[:0], np.concatenate([values, values])])
        case 1:
            return rng.choice(
                [values.T, values[None], values.ravel(), np.asfortranarray(values), values[::-1]]
            )
        case 2 if values.dtype.kind != "U":
            return array.astype(rng.choice(["f2", "f8", ">f4", "i1", "i4", ">i8", "u8", "?", "c8", "U3"]))
        case _:
            place = rng.choice(
                [slice(None), rng.randrange(values.size or 1) + np.arange(min(values.size, 1))]
            )
            values.flat[place] = np.array(rng.choice(NUMBERS)).astype(values.dtype)
            return values.reshape(array.shape)


def damaged_npz(data, rng):
    if rng.random() < 0.1:
        return damaged(data, rng)
    parts, out = dict(np.load(io.BytesIO(data))), io.BytesIO()
    first = next(iter(parts))
    victim = rng.choice([first, rng.choice(list(parts)), rng.choice(list(parts))])
    with zipfile.ZipFile(out, "w") as archive, np.errstate(all="ignore"):
        for name, array in parts.items():
            if name != victim:
                content = _npy(array)
            elif array.tobytes().startswith(b'{"'):
                content = _npy(np.frombuffer(damaged_json(array.tobytes(), rng), np.uint8))
            elif rng.random() < 0.7:
                content = _npy(damaged_array(array, rng))
            elif rng.random() < 0.8:
                content = damaged(_npy(array), rng)
            else:
                continue
            archive.writestr(f"{name}.npy", content)
    return out.getvalue()


def damaged_npy(data, rng):
    with np.errstate(all="ignore"):
        return (
            damaged(data, rng) if rng.random() < 0.5 else _npy(damaged_array(np.load(io.BytesIO(data)), rng))
        )


def damaged_safetensors(data, rng):
    if rng.random() < 0.4:
        return damaged(data, rng)
    end = 8 + struct.unpack_from("<Q", data)[0]
    if rng.random() < 0.3:
        return data[:end] + damaged(data[end:], rng)
    header = damaged_json(data[8:end], rng)
    return struct.pack("<Q", len(header)) + header + data[end:]


def damaged_parquet(data, rng):
    """A column of the three rows gets another type or name; or a file without checksums is damaged."""
    table, out = pq.read_table(io.BytesIO(data)), io.BytesIO()
    if keeps_bytes := rng.random() < 0.6:
        at = rng.randrange(table.num_columns)
        name = rng.choice([*[table.column_names[at]] * 9, *table.column_names])
        table = table.set_column(at, name, rng.choice(COLUMNS))
    pq.write_table(table, out, compression="none", use_dictionary=rng.random() < 0.5)
    return out.getvalue() if keeps_bytes else damaged(out.getvalue(), rng)


def _npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()
