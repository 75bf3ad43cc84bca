"""Names the files that are not text, so that no reader takes their bytes for words."""

import re
from collections.abc import Collection

PARQUET = rb"PAR1[\x15\x00]"  # then a page header, or the footer of an empty table
ZIP = rb"PK(\x03\x04|\x05\x06)"
TAR = rb"[\0-\xff]{257}ustar(\0|  \0)"

_EXPORT_TABLE = "save it as CSV"
_EXPORT_TEXT = "save it as plain text"

# Each is a pattern for a file's start that no real text has, and what to say after "it is".
_BY_HEAD = {
    PARQUET: "a Parquet file",
    rb"ARROW1\0\0|\xff\xff\xff\xff..\0\0\x10\0\0\0": "an Arrow file; save it as Parquet",
    rb"Obj\x01": "an Avro file; save it as Parquet",
    rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "an Office document; save it as CSV or plain text",
    rb"\{\\rtf1": f"an RTF document; {_EXPORT_TEXT}",
    rb"%PDF-\d": f"a PDF; {_EXPORT_TEXT}",
    rb"SQLite format 3\0": f"an SQLite database; {_EXPORT_TABLE}",
    rb"\x89HDF\r\n": "an HDF5 file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a pickle, which is never opened",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,9}[\0-\x08]": "a picture",
    rb"\x7fELF": "a program",
    rb"7z\xbc\xaf\x27\x1c": "a 7z archive; unpack it first",
    rb"Rar!\x1a\x07": "a RAR archive; unpack it first",
    rb"\x04\x22\x4d\x18": "compressed by LZ4; unpack it first",
    rb"\x1f\x9d": "compressed by `compress`; unpack it first",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file",
    ZIP: "a zip inside an archive; unpack it first",
    TAR: "a tar archive inside an archive; unpack it first",
}
_ANY_HEAD = b"|".join(_BY_HEAD)

# These formats are zips, and each has a member that gives it away.
_BY_MEMBER = {
    r"xl/workbook\.(xml|bin)": f"an Excel workbook; {_EXPORT_TABLE}",
    r"word/document\d?\.xml": f"a Word document; {_EXPORT_TEXT}",
    r"ppt/presentation\.xml": f"a PowerPoint presentation; {_EXPORT_TEXT}",
    r"META-INF/manifest\.xml": "an OpenDocument file; save it as CSV or plain text",
    r"META-INF/container\.xml": f"an EPUB book; {_EXPORT_TEXT}",
    r"Index/Document\.iwa": "a Numbers or Pages document; save it as CSV or plain text",
    r"w2v_document_model\.npy": "a model of documents, for `w2v embed` or `w2v search`",
    r"w2v_language_model\.npy": "a language model, for `w2v score`",
    r"[^/]+/data\.pkl": "a PyTorch file, which is a pickle and is never opened",
}

_NOT_CONTROLS = bytes([*b"\t\n\v\f\r\x1b", *range(32, 256)])


def known_kind(head: bytes) -> str | None:
    """What a file is, such as "a PDF; save it as plain text", if its first bytes name a binary format."""
    if not re.match(_ANY_HEAD, head, re.DOTALL):  # one test will do for most files, and there may be millions
        return None
    return next(kind for pattern, kind in _BY_HEAD.items() if re.match(pattern, head, re.DOTALL))


def zipped_kind(members: Collection[str]) -> str | None:
    """The same for a zip that is one document, from the names of its members."""
    for pattern, kind in _BY_MEMBER.items():
        if any(map(re.compile(pattern).fullmatch, members)):
            return kind
    return None


def is_binary(head: bytes) -> bool:
    """Whether there are more control bytes than a dirty crawl has, or a file with one of them as separator.

    In compressed data and in floats, 5 to 10% of the bytes are controls, of every kind. Integers, padding
    and UTF-16 are full of zeros.
    """
    controls = head.translate(None, _NOT_CONTROLS)
    is_noise = len(set(controls)) >= 8 and len(controls) > len(head) / 50
    return is_noise or controls.count(0) > max(8, len(head) / 5)
