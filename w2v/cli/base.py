"""What every command shares: its set-up, its threads, and how its options are spelled."""

import atexit
import gc
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from w2v.cli.endings import end_on_signals, endings
from w2v.cli.help import format_options
from w2v.cli.output import warn
from w2v.cli.quiet import QUIET_KEY
from w2v.cli.spelling import as_option, refuse_other_name
from w2v.corpus.options import CorpusOptions
from w2v.errors import W2VWarning, spell_options_with
from w2v.io.lines import check_codec
from w2v.io.system import expand_path, prepare_streams, visible_cores
from w2v.parallel import thread_count, thread_limit
from w2v.settings import RUNNING, declarations

THREADS_KEY = "w2v.threads"
# At difflib's 0.6, the two dashes that all options share make --errors a match for --neighbours.
TYPO_SIMILARITY = 0.7


class Program(click.Command):
    """What the shell can start: `w2v` itself, or one command under a name of the C tools."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings = {"help_option_names": ["-h", "--help"]}

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Idle BLAS threads otherwise spin for a tenth of a second after NumPy loads, on our cores.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
        prepare_streams()
        sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 (the shell may have closed it)
        gc.set_threshold(1_000_000)  # commands make few cycles, and collecting is a tenth of a short run
        atexit.register(gc.freeze)
        end_on_signals()
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        warnings.simplefilter("always", W2VWarning)
        spell_options_with(as_option)
        # Click would take a word such as * for a pattern too, and $x or %x% for a variable.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with endings():
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with endings():
            return self.run(context)

    def run(self, context: click.Context) -> Any:
        return super().invoke(context)


class Command(Program):
    """A command that does a job."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        declared = {param.name for param in self.params}
        self.params += [option for option in _running_options() if option.name not in declared]

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not context.resilient_parsing:
            self._refuse_unknown_options(context, args)
        remaining = super().parse_args(context, args)
        for param in self.params:
            if isinstance(param.type, click.Path) and context.params.get(str(param.name)):
                context.params[str(param.name)] = _expanded(context.params[str(param.name)])
        return remaining

    def run(self, context: click.Context) -> Any:
        if "encoding" in context.params:  # even if this run reads no text
            check_codec(context.params["encoding"], context.params["errors"])
        threads = context.params.get("threads", context.meta.get(THREADS_KEY))
        _limit_blas_to_come(thread_count(threads))
        with thread_limit(threads):
            return super().run(context)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        format_options(self, context, formatter)

    def _refuse_unknown_options(self, context: click.Context, args: list[str]) -> None:
        """Click would read the typo -ouput as -o uput."""
        options = [option for option in self.get_params(context) if isinstance(option, click.Option)]
        known = [name for option in options for name in (*option.opts, *option.secondary_opts)]
        for arg in args[: args.index("--") if "--" in args else None]:
            name = arg.partition("=")[0]
            if name[:1] == "-" and name.lstrip("-")[:1].isalpha() and name not in known:
                refuse_other_name(context, name)
                from difflib import get_close_matches

                close = get_close_matches(name, known, n=1, cutoff=TYPO_SIMILARITY)
                advice = f" Did you mean {close[0]!r}?" if close else ""
                raise click.NoSuchOption(name, f"No such option {name!r}.{advice}", ctx=context)


def _running_options() -> list[click.Option]:
    """The options that every command takes. The threads reach the library through `thread_limit`."""
    threads = declarations(CorpusOptions)["threads"]
    return [
        _context_option(
            THREADS_KEY,
            ["--threads", "-threads"],
            type=int,
            metavar="N",
            show_default=threads.details["shown_default"],
            help=threads.help,
        ),
        _context_option(QUIET_KEY, ["-q", "--quiet"], is_flag=True, help="Report only warnings and errors."),
    ]


def _context_option(key: str, spellings: list[str], **attributes: Any) -> click.Option:
    """An option whose value goes to the context's `meta`, and not to the command's function."""
    option = click.Option(
        spellings,
        expose_value=False,
        callback=lambda context, _, value: context.meta.update({key: value}),
        **attributes,
    )
    vars(option)["heading"] = RUNNING
    return option


def _expanded(paths: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """Where one path is wanted, a pattern with several matches is left to the command."""
    if isinstance(paths, tuple):
        return tuple(found for path in paths for found in expand_path(path))
    found = expand_path(paths)
    return found[0] if len(found) == 1 else paths


def _limit_blas_to_come(threads: int) -> None:
    """NumPy and SciPy each bring a BLAS, which starts its threads as it loads."""
    if "numpy" not in sys.modules and 0 < threads < visible_cores():
        for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ[variable] = str(threads)
