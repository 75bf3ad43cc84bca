"""How a setting is declared. Its checks, its option, its help and its keyword in the stub follow from that.

    @dataclass(frozen=True, kw_only=True)
    class Settings(Declared):
        window: int = setting(5, "The furthest context word.", low=1, c_name="window", inherited=True)

The field's type says what it takes: bool, int, float, str, PathLike, or one of them `| None`. A Sequence is
an option that may be repeated, and takes one bare value too. A Collection[str] is a list of words, which the
command line reads from a file. A rule between several settings goes in the class's `__post_init__`.
"""

import math
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack, get_args, get_origin

from w2v.errors import SettingError, option
from w2v.limits import check_choice, check_range
from w2v.synonyms import advice

# Headings in --help that several commands use. Any other text makes a heading of its own.
COMMON = "Common options"
MODEL = "Model"
VOCABULARY = "Vocabulary"
OUTPUTS = "Outputs"
READING = "Reading the text"
RUNNING = "Running"

Value = TypeVar("Value")
Built = TypeVar("Built", bound="Declared")


class Details(TypedDict, total=False):
    """What a declaration may say besides the default and the help."""

    low: float  # the range of a number, ends included; from 0 up unless given
    high: float
    choices: Collection[str]
    needs: str  # a setting without which this one must keep its default
    inherited: bool  # a continued model keeps it, unless it is given again
    recorded: bool  # it shapes the result, so a resumed run must repeat it; True unless given

    # The rest concern only the command line, where min_count is --min-count.
    group: str  # the heading in --help; MODEL unless given
    c_name: str  # the C tools' name: "iter" adds -iter and --iter. A switch with one takes 0 or 1
    flag: str  # in place of the option that the field's name gives
    negatable: bool  # a switch that also has --no-NAME
    unit: Literal["bytes", "seconds"]  # typed as 4G or 5m
    metavar: str
    shown_default: str  # where the default value would not explain itself
    python_only: bool


class Setting(NamedTuple):
    """A declaration, as its readers see it."""

    name: str
    kind: type  # of the value, or of each item: bool, int, float, str or os.PathLike
    container: type | None  # Sequence or Collection
    is_optional: bool
    default: Any  # None if it is computed
    help: str
    details: Details


def setting(default: Value, help: str, **details: Unpack[Details]) -> Value:
    """A dataclass field that is a setting. `help` is a sentence that makes sense alone."""
    return field(default=default, metadata={"help": help, "details": details})


def computed_setting(default: Callable[[], Value], help: str, **details: Unpack[Details]) -> Value:
    """A setting whose default depends on the machine."""
    return field(default_factory=default, metadata={"help": help, "details": details})


@dataclass(frozen=True, kw_only=True)
class Declared:
    """The base of every class of settings. An instance holds only checked, immutable values."""

    def __post_init__(self) -> None:
        declared = declarations(type(self))
        for name, declaration in declared.items():
            object.__setattr__(self, name, _checked(declaration, getattr(self, name)))
        for name, declaration in declared.items():
            needed = declaration.details.get("needs")
            if needed and getattr(self, name) != declaration.default and not getattr(self, needed):
                raise SettingError(f"{option(name)} needs {option(needed)}")


def declarations(*classes: type[Declared]) -> dict[str, Setting]:
    """The settings of these classes, by name."""
    return {
        each.name: Setting(
            each.name,
            *_read_type(each.type),
            default=None if each.default is MISSING else each.default,
            **each.metadata,
        )
        for cls in classes
        for each in fields(cls)
    }


def inherited_names(cls: type[Declared]) -> list[str]:
    """The settings that a continued model keeps."""
    return [name for name, each in declarations(cls).items() if each.details.get("inherited")]


def recorded_names(cls: type[Declared]) -> list[str]:
    """The settings that a resumed run must repeat."""
    return [name for name, each in declarations(cls).items() if each.details.get("recorded", True)]


def checked(keywords: Mapping[str, Any], *classes: type[Declared]) -> dict[str, Any]:
    """A caller's keywords, each checked by itself and safe to use twice. No defaults are added."""
    declared = declarations(*classes)
    for name in keywords:
        if name not in declared:
            raise SettingError(f"there is no setting {name}{advice(name, declared, _as_keyword)}")
    return {name: _checked(declared[name], value) for name, value in keywords.items()}


def build(cls: type[Built], keywords: Mapping[str, Any]) -> Built:
    """Like `cls(**keywords)`, but an unknown name, or another tool's, gets an error that names ours."""
    return cls(**checked(keywords, cls))


def split(
    cls: type[Built], keywords: Mapping[str, Any], *others: type[Declared]
) -> tuple[Built, dict[str, Any]]:
    """For a function that takes several classes' settings: `cls` built, and the others' keywords, checked."""
    rest = checked(keywords, cls, *others)
    own = {name: rest.pop(name) for name in declarations(cls) if name in rest}
    return cls(**own), rest


def _as_keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


def _read_type(annotation: Any) -> tuple[type, type | None, bool]:
    """The kind of value; what holds them, if there are several; whether None will do."""
    members = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    is_optional = NoneType in members
    if os.PathLike[str] in members:
        return os.PathLike, None, is_optional
    (member,) = set(members) - {NoneType}
    if container := get_origin(member):
        return get_args(member)[0], container, is_optional
    return member, None, is_optional


def _checked(declaration: Setting, value: Any) -> Any:
    if value is None and declaration.is_optional:
        return None
    if declaration.container is None:
        return _checked_item(declaration, value)
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        if declaration.container is Collection:
            raise SettingError(f"{option(declaration.name)} must be a list of words, not {value!r}")
        value = [value]
    return tuple(_checked_item(declaration, item) for item in value)


def _checked_item(declaration: Setting, value: Any) -> Any:
    """The value as a plain Python object, so that a NumPy scalar goes no further."""
    name, kind, details = declaration.name, declaration.kind, declaration.details
    if kind is os.PathLike:
        if not isinstance(value, str | os.PathLike):
            raise SettingError(f"{option(name)} must be a path, not {type(value).__name__}")
        return value
    if kind is bool:
        if not isinstance(value, Hashable) or value not in {True, False}:
            raise SettingError(f"{option(name)} must be True or False, not {value!r}")
    elif kind in (int, float):
        check_range(name, value, kind(details.get("low", 0)), details.get("high", math.inf))
    elif "choices" in details:
        check_choice(name, value, details["choices"])
    elif not isinstance(value, str):
        raise SettingError(f"{option(name)} takes text, not {value!r}")
    return kind(value)
