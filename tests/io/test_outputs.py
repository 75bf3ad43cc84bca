import gzip
import os
from pathlib import Path

import pytest

from helpers import write
from w2v import OutputError
from w2v.io.outputs import at_once, committing, open_output


def test_a_failure_leaves_the_old_file_and_nothing_else():
    write("out", "old")
    with pytest.raises(KeyboardInterrupt), open_output("out") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out": "old"}


def test_it_takes_over_what_a_killed_run_left():
    write(".out.gz.partial", "x" * 1000)
    with open_output("out.gz") as stream:
        stream.write(b"new")
    assert {path.name: gzip.decompress(path.read_bytes()) for path in Path().iterdir()} == {"out.gz": b"new"}


def test_two_writers_do_not_mix():
    with open_output("out") as stream:
        stream.write(b"first")
        with at_once(), open_output("out") as other:
            other.write(b"the second")
        assert Path("out").read_text() == "the second"
    assert Path("out").read_text() == "first"


def test_links_and_permissions_survive():
    write("real", "old").chmod(0o600)
    Path("link").symlink_to("real")
    with open_output("link") as stream:
        stream.write(b"new")
    assert Path("link").is_symlink()
    assert (Path("real").read_text(), Path("real").stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["no/out"], "does not exist"),
        (["."], "is a folder"),
        (["./in"], "also an input"),
        (["linked"], "also an input"),
        (["a", "./a"], "another output"),
        (["-", "-"], "another output"),
    ],
)
def test_outputs_that_cannot_work_are_refused(outputs, message):
    os.link(write("in", "text"), "linked")
    with pytest.raises(OutputError, match=message), committing(outputs, ["in"]):
        pytest.fail("the work began")
