"""The loop of the query commands: arguments, piped lines, or a prompt."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import click

from w2v.cli.output import complain, write_answers
from w2v.errors import InputError
from w2v.io.columns import read_words
from w2v.io.lines import line_batches
from w2v.io.system import END_OF_INPUT
from w2v.printable import printable

if TYPE_CHECKING:
    from w2v.vectors.search.terms import Terms

Parsed = TypeVar("Parsed")

MOST_COMPLETIONS = 100
WRITTEN_TOGETHER = 1000  # answers


def check_stdin(*uses: str | None) -> None:
    """Stdin can serve only one of a command's inputs."""
    if uses.count("-") > 1:
        raise click.UsageError(
            "two inputs would both be read from stdin; name a file, or give the queries as arguments"
        )


def listed_words(path: str | None, encoding: str, errors: str) -> list[str] | None:
    return None if path is None else read_words(path, encoding, errors)


def query_batches(
    arguments: Sequence[str], words: Sequence[str], encoding: str, errors: str
) -> Iterable[Sequence[str]]:
    if arguments:
        return [arguments]
    return _prompt(words) if sys.stdin.isatty() else line_batches("-", encoding, errors)


def serve(
    batches: Iterable[Sequence[str]],
    terms: "Terms",
    parse: Callable[[str, "Terms"], Parsed],
    answer: Callable[[list[Parsed]], Iterable[Sequence[Any]]],
    as_json: bool,
) -> None:
    """Answers every query that can be parsed. Outside a prompt, any other makes the exit status 1."""
    failed = False
    for batch in batches:
        is_typed = isinstance(batch, Typed)
        if is_typed:
            terms.suggestions_left = 1
        texts, parsed = [], []
        for text in filter(None, (line.strip(" \t\r") for line in batch)):
            try:
                parsed.append(parse(text, terms))
                texts.append(text)
            except InputError as error:
                complain(error)
                failed = failed or not is_typed
        terms.report_case_matches()
        show(texts, answer(parsed), as_json)
    if failed:
        sys.exit(1)


def show(queries: Iterable[str], results: Iterable[Sequence[Any]], as_json: bool) -> None:
    answers = zip(queries, results, strict=True)
    while some := list(islice(answers, WRITTEN_TOGETHER)):
        write_answers(some, as_json)


class Typed(list[str]):
    """A line from the prompt."""


def _prompt(words: Sequence[str]) -> Iterator[Typed]:
    can_complete = _enable_completion(words)
    ending = f"{END_OF_INPUT} ends."
    click.echo(f"Tab completes a word, and {ending}" if can_complete else ending, err=True)
    while True:
        try:
            with redirect_stdout(sys.stdout if sys.stdout.isatty() else sys.stderr):
                line = input("> ")
        except EOFError:
            click.echo(err=True)
            return
        yield Typed([line])


def _enable_completion(words: Sequence[str]) -> bool:
    """False where Python was built without readline."""
    try:
        import readline
    except ImportError:
        return False
    matches: list[str] = []

    def complete(start: str, number: int) -> str | None:
        if number == 0:
            found = (word for word in words if word.startswith(start) and word == printable(word))
            matches[:] = islice(found, MOST_COMPLETIONS)
        return matches[number] if number < len(matches) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" \t")
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in str(readline.__doc__) else "tab: complete")
    return True
