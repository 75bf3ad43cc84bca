"""Real ranks, started by mpiexec on this machine."""

import gzip
import json
import lzma
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import BIN, SAMPLE, as_text, purity, shell, topic_lines, write
from w2v.engine.checkpoint import Checkpoint

pytestmark = pytest.mark.heavy

LINES = sorted(topic_lines())  # so that each rank reads other topics
TRAIN = "w2v train -size 16 -threads 1 -sample 0 --mpi"


@pytest.fixture(autouse=True)
def corpus(in_empty_folder):
    write("corpus", as_text(LINES))


def assert_read_as_on_one_machine(paths, **options):
    """The checkpoint has the words in order, their counts, and a checksum of all the ids."""
    w2v.train(paths, size=4, epochs=1, checkpoint="alone.state", **options)
    alone, together = Checkpoint("alone.state"), Checkpoint("state")
    assert together.corpus == alone.corpus
    for ours, theirs in [
        (together.vocabulary, alone.vocabulary),
        (together.rare_words(), alone.rare_words()),
    ]:
        assert (ours.words, ours.counts.tolist()) == (theirs.words, theirs.counts.tolist())
    assert together.position.history[0].loss > 0


def test_three_ranks_learn_from_one_file_and_only_the_first_prints():
    result = shell(
        f"mpiexec -n 3 {TRAIN} corpus -o v.bin -iter 5 --checkpoint state --log log --save-context c.txt"
    )
    vectors, contexts = w2v.load("v.bin"), w2v.load("c.txt")
    assert purity(vectors) == 1
    assert vectors["0_1"] @ contexts["0_2"] > vectors["0_1"] @ contexts["1_2"] + 1
    assert np.array_equal(Checkpoint("state").matrix("inputs", (51, 16)), vectors.matrix)
    assert result.stderr.count("Read 20,000 tokens") == result.stderr.count("Epoch 5") == 1
    assert result.stderr.count("exchanged") == 5
    sent = [json.loads(line)["bytes_exchanged"] for line in Path("log").read_text().splitlines()]
    assert sent[0] > 0 and (np.diff(sent) > 0).all()
    assert_read_as_on_one_machine("corpus")


def test_files_of_any_kind_and_size_are_read_once():
    write("parts/a.gz", gzip.compress(as_text(LINES[:300]).encode()))
    write("parts/b", "")
    write("parts/c", "".join(f"\ufeff{' '.join(line)}\r\n\r\n" for line in LINES[300:400]) + "no end")
    write("parts/d.jsonl", "".join(json.dumps({"text": " ".join(line)}) + "\n" for line in LINES[400:500]))
    write("parts/e", " ".join(word for line in LINES[500:] for word in line))  # one line, over three ranks
    shell(f"mpiexec -n 4 {TRAIN} parts -o v.bin -iter 1 --checkpoint state")
    assert_read_as_on_one_machine("parts")


def test_each_machine_reads_its_own_folder():
    write("a/parts/text", as_text(LINES[:1800]))
    write("b/parts/text", as_text(LINES[1800:]))
    Path("c/parts").mkdir(parents=True)
    command = f"{TRAIN} parts -o ../v.bin -iter 3 --checkpoint ../state --window-shape line"
    shell(f"mpiexec -n 2 -wdir a {command} --mpi-local : -n 1 -wdir b {command} : -n 1 -wdir c {command}")
    assert purity(w2v.load("v.bin")) == 1
    assert_read_as_on_one_machine(["a/parts", "b/parts"])
    error = shell(f"mpiexec -n 1 -wdir a {command} : -n 1 -wdir b {command}", status=1).stderr
    assert "--mpi-local" in error and "rank 1" in error


def test_a_machine_needs_neither_tables_nor_the_words_to_keep():
    write("a/parts/rows.jsonl", json.dumps({"t": "a a a a a rare rarer"}) + "\n")
    write("a/keep", "rare\n")
    Path("b/parts").mkdir(parents=True)
    command = f"{TRAIN} parts --mpi-local --field t --keep-words keep -save-vocab words"
    shell(f"MPIEXEC_TIMEOUT=30 mpiexec -n 1 -wdir a {command} : -n 1 -wdir b {command}")
    assert Path("a/words").read_text().splitlines()[1:] == ["a 5", "rare 1"]


def test_python_with_both_architectures_and_losses_subwords_and_given_vectors():
    given = w2v.train("corpus", "given.bin", size=16, sample=0, epochs=3)
    write(
        "run.py",
        """
import w2v
from mpi4py import MPI
common = dict(mpi=True, size=16, sample=0, epochs=3, threads=2)
results = [
    w2v.train("corpus", "skipgram.bin", skipgram=True, hs=True, **common),
    w2v.train("corpus", "tree.bin", hs=True, negative=0, **common),
    w2v.train("corpus", "threads.bin", **common | dict(threads=8, epochs=32)),  # long enough for 8 workers
    w2v.train("corpus", "best.bin", preset="best", min_n=2, buckets=500, save_model="model.bin", **common),
    w2v.train("more", "frozen.bin", init_vectors="given.bin", freeze=True, **common),
]
for result in results:
    assert result is None if MPI.COMM_WORLD.rank else result.size == 16
""",
    )
    write("more", as_text([[*line, f"{line[0][0]}_new"] for line in LINES]))
    shell("mpiexec -n 2 python run.py")
    assert [purity(w2v.load(f"{name}.bin")) for name in ("skipgram", "tree", "threads", "best")] == [1] * 4
    np.testing.assert_allclose(w2v.load("model.bin").matrix, w2v.load("best.bin").matrix, atol=1e-6)
    frozen = w2v.load("frozen.bin")
    assert "0_new" in frozen
    assert all(np.array_equal(frozen[word], given[word]) for word in given.words[1:])


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        ("corpus --deterministic", "--deterministic does not work with --mpi", 2),
        ("corpus --classes 3", "--classes does not work with --mpi", 2),
        ("corpus --keep-words missing", "cannot read missing", 1),
        ("corpus broken.gz", "cannot read broken.gz", 1),  # only the last rank opens it
        ("corpus -alpha 1000", "diverged", 1),
    ],
)
def test_an_error_ends_all_ranks_with_one_message(arguments, message, status):
    write("broken.gz", gzip.compress(b"a b c\n" * 100)[:-10])
    result = shell(f"mpiexec -n 3 {TRAIN} {arguments} -o v.bin -q", status=status)
    assert result.stderr.count("Error") == 1 and message in result.stderr
    assert result.stdout == ""
    assert sorted(path.name for path in Path().iterdir()) == ["broken.gz", "corpus"]


@pytest.mark.parametrize("architecture", ["--skipgram", "--cbow"])
def test_many_ranks_learn_as_well_as_one_machine(architecture):
    """Each rank corrects the same errors of the busy rows, and hears of the others' corrections late."""
    with lzma.open(SAMPLE) as sample:
        write("sample", sample.read(1_500_000))
    options = f"sample -o v.bin {architecture} -size 32 -iter 3 -threads 1"
    shell(f"w2v train {options} --log alone")
    shell(f"mpiexec -n 16 w2v train {options} --log together --mpi")
    alone, together = (json.loads(Path(log).read_text().splitlines()[-1]) for log in ("alone", "together"))
    assert together["loss"] < 1.1 * alone["loss"]


def test_a_machine_without_mpi_ends_the_job():
    command = f"{TRAIN} corpus -o v.bin"
    job = f"mpiexec -n 1 {command} : -n 1 env MPI4PY_LIBMPI=/missing {command}"
    result = shell(f"timeout -s KILL 30 {job}; status=$?; [ $status != 0 ] && [ $status != 137 ]")
    assert "finds no MPI library" in result.stderr


@contextmanager
def running(command):
    """Yields mpiexec, and the process id of its last rank, once there is a checkpoint."""
    script = f"echo $$ > pid$PMI_RANK; exec {command}"
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    with subprocess.Popen([BIN / "mpiexec", "-n", "3", "sh", "-c", script], env=environment) as job:
        try:
            deadline = time.monotonic() + 100
            while not Path("state").exists():
                assert job.poll() is None and time.monotonic() < deadline
                time.sleep(0.005)
            yield job, int(Path("pid2").read_text())
        finally:
            job.terminate()


@pytest.mark.parametrize(
    ("number", "resume_with"),
    [
        (9, f"mpiexec -n 2 {TRAIN}"),
        (signal.SIGINT, f"mpiexec -n 4 {TRAIN}"),
        (signal.SIGTERM, TRAIN[: -len("--mpi")]),
    ],
)
def test_a_killed_job_resumes_with_any_number_of_ranks(number, resume_with):
    write("v.bin", "old")
    options = "corpus -o v.bin -iter 12 --checkpoint state --log log -q"
    with running(f"{TRAIN} {options} --checkpoint-every 0s") as (job, last_rank):
        os.kill(last_rank, number)
        assert job.wait(10) != 0
    assert Path("v.bin").read_text() == "old"
    assert not Checkpoint("state").is_finished
    shell(f"{resume_with} {options} --resume")
    assert [json.loads(line)["epoch"] for line in Path("log").read_text().splitlines()] == [*range(1, 13)]
    assert purity(w2v.load("v.bin")) == 1
