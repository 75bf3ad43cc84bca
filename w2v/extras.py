"""Heavy libraries are extras, which the base install leaves out."""

from importlib import import_module
from importlib.util import find_spec

from w2v.errors import W2VError


def require_extra(module: str, extra: str, purpose: str, package: str | None = None) -> None:
    """Call it before any work. `package` is the name to install, where that is not the module's."""
    if find_spec(module) is None:
        package = package or module
        raise W2VError(
            f"{purpose} needs {package}: run `pip install {package}`, "
            f"or `pip install '.[{extra}]'` in a clone"
        )
    if module == "pyarrow":
        _check_pyarrow(purpose)


def _check_pyarrow(purpose: str) -> None:
    """From version 26 it refuses NumPy 1, but does not declare that, so pip installs the two together."""
    try:
        import_module("pyarrow")
    except ImportError as error:
        if "requires NumPy" not in str(error):
            raise
        raise W2VError(f"{purpose}: {error}; run `pip install 'pyarrow<26'`, or upgrade NumPy") from error
