"""What every command shares: its set-up, its threads, and how its options are spelled."""

import atexit
import gc
import os
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from w2v.cli.endings import end_on_signals, endings
from w2v.cli.help import format_options
from w2v.cli.output import warn
from w2v.cli.spelling import as_option, refuse_synonym
from w2v.corpus.options import CorpusOptions
from w2v.errors import W2VWarning, spell_options_with
from w2v.io.system import visible_cores
from w2v.parallel import thread_count, thread_limit
from w2v.settings import RUNNING, declarations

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
        end_on_signals()
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        warnings.simplefilter("always", W2VWarning)
        spell_options_with(as_option)
        return super().main(*args, **kwargs)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not isinstance(self, click.Group) and not context.resilient_parsing:
            self._refuse_unknown_options(context, args)
        with endings():
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with endings(), ExitStack() as stack:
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
            if name[:1] == "-" and name.lstrip("-")[:1].isalpha() and name not in known:
                refuse_synonym(context, name)
                from difflib import get_close_matches

                close = get_close_matches(name, known, n=1)
                raise click.NoSuchOption(name, possibilities=close, ctx=context)


def _threads_option() -> click.Option:
    """For a command that does not declare its own. The limit reaches the library through `thread_limit`."""
    option = click.Option(
        ["--threads", "-threads"],
        type=int,
        metavar="N",
        show_default="the usable cores",
        help=declarations(CorpusOptions)["threads"].help,
        expose_value=False,
        callback=lambda context, _, threads: context.meta.update({THREADS_KEY: threads}),
    )
    vars(option)["heading"] = RUNNING
    return option


def _limit_blas_to_come(threads: int) -> None:
    """NumPy and SciPy each bring a BLAS, which starts its threads as it loads."""
    if "numpy" not in sys.modules and 0 < threads < visible_cores():
        os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)
