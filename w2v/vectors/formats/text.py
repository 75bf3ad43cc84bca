"""word2vec's text format, and fastText's .vec: a header, and then a line for each word."""

from w2v.vectors.formats.base import Content, VectorInput, VectorOutput
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import parsed_lines, read_header
from w2v.vectors.formats.lines import unfit_word as unfit_word


def read(file: VectorInput) -> Content:
    header = read_header(file)
    return Content(header.size, parsed_lines(file, header.end, header.size), header.words)


def write(output: VectorOutput) -> None:
    output.write_rows(
        lambda batch: encode_rows(batch.words, batch.table.matrix(), "text"),
        output.word2vec_header,
    )
