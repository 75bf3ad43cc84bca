"""The TensorBoard projector's pair of files: the numbers in one, and the words in the other."""

import re

from w2v.vectors.formats.base import Content, VectorInput, VectorOutput, check_size, word_with
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import fields, next_line, parsed_lines, text_start
from w2v.vectors.formats.word_lists import writing_word_list

# The projector skips a line that is empty after JavaScript's trim(), which shifts every later word.
_BLANK = re.compile("(?m)^[ \v\f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]+$")


def read(file: VectorInput) -> Content:
    size = len(fields(next_line(file.head)[0]))
    check_size(file.name, size)
    return Content(size, parsed_lines(file, text_start(file.head), size, has_words=False), has_words=False)


def write(output: VectorOutput) -> None:
    with writing_word_list(output, "tsv") as numbers:
        numbers.write_rows(lambda batch: encode_rows(None, batch.table.matrix(), "text", separator=b"\t"))


def unfit_word(words: bytes | bytearray) -> bytes | None:
    blank = _BLANK.search(words.decode(errors="replace"))
    return blank[0].encode() if blank else word_with(words, b"\t", b"\r")
