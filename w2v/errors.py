"""The errors that w2v raises. Each message is meant for the user, and names the remedy where there is one."""

from collections.abc import Callable


def _as_argument(name: str, value: object) -> str:
    return name if value is None else f"{name}={value!r}"


_spell: Callable[[str, object], str] = _as_argument


def option(name: str, value: object = None) -> str:
    """A setting as this user would type it, for messages: min_count=1 in Python, --min-count 1 in a shell."""
    return _spell(name, value)


def spell_options_with(spell: Callable[[str, object], str]) -> None:
    """For the command line, which has its own spelling of each setting."""
    global _spell
    _spell = spell


class W2VError(Exception):
    """The base of all of them."""


class SettingError(W2VError, ValueError):
    """A setting is out of range, or contradicts another."""


class InputError(W2VError, ValueError):
    """Input is missing, damaged or unfit for the job."""


class OutputError(W2VError):
    """An output cannot be written. Whatever stood at its path is untouched."""


class DivergedError(W2VError, ArithmeticError):
    """Training blew up, and gave no vectors."""


class UnknownWordError(InputError, KeyError):
    """A query has a word without a vector."""

    def __init__(self, word: str, close: list[str] | None = None) -> None:
        hint = f"; did you mean {', '.join(map(repr, close))}?" if close else ""
        super().__init__(f"{word!r} is not in the vocabulary{hint}")
        self.word, self.close = word, close or []

    def __reduce__(self) -> tuple[object, ...]:
        """By default a pickle would pass the message as the word."""
        return type(self), (self.word, self.close), vars(self)

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote it


class W2VWarning(UserWarning):
    """Something odd, that has a sensible reading."""
