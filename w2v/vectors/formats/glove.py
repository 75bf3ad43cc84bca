"""GloVe's format: a line for each word, without a header."""

from w2v.errors import InputError
from w2v.vectors.formats.base import Content, VectorInput, VectorOutput, check_size
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import count_values, next_line, parsed_lines, text_start, values_after_tab
from w2v.vectors.formats.lines import unfit_word as unfit_word


def read(file: VectorInput) -> Content:
    line, _ = next_line(file.head)
    if not (size := values_after_tab(line) or count_values(line)):
        raise InputError(
            f"{file.name} is not a vector file: its first line is neither a header nor a word with numbers"
        )
    check_size(file.name, size)
    return Content(size, parsed_lines(file, text_start(file.head), size))


def write(output: VectorOutput) -> None:
    output.write_rows(lambda batch: encode_rows(batch.words, batch.table.matrix(), "text"))
