"""Runs a pretrained encoder over stretches of words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch

from w2v.arrays import Floats, Mask, Numbers
from w2v.errors import SettingError, option
from w2v.events import Progress, Working
from w2v.models.distill.loading import Pretrained
from w2v.parallel import ordered_map, thread_count
from w2v.ragged import Ragged, cut

CPU_BATCH_PIECES = 512  # MiniLM was as fast from 450 to 900, and 15% slower at 1,800, out of the cache
GPU_BATCH_PIECES = 16_384
LONGEST_INPUT = 512  # pieces, which is BERT's limit. Attention costs the square of the length
TOKENISED_TOGETHER = 10_000  # words


class Encoded(NamedTuple):
    stretches: Floats  # the encoder's vector for each
    groups: Floats  # the mean hidden state of each group of tokens; zeros for an empty one


class Encoder:
    """A word's pieces are the tokeniser's own units, such as `play` and `##ful`."""

    def __init__(
        self, pretrained: Pretrained, choose_layers: Callable[[int], Sequence[int]], progress: Progress
    ) -> None:
        """`choose_layers` is told how many there are above the embeddings."""
        self.network, self.tokeniser, self.pooling = pretrained
        self.progress = progress
        self.is_on_cpu = self.network.device.type == "cpu"

        example = self.tokeniser("a", return_special_tokens_mask=True)
        pieces, own = example["input_ids"], np.flatnonzero(np.equal(example["special_tokens_mask"], 0))
        self.opening, self.closing = pieces[: own[0]], pieces[own[-1] + 1 :]  # such as [CLS] and [SEP]
        positions = getattr(self.network.config, "max_position_embeddings", -1)
        # RoBERTa counts two positions that no piece can take. A model without a limit may say -1.
        limits = [LONGEST_INPUT, self.tokeniser.model_max_length, positions - 2]
        self.longest = min(limit for limit in limits if limit > 0) - len(self.opening) - len(self.closing)

        states = self._hidden_states(np.array([pieces]))
        layers = choose_layers(len(states) - 1)
        for layer in layers:
            if not -len(states) <= layer < len(states):
                raise SettingError(
                    f"{option('layers')} names {layer}, but the model has 0 to {len(states) - 1}"
                )
        self.layers = sorted({layer % len(states) for layer in layers})
        self.size = int(states[self.layers[0]].shape[-1])

    def pieces(self, words: Sequence[str]) -> Ragged:
        """Each word is cut as it would be after a space, and a phrase as its separate words."""
        lists: list[list[int]] = []
        for start in range(0, len(words), TOKENISED_TOGETHER):
            texts = list(map(_as_text, words[start : start + TOKENISED_TOGETHER]))
            found = self.tokeniser(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)
            lists += found["input_ids"]
        return Ragged(
            np.fromiter(chain.from_iterable(lists), np.int64), np.fromiter(map(len, lists), np.int64)
        )

    def can_read(self, pieces: Ragged) -> Mask:
        """False for a word with a character that the model lacks. All such words would look alike to it."""
        is_readable: Mask = pieces.lengths > 0
        is_readable[pieces.owners[pieces.items == self.tokeniser.unk_token_id]] = False
        return is_readable

    def encode(
        self, pieces: Ragged, stretches: Ragged, groups: Numbers, group_count: int, task: str
    ) -> Encoded:
        """`stretches` number the words of `pieces`. `groups` has a group, or -1, for each of their tokens."""
        tokens = pieces.take(stretches.items)
        piece_groups, piece_stretches = groups[tokens.owners], stretches.owners[tokens.owners]
        lengths = np.bincount(piece_stretches, minlength=len(stretches))
        pooled, sums = torch.zeros(len(stretches), self.size), torch.zeros(group_count, self.size)

        def run(places: Numbers) -> tuple[Numbers, Any, Any]:
            return places, *self._run(tokens.items[places])

        done = 0
        with self._threads() as threads:
            for places, vectors, states in ordered_map(run, self._batches(lengths), threads):
                owners = piece_stretches[places[:, 0]]
                shares = torch.from_numpy(places.shape[1] / lengths[owners, None]).float()
                pooled.index_add_(0, torch.from_numpy(owners), vectors * shares)
                targets = torch.from_numpy(piece_groups[places])
                sums.index_add_(0, targets[targets >= 0], states[targets >= 0])
                done += places.size
                self.progress(Working(task, done, len(tokens.items)))
        sizes = np.bincount(piece_groups[piece_groups >= 0], minlength=group_count)
        sums /= torch.from_numpy(sizes).clamp(min=1)[:, None]
        return Encoded(pooled.numpy(), sums.numpy())

    def _batches(self, lengths: Numbers) -> Iterator[Numbers]:
        """Matrices of places among the pieces. A batch has inputs of one length, so nothing is padded."""
        starts, lengths = cut(np.cumsum(lengths) - lengths, lengths, self.longest)
        # Python's part of each batch holds the GIL, so many threads need larger batches.
        budget = CPU_BATCH_PIECES * max(thread_count() // 8, 1) if self.is_on_cpu else GPU_BATCH_PIECES
        for length in np.unique(lengths).tolist():
            chosen = starts[lengths == length]
            step = max(budget // (len(self.opening) + length + len(self.closing)), 1)
            for first in range(0, len(chosen), step):
                yield chosen[first : first + step, None] + np.arange(length)

    def _run(self, pieces: Numbers) -> tuple[Any, Any]:
        """A vector for each row, and one for each piece."""
        opening, closing = (
            np.tile(np.array(ends, np.int64), (len(pieces), 1)) for ends in (self.opening, self.closing)
        )
        hidden = self._hidden_states(np.hstack([opening, pieces, closing]))
        states = torch.stack([hidden[layer] for layer in self.layers]).sum(0, dtype=torch.float32).cpu()
        match self.pooling:
            case "cls":
                vectors = states[:, 0]
            case "lasttoken":
                vectors = states[:, -1]
            case "max":
                vectors = states.amax(1)
            case _:
                vectors = states.mean(1)
        return vectors, states[:, len(self.opening) :][:, : pieces.shape[1]]

    def _hidden_states(self, pieces: Numbers) -> Any:
        with torch.inference_mode():
            inputs = torch.from_numpy(pieces).to(self.network.device)
            mask = torch.ones_like(inputs)
            return self.network(
                input_ids=inputs, attention_mask=mask, output_hidden_states=True
            ).hidden_states

    @contextmanager
    def _threads(self) -> Iterator[int]:
        """Each of our threads takes whole batches, whose products are too small for PyTorch to share out."""
        before = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield thread_count() if self.is_on_cpu else 1
        finally:
            torch.set_num_threads(before)


def _as_text(word: str) -> str:
    text = word.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    return " " + (text.replace("_", " ").strip() or text)
