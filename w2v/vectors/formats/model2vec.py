"""A folder that model2vec and sentence-transformers load as a static embedding model.

They give a text the mean of its words' vectors. The tokeniser is described in the JSON of Hugging Face's
`tokenizers`, and made to fit the vocabulary.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from w2v.io.outputs import open_output
from w2v.vectors.formats import safetensors
from w2v.vectors.formats.base import Batch, VectorOutput, word_not_utf8
from w2v.vectors.storage.table import Table

MODULES = [{"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"}]


def write(output: VectorOutput) -> None:
    folder, words = Path(output.path), list[str]()

    def batches() -> Iterator[Batch]:
        """The last row is for unknown tokens. As zeros, they do not change a text's direction."""
        for batch in output.batches:
            words.extend(batch.words.decode().split("\n")[:-1])
            yield batch
        unknown = "[UNK]"
        while unknown in words:
            unknown = f"[{unknown}]"
        words.append(unknown)
        yield Batch(f"{unknown}\n".encode(), Table.of(np.zeros((1, output.size))))

    safetensors.write(replace(output, path=folder / "model.safetensors", batches=batches(), count=None))
    config = {
        "model_type": "model2vec",
        "architectures": ["StaticModel"],
        "hidden_dim": output.size,
        "embedding_dtype": output.dtype,
        "normalize": False,
        "max_length": None,
    }
    for name, content in {"tokenizer": _tokeniser(words), "config": config, "modules": MODULES}.items():
        with open_output(folder / f"{name}.json") as stream:
            stream.write(json.dumps(content, ensure_ascii=False).encode())


unfit_word = word_not_utf8


def _tokeniser(words: list[str]) -> dict[str, Any]:
    """It splits at spaces and punctuation, except within the vocabulary's own words, such as "don't"."""
    *known, unknown = words
    text = "".join(known)
    breaks = "".join(character for character in set(text) if not _is_word_character(character))
    has_break = re.compile(f"[{re.escape(breaks)} ]").search
    flags = {"single_word": True, "lstrip": False, "rstrip": False, "normalized": True, "special": False}
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {"id": row, "content": word, **flags}
            for row, word in enumerate(known)
            if len(word) > 1 and has_break(word)
        ],
        "normalizer": {"type": "Lowercase"} if text == text.lower() else None,
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": None,
        "decoder": None,
        "model": {
            "type": "WordLevel",
            "vocab": {word: row for row, word in enumerate(words)},
            "unk_token": unknown,
        },
    }


def _is_word_character(character: str) -> bool:
    r"""As \w in Rust, whose regular expressions the tokeniser uses."""
    return unicodedata.category(character).startswith(("L", "M", "Nd", "Pc"))
