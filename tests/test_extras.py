import sys

import pytest

import w2v
from helpers import write
from w2v.extras import require_extra


@pytest.mark.parametrize(
    ("complaint", "kind", "message"),
    [
        ("pyarrow requires NumPy 2.0 or newer, found 1.26.4", w2v.W2VError, "pip install 'pyarrow<26'"),
        ("a library is damaged", ImportError, "damaged"),
    ],
)
def test_a_pyarrow_that_refuses_this_numpy_gets_a_remedy(complaint, kind, message, monkeypatch, tmp_path):
    write("pyarrow.py", f"raise ImportError({complaint!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyarrow", raising=False)
    with pytest.raises(kind, match=message):
        require_extra("pyarrow", "tables", "reading a.csv")
