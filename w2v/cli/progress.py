"""Shows the library's events on stderr."""

import sys
import time
from typing import TYPE_CHECKING, Any, Self

import click

from w2v.errors import option
from w2v.events import (
    Chosen,
    Counted,
    EpochEnded,
    Event,
    Grown,
    Lengthened,
    PhrasesFound,
    Reading,
    Training,
    Working,
)

if TYPE_CHECKING:
    from tqdm import tqdm

BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Reporter:
    """Level 0 is silent, 1 gives a closing summary, and 2 adds each epoch's loss and, on a terminal, bars."""

    def __init__(self, level: int, unit: str = "words") -> None:
        self.level, self.unit = level, unit
        self.started = time.perf_counter()
        self.counted: Counted | None = None
        self.remarks = ""  # for the summary
        self.bar: tqdm[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._close_bar()
        if error is None and self.level >= 1 and (counted := self.counted):
            click.echo(
                f"Read {counted.tokens:,} tokens, kept {counted.kept_tokens:,}; "
                f"vocabulary {counted.words:,} words{self.remarks}; "
                f"{time.perf_counter() - self.started:.1f} s",
                err=True,
            )

    def __call__(self, event: Event) -> None:
        match event:
            case Reading():
                self._show(event.tokens, "", "Reading", unit=" tokens", unit_scale=True)
            case Counted():
                self.counted = event
                self._close_bar()
            case Grown():
                self.remarks += f", {event.new_words:,} of them new"
            case Lengthened():
                self.remarks += f"; {event.epochs} epochs, because each word has little text"
            case Chosen() if self.level >= 1:
                flags = (option(name, value) for name, value in event.settings.items())
                click.echo(f"Preset {event.preset}: {' '.join(flags)}", err=True)
            case PhrasesFound() if self.level >= 1:
                self._close_bar()
                click.echo(
                    f"Pass {event.number}: {event.phrases:,} phrases among {event.pairs:,} distinct pairs; "
                    f"{event.tokens:,} tokens of {event.words:,} words",
                    err=True,
                )
            case EpochEnded() if self.level >= 2:
                line = f"Epoch {event.epoch}: {self._state(event)}"
                if event.accuracy is not None:
                    line += f", accuracy {event.accuracy:.2f}%"
                if event.perplexity is not None:
                    line += f", perplexity {event.perplexity:.2f}"
                if self.bar is None:
                    click.echo(line, err=True)
                else:
                    self.bar.write(line, sys.stderr)
                    if event.fraction == 1:  # the vectors may follow on the same terminal
                        self._close_bar()
            case Training():
                self._show(event.fraction, self._state(event), "Training", total=1, bar_format=BAR)
            case Working():
                layout = BAR if event.total else "{desc} {elapsed}, step {n}"
                self._show(event.done, "", event.task, total=event.total, bar_format=layout)

    def _show(self, done: float, state: str, task: str, **style: Any) -> None:
        if self.level < 2 or not sys.stderr.isatty():
            return
        if self.bar is None or self.bar.desc != task:
            from tqdm import tqdm

            self._close_bar()
            self.bar = tqdm(desc=task, leave=False, dynamic_ncols=True, miniters=0, **style)
        self.bar.set_postfix_str(state, refresh=False)
        self.bar.update(done - self.bar.n)

    def _close_bar(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None

    def _state(self, event: Training) -> str:
        speed = f"{event.words_per_second / 1e6:.2f}M {self.unit}/s"
        if event.bytes_exchanged is not None:
            speed += f", {event.bytes_exchanged / 1e6:,.0f} MB exchanged"
        return f"loss {event.loss:.4f}, rate {event.alpha:.5f}, {speed}"
