"""The Click option that follows from a setting's declaration."""

import os
import re
from collections.abc import Collection, Sequence
from typing import Any

import click

from w2v.cli.help import Decorator, grouped
from w2v.settings import MODEL, Setting

# The library checks paths, so that Python callers get the same messages. This type only completes them.
PATH = click.Path(allow_dash=True, readable=False)

DECIMAL = r"(\d+\.?\d*|\.\d+)"
SECONDS = {"s": 1, "m": 60, "h": 3600}
BYTES = {"M": 1 << 20, "G": 1 << 30}


def _seconds(text: str) -> float:
    if not (time := re.fullmatch(f"{DECIMAL}([smh]?)", text)):
        raise click.BadParameter(f"{text!r} is not a time such as 90s, 5m or 2h")
    return float(time[1]) * SECONDS[time[2] or "m"]


def _bytes(text: str) -> int:
    if not (size := re.fullmatch(f"{DECIMAL} ?(?:([MG])B?)?", text.upper())):
        raise click.BadParameter(f"{text!r} is not a size such as 500M or 4G")
    return int(float(size[1]) * BYTES[size[2] or "G"])


def _switch(value: str | bool) -> bool:
    try:
        return bool(int(value))
    except ValueError:
        raise click.BadParameter(f"{value!r} is not 0 or 1") from None


UNITS = {"seconds": {"type": _seconds, "metavar": "TIME"}, "bytes": {"type": _bytes, "metavar": "SIZE"}}
# A switch of the C tools takes 0 or 1. Without a value it means 1.
C_SWITCH: dict[str, Any] = {"type": _switch, "is_flag": False, "flag_value": True, "metavar": "[0|1]"}


def declared_option(setting: Setting) -> Decorator:
    details = setting.details
    flags = [details.get("flag", f"--{setting.name.replace('_', '-')}")]
    if c_name := details.get("c_name"):
        flags = list(dict.fromkeys([*flags, f"--{c_name}", f"-{c_name}"]))

    attributes: dict[str, Any] = {"help": setting.help}
    if setting.kind is not bool:
        attributes |= _value_attributes(setting)
    elif c_name:
        attributes |= C_SWITCH | {"show_default": str(int(setting.default))}
    elif details.get("negatable"):
        flags = [f"{flags[0]}/{_negated(flags[0])}"]
        attributes |= {"default": setting.default, "show_default": setting.default}
    elif setting.default:  # it can only be turned off, and its help says what that does
        flags = [_negated(flags[0])]
        attributes |= {"is_flag": True, "callback": lambda _context, _option, is_typed: not is_typed}
    else:
        attributes["is_flag"] = True
    if "metavar" in details:
        attributes["metavar"] = details["metavar"]
    if "shown_default" in details:
        attributes["show_default"] = details["shown_default"]
    return grouped(details.get("group", MODEL), click.option(*flags, setting.name, **attributes))


def _negated(flag: str) -> str:
    return f"--no-{flag.removeprefix('--')}"


def _value_attributes(setting: Setting) -> dict[str, Any]:
    details = setting.details
    if "unit" in details:
        return UNITS[details["unit"]]
    if setting.kind is os.PathLike:
        return {"type": PATH}
    if setting.container is Collection:
        return {"type": PATH, "help": f"{setting.help} The file has one on each line."}
    attributes: dict[str, Any] = {"default": setting.default, "multiple": setting.container is Sequence}
    if "choices" in details:
        return attributes | {"type": click.Choice(list(details["choices"]))}
    return attributes | {"type": setting.kind, "metavar": {int: "N", float: "X"}.get(setting.kind)}
