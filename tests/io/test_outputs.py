import errno
import gzip
import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from helpers import write
from w2v import OutputError, W2VWarning
from w2v.io.inputs import open_source
from w2v.io.outputs import at_once, committing, open_live, open_output, scratch_file
from w2v.io.system import InUseError, rename_held

NEEDS_LINKS = pytest.mark.posix("on Windows it takes a special right to make a symbolic link")
NEEDS_MOUNTS = pytest.mark.posix("Windows mounts no single files")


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


@NEEDS_LINKS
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
        assert sorted(path.name for path in Path().iterdir()) == [".a.partial", ".b.partial", "checkpoint"]
    assert contents() == {"a": "new", "b": "new", "checkpoint": "new"}


@NEEDS_LINKS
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


@pytest.mark.posix("Windows has no device that is always full")
@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_blamed_on_its_own_file_and_commits_nothing():
    write("a", "old")
    with pytest.raises(OutputError, match="cannot write /dev/full: No space"), committing(["a", "/dev/full"]):
        save("a")
        with open_output("/dev/full") as full, open_output("b"), scratch_file():
            full.write(bytes(1 << 20))
    assert contents() == {"a": "old"}


@pytest.mark.posix("Windows has no device that is always full")
@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_log_warns_once():
    with pytest.warns(W2VWarning, match="going on without the log") as caught, open_live("/dev/full") as log:
        log(b"1\n")
        log(b"2\n")
    assert len(caught) == 1


@pytest.mark.posix("on Windows a reader may be refused while a file is renamed")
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


@NEEDS_MOUNTS
@pytest.mark.parametrize("old", ["o", "a longer old file"])
def test_a_mounted_file_is_overwritten_in_place(old, monkeypatch):
    inode = write("out", old).stat().st_ino
    monkeypatch.setattr(Path, "replace", fail_with(errno.EBUSY))
    save("out")
    assert (contents(), Path("out").stat().st_ino) == ({"out": "new"}, inode)


@NEEDS_MOUNTS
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


@NEEDS_MOUNTS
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


def test_many_writers_leave_one_whole_file():
    versions = [letter * 20_000 for letter in "abcd"]
    with ThreadPoolExecutor(len(versions)) as pool:
        list(pool.map(lambda version: save("out", version.encode()), versions * 25))
    assert contents() in [{"out": version} for version in versions]


def test_a_file_that_we_have_open_is_replaced():
    with open_source(write("out", "old")) as source, committing(["out"]):
        with at_once():
            save("out")
        assert (source.read(), Path("out").read_text()) == (b"old", "new")
    assert contents() == {"out": "new"}


def test_a_read_only_file_is_replaced_and_a_failure_leaves_nothing():
    write("out", "old").chmod(0o444)
    with pytest.raises(KeyboardInterrupt), open_output("out"):
        raise KeyboardInterrupt
    assert contents() == {"out": "old"}
    with committing(["out"]):
        save("out")
    assert (contents(), Path("out").stat().st_mode & 0o222) == ({"out": "new"}, 0)


@pytest.mark.windows("elsewhere an open file is simply replaced")
class TestAFileThatAProgramHasOpen:
    def test_is_refused_before_the_work(self, monkeypatch):
        monkeypatch.setattr("w2v.io.system.PATIENCE_SECONDS", 0.05)
        refused = pytest.raises(OutputError, match="out: a program has it open")
        with write("out", "old").open(), refused, committing(["out"]):
            pytest.fail("the work began")
        assert contents() == {"out": "old"}

    def test_is_waited_for(self):
        threading.Timer(0.2, write("out", "old").open().close).start()
        save("out")
        assert contents() == {"out": "new"}

    def test_does_not_cost_the_finished_work(self, monkeypatch):
        monkeypatch.setattr("w2v.io.system.PATIENCE_SECONDS", 0.05)
        write("out-new.txt", "earlier")
        with write("out.txt", "old").open(), pytest.raises(OutputError, match=r"new file is .*out-new1\.txt"):
            save("out.txt")
        assert contents() == {"out.txt": "old", "out-new.txt": "earlier", "out-new1.txt": "new"}


@pytest.mark.windows("elsewhere these are ordinary names")
@pytest.mark.parametrize("name", ["run-12:30.bin", "what?.bin"])
def test_a_name_that_windows_forbids_is_refused_before_the_work(name):
    with pytest.raises(OutputError, match="cannot write"), committing([name]):
        pytest.fail("the work began")
    assert contents() == {}


def test_the_longest_name():
    save("é" * 127)
    assert contents() == {"é" * 127: "new"}


def test_a_file_in_use_does_not_cost_the_other_outputs(monkeypatch):
    def rename_unless_open(descriptor, path, target):
        if target.name == "words.txt":
            raise InUseError
        rename_held(descriptor, path, target)

    monkeypatch.setattr("w2v.io.partial.rename_held", rename_unless_open)
    names = ["words.txt", "vectors.bin"]
    with pytest.raises(OutputError, match=r"words\.txt: a program has it open.*words-new"), committing(names):
        for name in names:
            with open_output(name) as stream:
                stream.write(name.encode())
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "words-new.txt": "words.txt",
        "vectors.bin": "vectors.bin",
    }
