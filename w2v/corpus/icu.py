"""Finds ICU's C functions in the library that icu4py brings.

icu4py's own classes hold the GIL and make a Python object of each word, so they could use only one core.
"""

import ctypes
from pathlib import Path

import icu4py
from icu4py import breakers

from w2v.errors import W2VError


def address_of(function: str) -> int:
    # A search in the extension also covers the libraries that it links to, unless they are DLLs.
    bundled = Path(icu4py.__file__).parent.with_name("icu4py.libs").glob("icuuc*.dll")
    library = ctypes.CDLL(str(next(bundled, breakers.__file__)))
    # ICU appends its version to each name, unless it was built not to.
    for name in (f"{function}_{icu4py.icu_version_info[0]}", function):
        if found := getattr(library, name, None):
            return ctypes.cast(found, ctypes.c_void_p).value or 0
    raise W2VError(f"this build of icu4py does not export ICU's {function}; install its wheel from PyPI")
