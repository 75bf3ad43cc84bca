"""Keeps the last item of each sequence from training, so that recommendations can be tested on it."""

import numpy as np

from w2v.corpus.ids import BLOCK_IDS, IdFile, restrict
from w2v.corpus.input_formats import BY_SUFFIX
from w2v.corpus.spell import spell
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike
from w2v.io.outputs import format_suffix, open_output


def check_hold_out(path: PathLike) -> None:
    """Under a table's name, the file would later be read as one."""
    if format_suffix(path) in BY_SUFFIX:
        raise SettingError(
            f"{option('hold_out')} writes plain lines of items, not a table; use a name such as held-out.txt"
        )


def hold_out(path: PathLike, found: Vocabulary, ids: IdFile) -> tuple[Vocabulary, IdFile]:
    """Writes the whole sequences to `path`, and returns the parsed corpus without their last items.

    It comes before the vocabulary is chosen, so that the counts say nothing of what is held out.
    """
    with open_output(path) as stream:
        in_line = False
        for block in ids.blocks():
            stream.write(spell(block, found.words, in_line=in_line))
            in_line = bool(block[-1])
    counts = found.counts.copy()
    for start in range(0, ids.length, BLOCK_IDS):
        ahead = ids.read(start, min(start + BLOCK_IDS, ids.length) + 1)
        block = ahead[:-1]
        is_last = (block != 0) & (ahead[1:] == 0)
        np.subtract.at(counts, block[is_last], 1)
        block[is_last] = 0  # an empty line, which `restrict` removes
        ids.write(start, block)

    if found.counts[1:].any() and not counts[1:].any():
        raise InputError(
            f"no sequence has two items, so {option('hold_out')} leaves nothing; put each on a line, "
            f"or make them from a table with {option('group_by')}"
        )
    remaining = np.append(0, 1 + np.flatnonzero(counts[1:]))
    numbers = np.full(len(found), -1, np.int32)
    numbers[remaining] = np.arange(len(remaining))
    renumbered = restrict(ids, numbers, len(remaining), keeps_lines=False)
    return Vocabulary(found.words, counts).take(remaining), renumbered.ids
