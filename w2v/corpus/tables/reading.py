"""Reads the tables of one corpus as lines of text: one for each row, or for each group of rows."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from w2v.arrays import slices
from w2v.corpus.options import ALL_CELLS, CorpusOptions
from w2v.corpus.tables.cells import as_keys, as_lines, as_text, as_tokens, is_empty, without_point_zero
from w2v.corpus.tables.delimited import DelimitedTable
from w2v.corpus.tables.fields import Fields, choose_fields
from w2v.corpus.tables.grouping import EventBlock, Grouper, block_events
from w2v.corpus.tables.json_lines import JsonLinesTable
from w2v.corpus.tables.table import BadRow, TableFile
from w2v.corpus.tables.times import sort_keys
from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import BLOCK_BYTES, Source
from w2v.io.outputs import scratch_file
from w2v.parallel import ordered_map


class ConvertedBlock(NamedTuple):
    """One block of a table."""

    length: int
    empty_cells: int
    text: bytes = b""
    ids: bytes = b""
    events: EventBlock | None = None
    order_kind: str | None = None


class TableReader:
    """Call `read` for each table, and then `finish`. Groups span all the tables, so they come last.

    `add_ids` gets the ids of the coming lines, one to a line. `stack` holds the file of events.
    """

    def __init__(
        self, options: CorpusOptions, add_ids: Callable[[bytes], None] | None, stack: ExitStack
    ) -> None:
        self.options, self.add_ids = options, add_ids
        self.empty_cells = 0
        self.order_kind: str | None = None
        self.grouper = None
        if options.group_by is not None:
            self.grouper = Grouper(stack.enter_context(scratch_file(options.temp_dir)), options.threads)

    def read(self, source: Source, format: str) -> Iterator[bytes]:
        if format == "parquet":
            from w2v.corpus.tables.parquet import ParquetTable

            with source.seekable(self.options.temp_dir) as file:
                yield from self._read(ParquetTable(file, source.name))
        elif format == "jsonl":
            yield from self._read(JsonLinesTable(source, self.options))
        else:
            yield from self._read(DelimitedTable(source, format, self.options))

    def finish(self, name: str) -> Iterator[bytes]:
        if self.empty_cells:
            cells = "cell" if self.empty_cells == 1 else "cells"
            warnings.warn(f"{name}: skipped {self.empty_cells:,} empty {cells}", W2VWarning, stacklevel=2)
        if self.grouper is not None:
            for text, keys in self.grouper.sequences():
                if self.add_ids:
                    self.add_ids(keys)
                # Each thread that tokenises holds a block, so they must be small.
                yield from (text[block] for block in slices(len(text), BLOCK_BYTES))

    def _read(self, table: TableFile) -> Iterator[bytes]:
        if not table.sample:  # it has no rows
            return
        fields = choose_fields(table, self.options)
        convert = partial(self._convert, table, fields)
        count = 0
        try:
            for rows in ordered_map(convert, table.blocks(fields.all()), self.options.threads):
                self._check_order_kind(rows.order_kind)
                count += rows.length
                self.empty_cells += rows.empty_cells
                if self.grouper is not None and rows.events is not None:
                    self.grouper.add(rows.events)
                    continue
                if self.add_ids:
                    self.add_ids(rows.ids)
                yield rows.text
        except BadRow as error:
            raise InputError(f"{table.name}, row {count + error.index + 1}: {error.fault}") from None

    def _check_order_kind(self, kind: str | None) -> None:
        self.order_kind = self.order_kind or kind
        if kind not in (None, self.order_kind):
            raise BadRow(0, f"{self.options.order_by} holds {kind}, but earlier rows hold {self.order_kind}")

    def _convert(self, table: TableFile, fields: Fields, block: Any) -> ConvertedBlock:
        columns = dict(zip(fields.all(), table.parse(block, fields.all()), strict=True))
        if not (length := len(columns[fields.texts[0]])):
            return ConvertedBlock(0, 0)
        for field in fields.whole_floats:
            columns[field] = without_point_zero(columns[field], field)
        are_tokens = fields.group is not None or ALL_CELLS in self.options.field
        cells = [as_text(columns[field], field, are_tokens) for field in fields.texts]
        is_empty_cell = np.array(list(map(is_empty, cells)))
        empty_cells = int(is_empty_cell.sum())

        if fields.group is not None:
            times = None
            if fields.order is not None:
                times = sort_keys(columns[fields.order], fields.order, self.options.time_format)
            events = block_events(as_lines(cells), as_keys(columns[fields.group], fields.group), times)
            order_kind = times.kind if times else None
            return ConvertedBlock(length, empty_cells + events.skipped, events=events, order_kind=order_kind)
        if fields.id is None or not self.add_ids:
            return ConvertedBlock(length, empty_cells, as_lines(cells))

        ids = as_tokens(columns[fields.id], fields.id)
        if (lacks_id := is_empty(ids)).any():
            # Spreadsheets leave rows of empty cells, which are no documents.
            if len(with_text := np.flatnonzero(lacks_id & ~is_empty_cell.all(axis=0))):
                raise BadRow(int(with_text[0]), f"{fields.id} is empty, so the row has no id")
            ids, *cells = (column.filter(~lacks_id) for column in (ids, *cells))
        return ConvertedBlock(length, empty_cells, as_lines(cells), as_lines([ids]))
