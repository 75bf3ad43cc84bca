"""The table of formats. A new format is a line here, and a module of its name in this package.

That module has `read(VectorInput) -> Content`, or `write(VectorOutput)` and `unfit_word(words)`, or all
three; see base.py. It is imported only when it is used.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from w2v.io.signatures import PARQUET

DTYPES = ("float32", "float16", "int8")


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...] = ()  # of an output that gets this format
    magic: bytes | None = None  # a pattern for the first bytes; without one, see recognise.py
    reads: bool = True
    writes: bool = True
    is_binary: bool = False  # so it is not for a terminal
    keeps_end_of_line: bool = True  # the word </s>, which means nothing to a database
    dtypes: tuple[str, ...] = ("float32",)
    word_list: str | None = None  # the suffix of the second file, which holds the words
    members: tuple[str, ...] = ()  # the files that it writes, if it is a folder
    extra: tuple[str, str] | None = None  # a module that it needs, and the extra that installs it

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name.replace('-', '_')}")


_FORMATS = [
    Format("binary", (".bin",), is_binary=True),
    Format("text"),
    Format("glove", (".glove",)),
    Format("npy", (".npy",), rb"\x93NUMPY", is_binary=True, dtypes=DTYPES[:2], word_list=".words.txt"),
    Format("tsv", (".tsv",), word_list=".metadata.tsv"),
    Format("csv", (".csv",), keeps_end_of_line=False),
    Format("jsonl", (".jsonl", ".ndjson"), keeps_end_of_line=False),
    Format(
        "parquet",
        (".parquet", ".pq"),
        PARQUET,
        is_binary=True,
        keeps_end_of_line=False,
        dtypes=DTYPES,
        extra=("pyarrow", "tables"),
    ),
    Format(
        "safetensors",
        (".safetensors",),
        rb'(?s).{4}\0{4}\{\s*"',
        is_binary=True,
        keeps_end_of_line=False,
        dtypes=DTYPES,
    ),
    Format(
        "model2vec",
        reads=False,
        keeps_end_of_line=False,
        dtypes=DTYPES,
        members=("model.safetensors", "tokenizer.json", "config.json", "modules.json"),
    ),
    Format("fasttext", magic=rb"\xba\x16\x4f\x2f", writes=False),
    Format("c-text", reads=False),
]
FORMATS = {format.name: format for format in _FORMATS}
READABLE = tuple(format.name for format in _FORMATS if format.reads)
WRITABLE = tuple(format.name for format in _FORMATS if format.writes)
BY_SUFFIX = {suffix: format for format in _FORMATS for suffix in format.suffixes}

# These promise a format that w2v does not write. Each has the nearest suffix that it does write.
FOREIGN_SUFFIXES = {
    suffix: nearest
    for nearest, suffixes in {
        ".jsonl": ".json .yaml .yml .xml .msgpack",
        ".safetensors": ".pt .pth .ckpt .onnx .gguf .h5 .hdf5 .hdf .keras .pb .tflite",
        ".npy": ".npz .mat .zarr .fvecs .fbin .faiss .index .ann .annoy .hnsw .usearch .pkl .pickle .joblib",
        ".parquet": ".arrow .feather .ipc .avro .orc .lance .duckdb .rds .rdata",
        ".csv": ".xls .xlsx .ods .db .sqlite .sqlite3 .sql",
        ".bin": ".kv .wordvectors .gensim .ftz .magnitude .fifu",
        ".txt.gz": ".tar .tgz .7z .rar .lz4 .br",
    }.items()
    for suffix in suffixes.split()
}
