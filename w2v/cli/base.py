"""What every command shares: how options are spelled, and how a run ends."""

import atexit
import difflib
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from w2v.cli.help import format_options
from w2v.cli.output import warn
from w2v.cli.spelling import as_option, refuse_synonym
from w2v.errors import SettingError, W2VError, W2VWarning, spell_options_with
from w2v.io.system import CLOSED_PIPE_STATUS, STOP_SIGNALS, visible_cores
from w2v.parallel import thread_count, thread_limit

THREADS_KEY = "w2v.threads"


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        if not isinstance(self, click.Group) and all(param.name != "threads" for param in self.params):
            self.params.append(_threads_option())

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Idle BLAS threads otherwise spin for a tenth of a second after NumPy loads, on our cores.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
        sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 (the shell may have closed it)
        gc.set_threshold(1_000_000)  # commands make few cycles, and collecting is a tenth of a short run
        atexit.register(gc.freeze)
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores SIGHUP
                signal.signal(number, lambda number, _: sys.exit(128 + number))  # so that clean-up runs
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        warnings.simplefilter("always", W2VWarning)
        spell_options_with(as_option)
        return super().main(*args, **kwargs)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not isinstance(self, click.Group) and not context.resilient_parsing:
            self._refuse_unknown_options(context, args)
        with _endings():
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with _endings(), ExitStack() as stack:
            if not isinstance(self, click.Group):
                threads = context.params.get("threads", context.meta.get(THREADS_KEY))
                _limit_blas_to_come(thread_count(threads))
                stack.enter_context(thread_limit(threads))
            return super().invoke(context)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        format_options(self, context, formatter)

    def _refuse_unknown_options(self, context: click.Context, args: list[str]) -> None:
        """Click would read the typo -ouput as -o uput."""
        options = [option for option in self.get_params(context) if isinstance(option, click.Option)]
        known = [name for option in options for name in (*option.opts, *option.secondary_opts)]
        for arg in args[: args.index("--") if "--" in args else None]:
            name = arg.partition("=")[0]
            if name[:1] == "-" and name[1:2].isalpha() and name not in known:
                refuse_synonym(context, name)
                close = difflib.get_close_matches(name, known, n=1)
                raise click.NoSuchOption(name, possibilities=close, ctx=context)


def _threads_option() -> click.Option:
    """For a command that does not declare its own. The limit reaches the library through `thread_limit`."""
    return click.Option(
        ["--threads", "-threads"],
        type=int,
        metavar="N",
        show_default="the usable cores",
        help="Use at most this many threads.",
        expose_value=False,
        callback=lambda context, _, threads: context.meta.update({THREADS_KEY: threads}),
    )


def _limit_blas_to_come(threads: int) -> None:
    """NumPy and SciPy each bring a BLAS, which starts its threads as it loads."""
    if "numpy" not in sys.modules and 0 < threads < visible_cores():
        os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)


@contextmanager
def _endings() -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise click.UsageError(str(error)) from error
    except W2VError as error:
        raise click.ClickException(str(error)) from error
    except MemoryError as error:
        raise click.ClickException(f"out of memory. {error}".strip()) from error
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again at exit
        sys.exit(CLOSED_PIPE_STATUS)
