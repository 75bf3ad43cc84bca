"""The text format as the C tool writes it: six decimals, and a space after every value."""

from w2v.vectors.formats.base import VectorOutput
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import unfit_word as unfit_word


def write(output: VectorOutput) -> None:
    output.write_rows(
        lambda batch: encode_rows(batch.words, batch.table.matrix(), "six decimals", end=b" \n"),
        output.word2vec_header,
    )
