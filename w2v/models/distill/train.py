"""Static word vectors from a pretrained encoder."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.text import Corpus
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, SettingError, option
from w2v.events import Counted, Progress, ignore
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.io.outputs import scratch_file
from w2v.models.distill.methods import Material, default_layers, word_vectors
from w2v.models.distill.settings import DistillSettings
from w2v.models.distill.stretches import ParsedText, Parts
from w2v.models.distill.uses import find_uses, keys_of, use_vectors
from w2v.models.distill.vocabulary import Wanted
from w2v.models.outputs import Outputs
from w2v.parallel import thread_limit
from w2v.ragged import Ragged
from w2v.settings import build
from w2v.vectors.pca import PCA
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words

if TYPE_CHECKING:
    from w2v.models.distill.encoder import Encoder

STRETCH_WORDS = 10  # for the same work, better than 5 or 20 on the dev file of the STS Benchmark


def distill(
    model: PathLike,
    corpus: Corpus | None = None,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """A vector for each word of the corpus, or of `words`, from a Hugging Face model or a folder with one.

    With `each_use`, there is a vector for each use of that word instead.
    """
    settings = build(DistillSettings, options)
    if not isinstance(model, str | os.PathLike):
        raise SettingError(f"the model must be a name or a folder, not {type(model).__name__}")
    if corpus is None:
        settings.check_without_corpus()
    for module in ("torch", "transformers"):
        require_extra(module, "neural", "distilling")
    text = None if corpus is None else Parts(corpus, settings)
    outputs = Outputs(words=output, format=format)
    with (
        thread_limit(settings.threads),
        outputs.committing(text.files if text else ()),
        scratch_file(settings.temp_dir) as file,
    ):
        encoder, method = _load(os.fspath(model), settings, text is not None, progress)
        parsed = ParsedText.read(text, file, progress) if text else None
        if parsed and settings.each_use is not None:
            uses = find_uses(parsed, settings.each_use, settings.max_stretches, settings.seed)
            keys, counts = keys_of(uses, parsed.found.words), None
            outputs.check_words(keys)
            progress(Counted(int(parsed.found.counts[1:].sum()), len(keys), 1, len(keys)))
            matrix = use_vectors(encoder, uses, parsed.found.words)
        else:
            found = parsed.found if parsed else Vocabulary(Words(["\n"]), np.zeros(1, np.int64))
            wanted = Wanted.choose(found, settings).readable_by(encoder)
            keys = wanted.keys
            counts = wanted.known.counts[wanted.numbers] if parsed else None
            outputs.check_words(keys)
            if text:
                text.check_encoding(keys)
                progress(wanted.summary())
            matrix = _distill_words(encoder, method, wanted, parsed, settings)
        vectors = Vectors(keys, _reduced(matrix, settings.size), counts=counts)
        if output is not None:
            vectors.save(output, format)
        return vectors


def _load(
    model: str, settings: DistillSettings, has_corpus: bool, progress: Progress
) -> tuple["Encoder", str]:
    """The encoder, and the method to use with it."""
    from w2v.models.distill.encoder import Encoder  # PyTorch takes seconds to import
    from w2v.models.distill.loading import load

    pretrained = load(model, settings.device, settings.precision)
    is_sentence_encoder = pretrained.pooling is not None
    method = settings.method or ("fit" if is_sentence_encoder and has_corpus else "word")

    def choose_layers(count: int) -> Sequence[int]:
        purpose = method if settings.each_use is None else "each use"
        return settings.layers or default_layers(count, purpose, is_sentence_encoder)

    encoder = Encoder(pretrained, choose_layers, progress)
    if settings.size is not None and settings.size > encoder.size:
        raise SettingError(f"{option('size')} can be at most the model's {encoder.size}")
    return encoder, method


def _distill_words(
    encoder: "Encoder", method: str, wanted: Wanted, text: ParsedText | None, settings: DistillSettings
) -> Floats:
    counts = wanted.known.counts
    stretches = Ragged.singles(np.zeros(0, np.int64))
    if text and method != "word":
        # Favouring rare words gave with 15,000 stretches what an even draw gave with nearly twice as many.
        weights = np.zeros(len(counts))
        weights[wanted.numbers] = np.maximum(counts[wanted.numbers], 1) ** -0.5
        stretches = text.sample(weights, STRETCH_WORDS, settings.max_stretches, settings.seed)
        if not len(stretches):
            raise InputError(f"none of the listed words is in the corpus; use {option('method', 'word')}")
    needed = np.union1d(wanted.numbers, stretches.items)
    material = Material(
        encoder.pieces(wanted.known.words.take(needed)),
        counts[needed] / max(counts[1:].sum(), 1),
        Ragged(np.searchsorted(needed, stretches.items), stretches.lengths),
    )
    return word_vectors(encoder, method, material)[np.searchsorted(needed, wanted.numbers)]


def _reduced(matrix: Floats, size: int | None) -> Table:
    """Projects without shifting, since a shift would add to a text's sum once for each of its words."""
    table = Table.of(matrix)
    if size is None or size == table.size:
        return table
    return Table.of(matrix @ PCA.fit(table, size).components)
