import errno
import gzip
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from helpers import write
from w2v import OutputError, W2VWarning
from w2v.io.outputs import at_once, committing, open_live, open_output, scratch_file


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


def save(path, content=b"new"):
    with open_output(path) as stream:
        stream.write(content)


def contents():
    return {path.name: path.read_text() for path in Path().iterdir()}


def fail_with(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def test_outputs_appear_when_the_outermost_job_ends():
    with committing(["a", "b"]):
        with committing(["a", None]):
            save("a")
        with at_once():
            save("checkpoint")
        save("b")
        assert sorted(contents()) == [".a.partial", ".b.partial", "checkpoint"]
    assert contents() == {"a": "new", "b": "new", "checkpoint": "new"}


def test_an_inner_job_is_checked_against_the_outer_one():
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("text", "a b")
    Path("link").symlink_to("in.zip")
    with committing(["link"]):
        with pytest.raises(OutputError, match="also an input"), committing([], ["in.zip:text"]):
            pytest.fail("the work began")
        save("a")
        with pytest.raises(OutputError, match="another output"):
            save("./a")


@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_blamed_on_its_own_file_and_commits_nothing():
    write("a", "old")
    with pytest.raises(OutputError, match="cannot write /dev/full: No space"), committing(["a", "/dev/full"]):
        save("a")
        with open_output("/dev/full") as full, open_output("b"), scratch_file():
            full.write(bytes(1 << 20))
    assert contents() == {"a": "old"}


@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_log_warns_once():
    with pytest.warns(W2VWarning, match="going on without the log") as caught, open_live("/dev/full") as log:
        log(b"1\n")
        log(b"2\n")
    assert len(caught) == 1


@pytest.mark.parametrize("has_locks", [True, False])
def test_the_name_always_holds_a_whole_file_under_many_writers(has_locks, monkeypatch):
    if not has_locks:
        monkeypatch.setattr("fcntl.flock", fail_with(errno.ENOSYS))
        monkeypatch.setattr("os.chmod", fail_with(errno.EPERM))
    versions = [bytes([letter]) * 20_000 for letter in b"abcd"]

    def save_often(content):
        for _ in range(50):
            save("out", content)
            assert Path("out").read_bytes() in versions

    with ThreadPoolExecutor(len(versions)) as pool:
        list(pool.map(save_often, versions))
    assert list(contents()) == ["out"]


@pytest.mark.parametrize("old", ["o", "a longer old file"])
def test_a_mounted_file_is_overwritten_in_place(old, monkeypatch):
    inode = write("out", old).stat().st_ino
    monkeypatch.setattr(Path, "replace", fail_with(errno.EBUSY))
    save("out")
    assert (contents(), Path("out").stat().st_ino) == ({"out": "new"}, inode)


def test_a_mounted_file_survives_a_full_disk(monkeypatch):
    def copy_a_little(source, target):
        target.write(source.read(2))
        fail_with(errno.ENOSPC)()

    write("out", "old")
    monkeypatch.setattr(Path, "replace", fail_with(errno.EBUSY))
    monkeypatch.setattr("shutil.copyfileobj", copy_a_little)
    with pytest.raises(OutputError, match="No space"):
        save("out", b"a longer new file")
    assert contents() == {"out": "old"}


def test_in_a_read_only_folder_only_a_writable_file_is_written(monkeypatch):
    real_open, folder = os.open, write("locked/out", "old").resolve().parent

    def open_outside(path, flags, *mode):
        if Path(path).parent == folder and flags & os.O_CREAT:
            fail_with(errno.EROFS)()
        return real_open(path, flags, *mode)

    monkeypatch.setattr(os, "open", open_outside)
    monkeypatch.setattr(Path, "replace", fail_with(errno.EXDEV))
    with committing(["locked/out"]):
        save("locked/out")
    assert Path("locked/out").read_text() == "new"
    with pytest.raises(OutputError, match="Read-only"), committing(["locked/other"]):
        pytest.fail("the work began")


def test_the_longest_name():
    save("é" * 127)
    assert contents() == {"é" * 127: "new"}
