"""Which part of the input each rank reads."""

import codecs
import mmap
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import IO, cast

from w2v.corpus.input_formats import input_format
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Text
from w2v.engine.cluster.ranks import Ranks
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike, Source, files_below, open_sources, reading

# A reader drops a BOM from the start of its text, so no share may start with one.
LINE_END = re.compile(rb"\n(?!\xef\xbb\xbf|\xff\xfe|\xfe\xff)")


class Share(Text):
    """One rank's text. The files count as one stretch of bytes, of which each rank takes an equal range.

    A plain text file is cut at line ends. Any other goes whole to the rank in whose range it starts.
    With `is_local`, only ranks that see the very same files divide them.
    """

    def __init__(self, ranks: Ranks, corpus: Corpus, options: CorpusOptions, is_local: bool) -> None:
        if is_local and isinstance(corpus, str | os.PathLike | list | tuple):
            corpus = _without_empty_folders(corpus)
        super().__init__(corpus, options)
        if "-" in self._paths:
            raise SettingError(f"{option('mpi', True)} cannot read stdin; name files")
        with reading(self.name):
            files = [Path(file).stat() for file in self.files]
        self._sizes = [max(file.st_size, 1) for file in files]  # so that a pipe also starts somewhere

        if is_local:
            identities = [(file.st_dev, file.st_ino) for file in files]
            seen = ranks.gather_everywhere((ranks.machine, identities) if files else ranks.rank)
            readers = [rank for rank, each in enumerate(seen) if each == seen[ranks.rank]]
        else:
            listed = [(Path(path).name, size) for path, size in zip(self._paths, self._sizes, strict=True)]
            if ranks.broadcast(listed) != listed:
                raise InputError(
                    f"the files of {self.name} are not those that rank 0 sees; "
                    f"if each machine has its own part, add {option('mpi_local', True)}"
                )
            readers = list(range(ranks.count))
        if options.group_by is not None or not files:  # a group's rows may be anywhere
            readers = readers[:1]

        total, self._is_first = sum(self._sizes), ranks.rank == readers[0]
        self._range = range(0)
        if ranks.rank in readers:
            place = readers.index(ranks.rank)
            self._range = range(total * place // len(readers), total * (place + 1) // len(readers))
        else:
            self._sentences = iter(())

    def _check_language(self, block: bytearray) -> None:
        if self._is_first:  # one machine also judges by the start of the text
            super()._check_language(block)

    def _sources(self) -> Iterator[Source]:
        for path, size, end in zip(self._paths, self._sizes, accumulate(self._sizes), strict=True):
            start, stop = self._range.start - (end - size), self._range.stop - (end - size)  # within the file
            if max(start, 0) >= min(stop, size):
                continue
            for source in open_sources(path, any_bytes=self.options.input_format == "text"):
                if self._can_be_cut(source):
                    yield _lines_starting_in(source, max(start, 0), min(stop, size))
                elif start <= 0:
                    yield source
                else:
                    break

    def _can_be_cut(self, source: Source) -> bool:
        is_utf8 = codecs.lookup(self.options.encoding).name == "utf-8"
        is_plain = source.is_plain_file and bool(source.head)
        return is_plain and is_utf8 and input_format(source, self.options) == "text"


def _lines_starting_in(source: Source, start: int, stop: int) -> Source:
    with reading(source.name), mmap.mmap(source.stream.fileno(), 0, access=mmap.ACCESS_READ) as content:

        def line_start(at: int) -> int:
            found = LINE_END.search(content, at - 1)
            return found.end() if found else len(content)

        start, stop = line_start(start) if start else 0, line_start(stop)
        source.stream.seek(start)
    return Source(source.name, cast(IO[bytes], _Limited(source.stream, stop - start)), source.head)


class _Limited:
    def __init__(self, stream: IO[bytes], left: int) -> None:
        self.stream, self.left = stream, left

    def read(self, size: int) -> bytes:
        data = self.stream.read(min(size, self.left))
        self.left -= len(data)
        return data


def _without_empty_folders(corpus: Corpus) -> Corpus:
    """A machine may have none of the text."""

    def is_empty_folder(path: object) -> bool:
        with suppress(OSError):
            return isinstance(path, str | os.PathLike) and not any(files_below(path))
        return False

    items = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return cast(list[PathLike], [item for item in items if not is_empty_folder(item)])
