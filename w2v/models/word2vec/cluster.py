"""The steps that all MPI ranks take together. Rank 0 goes through train.py, and calls on the others."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, cast

import numpy as np

from w2v.arrays import Floats, Mask, Numbers
from w2v.corpus.prepare import Prepared
from w2v.corpus.text import Corpus, Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.cluster.dealing import SpreadIds, deal
from w2v.engine.cluster.executor import Sharded
from w2v.engine.cluster.prepare import prepare_shares
from w2v.engine.cluster.ranks import Ranks, joined
from w2v.engine.cluster.remote import Leader, follow, order, read_rows, write_rows
from w2v.engine.cluster.shares import Share
from w2v.engine.executors import Executor
from w2v.engine.schedule import Epoch
from w2v.errors import SettingError, option
from w2v.events import Progress, ignore
from w2v.io.outputs import scratch_file
from w2v.io.signals import HeldSignals
from w2v.models.word2vec.build import build
from w2v.models.word2vec.model import Model
from w2v.models.word2vec.sampling import Sampling
from w2v.models.word2vec.settings import RunOptions, Settings
from w2v.models.word2vec.sharded import ShardedModel
from w2v.parallel import thread_limit, usable_cores

# Ranks merge in whatever order their threads finish, and the others need all the text or model in one place.
REFUSED = ("deterministic", "continue_from", "resample", "hold_out")
RAISE = 1.5  # of the learning rate. Without it, skip-gram on 8 ranks loses 0.03 on word similarity
HIGHEST = 2.5  # times the usual rate: as far as the odd corpora of the tests were tried
COMMON_VISITS, COMMON_SHARE = 100, 0.75  # about one visit in each round; and the share of the tokens


@contextmanager
def leading(corpus: Corpus, options: dict[str, Any]) -> Iterator["Cluster | None"]:
    """Rank 0 gets the cluster. Every other rank serves it until the block ends there, and then gets None."""
    with joined() as ranks, ExitStack() as stack:
        member = Member(ranks, corpus, options, stack)
        if not ranks.is_first:
            follow(ranks, member)
            yield None
            return
        for name in REFUSED:
            if options.get(name):
                raise SettingError(f"{option(name)} does not work with {option('mpi', True)}")
        yield Cluster(member.leader)
        member.leader.dismiss()


def raised_alpha(settings: Settings, counts: Numbers, ranks: int) -> float:
    """Merging damps the ranks' changes, and a higher rate makes up for it. One already high stays.

    Ranks seldom meet in the row of a rare word, so a text made largely of those has nothing to make up for.
    """
    is_damped = counts[counts * settings.epochs >= COMMON_VISITS].sum() > COMMON_SHARE * counts.sum()
    factor = RAISE if ranks > 1 and is_damped else 1
    return max(settings.first_alpha, min(factor * settings.first_alpha, HIGHEST * settings.usual_alpha))


class Cluster:
    """What train.py calls in place of one machine's steps."""

    def __init__(self, leader: Leader) -> None:
        self.leader = leader

    def text(self, settings: Settings, run: RunOptions) -> Text:
        return cast(Text, self.leader.call("open", settings, run))

    def prepare(self, choose: Callable[[Vocabulary], Vocabulary], progress: Progress) -> Prepared:
        return cast(Prepared, self.leader.call("prepare", choose=choose, progress=progress))

    def model(self, settings: Settings) -> Model:
        return cast(Model, self.leader.call("make_model", settings))

    def executor(self, model: Model) -> Executor:
        return cast(Executor, self.leader.call("make_executor", model.is_given))


class Member:
    """One rank's share of the run. The settings are rank 0's, except those that concern its own machine."""

    def __init__(self, ranks: Ranks, corpus: Corpus, options: dict[str, Any], stack: ExitStack) -> None:
        self.ranks, self.corpus, self.options, self.stack = ranks, corpus, options, stack
        self.leader, self.signals = Leader(ranks, self), HeldSignals()

    def open(self, settings: Settings, run: RunOptions) -> Text:
        self.settings, self.run = self._on_this_machine(settings), run
        if not self.ranks.is_first:
            self.stack.enter_context(thread_limit(self.options.get("threads")))
        self.text = Share(self.ranks, self.corpus, self.settings, run.mpi_local)
        return self.text

    def prepare(
        self, choose: Callable[[Vocabulary], Vocabulary] = lambda found: found, progress: Progress = ignore
    ) -> Prepared:
        read, dealt = (self.stack.enter_context(scratch_file(self.settings.temp_dir)) for _ in range(2))
        self.prepared, self.part = prepare_shares(
            self.ranks,
            self.text,
            (read, dealt),
            choose,
            progress,
            needs_checksum=self.run.checkpoint is not None,
            needs_line_lengths=self.settings.window_shape == "line",
        )
        return self.prepared

    def make_model(self, settings: Settings) -> Model:
        self.settings = replace(
            self._on_this_machine(settings),
            alpha=raised_alpha(settings, self.prepared.counts, self.ranks.count),
        )
        self.model = ShardedModel(self.prepared, self.settings, self.leader)
        return self.model

    def make_executor(self, is_given: Mask | None) -> Executor:
        self.model.is_given, settings = is_given, self.settings
        margin = Sampling.of(self.prepared, settings).margin
        schedule, make_worker = build(self.model, self.prepared)
        deal(self.ranks, self.part, cast(SpreadIds, self.prepared.ids), schedule, margin)
        kind = LeadingExecutor if self.ranks.is_first else Sharded
        self.executor = kind(
            make_worker, schedule, settings.threads, self.ranks, settings.size, self.run.mpi_memory
        )
        if self.run.checkpoint is not None and not self.ranks.is_first:
            self.stack.enter_context(self.signals)
        return self.executor

    def train(self, epoch: int, start: int) -> None:
        """For the ranks after the first. A signal takes effect here, once rank 0 has saved a checkpoint."""
        self.signals.deliver()
        pause = threading.Event()
        for _ in self.executor.run(self.executor.schedule.epoch(epoch), start, pause):
            if self.signals.caught is not None:
                pause.set()

    def read(self, name: str, numbers: Numbers) -> Floats:
        return read_rows(self.ranks, self.model.arrays()[name], numbers)

    def write(self, name: str, numbers: Numbers, values: Floats | None = None) -> None:
        write_rows(self.ranks, self.model.arrays()[name], numbers, values)

    def is_finite(self) -> bool:
        has_failed = np.array([not Model.is_finite(self.model)])
        self.ranks.add_up(has_failed)
        return not has_failed[0]

    def _on_this_machine(self, settings: Settings) -> Settings:
        threads = self.options.get("threads") or usable_cores()
        return replace(settings, threads=threads, temp_dir=self.options.get("temp_dir"))


class LeadingExecutor(Sharded):
    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        order(self.ranks, "train", epoch.number, start)
        yield from super().run(epoch, start, pause)
