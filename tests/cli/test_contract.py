"""Holds every command to docs/conventions.md. A new command needs a row in JOBS."""

import inspect
import json
import re
import shlex
import shutil
from collections import defaultdict
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import click
import pytest

import w2v
from helpers import as_text, topic_lines, write
from w2v import errors
from w2v.cli import main
from w2v.cli.spelling import as_option


class Job(NamedTuple):
    """The arguments of a small run, of which the first is an input; and the Python forms of the command."""

    arguments: str
    functions: str


JOBS = {
    "train": Job("text.txt -o out.bin --size 8 --epochs 1", "train"),
    "glove": Job("text.txt -o out.bin --size 8 --epochs 1", "glove"),
    "lsa": Job("text.txt -o out.bin --size 4", "lsa"),
    "doc2vec": Job("text.txt -o out.bin --size 8 --epochs 1", "doc2vec"),
    "lda": Job("text.txt -o out.bin --topics 2 --epochs 2", "lda"),
    "distill": Job("encoder text.txt -o out.bin", "distill"),
    "phrases": Job("text.txt -o out.txt", "find_phrases"),
    "lm": Job("text.txt -o out.bin --size 8 --epochs 1", "lm"),
    "score": Job("lm.npz text.txt", "LanguageModel.score LanguageModel.next_words"),
    "distance": Job("a.bin 0_1 --approximate", "Vectors.nearest Vectors.neighbours"),
    "analogy": Job("a.bin 0_1 0_2 1_1", "Vectors.analogy"),
    "embed": Job("a.bin text.txt -o out.bin", "embed embed_corpus"),
    "search": Job("a.bin text.txt 0_1", "DocumentIndex DocumentIndex.search"),
    "recommend": Job("a.bin --test text.txt", "recommend"),
    "translate": Job("a.bin b.bin --identical 0_1", "Translator.fit Translator.translate"),
    "plot": Job("a.bin 0_1 0_2 1_1 -o out.svg", "plot"),
    "compute-accuracy": Job("a.bin --questions questions.txt", "compute_accuracy"),
    "similarity": Job("a.bin ratings.txt", "similarity"),
    "compare": Job("a.bin b.bin", "compare Comparison.top"),
    "bias": Job("a.bin --groups 0.txt 1.txt --attributes 2.txt 3.txt", "bias"),
    "info": Job("a.bin", "describe"),
    "convert": Job("a.bin -o out.txt", "convert"),
    "retrofit": Job("a.bin --synonyms pairs.txt -o out.bin", "retrofit"),
}
COMMANDS = {name: main.get_command(None, name) for name in main.names}
RUNNABLE = [name for name in JOBS if name != "distill"]  # it needs an encoder, and has heavy tests of its own


def options_of(name):
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    return {spelling: option for option in options for spelling in option.opts}


def taking(spelling):
    return [name for name in RUNNABLE if spelling in options_of(name)]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    text = write(folder / "text.txt", as_text(topic_lines(lines=200)))
    for seed, name in enumerate(["a.bin", "b.bin"]):
        w2v.train(text, folder / name, size=8, epochs=20, sample=0, seed=seed, threads=1)
    w2v.lm(text, save_model=folder / "lm.npz", size=8, epochs=1, threads=1)
    for topic in range(4):
        write(folder / f"{topic}.txt", "".join(f"{topic}_{word}\n" for word in range(10)))
    write(folder / "pairs.txt", "0_1 1_1\n0_2 1_2\n")
    write(folder / "ratings.txt", "0_1 0_2 9\n0_1 1_2 2\n2_1 3_2 1\n")
    write(folder / "questions.txt", ": topics\n0_1 0_2 1_1 1_2\n")
    return folder


class Ended(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def run(inputs, capfd, monkeypatch):
    """Runs a command in this process, without the set-up that would outlast it (signals, the collector)."""
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    monkeypatch.setattr(errors, "_spell", as_option)

    def run(name, arguments):
        with pytest.raises(SystemExit) as ending:
            click.Command.main(main, [name, *shlex.split(arguments)], "w2v")
        return Ended(ending.value.code, *capfd.readouterr())

    return run


def test_every_command_has_a_job():
    assert list(JOBS) == main.names


@pytest.mark.parametrize("name", COMMANDS)
def test_the_options_that_go_together(name):
    spellings = options_of(name)
    assert {"--threads", "-threads", "--quiet", "-q"} <= spellings.keys()
    for together in [("--output", "-output", "-o"), ("--encoding", "--errors"), ("--limit", "--format")]:
        assert len({spelling in spellings for spelling in together}) == 1, together


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_has_an_example_and_names_what_may_be_repeated(name):
    assert re.search(rf"Examples?:\n +.*w2v {name} ", COMMANDS[name].help)
    repeatable = {option for option in options_of(name).values() if option.multiple}
    assert [option.name for option in repeatable if "repeat" not in option.help.lower()] == []


def test_an_option_takes_one_kind_of_value_in_all_commands():
    kinds = defaultdict(set)
    for name in COMMANDS:
        for spelling, option in options_of(name).items():
            kinds[spelling].add((option.is_flag, option.nargs, option.type.name.removesuffix(" range")))
    assert {spelling: each for spelling, each in kinds.items() if len(each) > 1} == {}


@pytest.mark.parametrize("name", COMMANDS)
def test_python_has_the_same_defaults(name):
    defaults = {option.name: option.to_info_dict()["default"] for option in options_of(name).values()}
    for function in JOBS[name].functions.split():
        for keyword in inspect.signature(attrgetter(function)(w2v)).parameters.values():
            if keyword.default not in (keyword.empty, None, ()) and defaults.get(keyword.name) is not None:
                assert keyword.default == defaults[keyword.name], (function, keyword.name)


@pytest.mark.filterwarnings("ignore::w2v.W2VWarning")
class TestRuns:
    @pytest.mark.parametrize("name", RUNNABLE)
    def test_a_quiet_run_gives_only_results(self, run, name):
        status, stdout, stderr = run(name, f"{JOBS[name].arguments} --quiet --threads 1")
        assert (status, stderr) == (0, "")
        assert bool(stdout) == ("--json" in options_of(name))  # the others' results are files
        assert any(Path().glob("out.*")) == (" -o " in JOBS[name].arguments)

    @pytest.mark.parametrize("name", taking("--json"))
    def test_json_is_an_object_on_each_line(self, run, name):
        status, stdout, _ = run(name, f"{JOBS[name].arguments} --json")
        records = [json.loads(line, parse_constant=pytest.fail) for line in stdout.splitlines()]
        assert status == 0
        assert {type(record) for record in records} == {dict}

    @pytest.mark.parametrize("name", RUNNABLE)
    def test_a_missing_input_is_a_failure_that_names_it(self, run, name):
        _input, _, rest = JOBS[name].arguments.partition(" ")
        status, stdout, stderr = run(name, f"absent {rest} --quiet")
        assert (status, stdout) == (1, "")
        assert re.fullmatch(r"Error: .*absent.*\n", stderr)
        assert not any(Path().glob("*out.*"))

    @pytest.mark.parametrize("name", [name for name in RUNNABLE if " -o " in JOBS[name].arguments])
    def test_an_output_that_cannot_be_written_is_a_failure_that_names_it(self, run, name):
        status, stdout, stderr = run(name, JOBS[name].arguments.replace("out.", "absent/out."))
        assert (status, stdout) == (1, "")
        assert re.fullmatch(r"Error: .*absent.*\n", stderr)

    @pytest.mark.parametrize("name", RUNNABLE)
    def test_a_bad_value_is_wrong_usage_that_names_the_option(self, run, name):
        wrong = {}
        for spelling, option in options_of(name).items():
            is_number = option.type.name.removesuffix(" range") in ("integer", "float")
            if is_number and spelling.startswith("--") and spelling != "--debug":  # as in C, any level goes
                for value in ["-1000", "nan"]:
                    status, stdout, stderr = run(name, f"{JOBS[name].arguments} {spelling}={value}")
                    if (status, stdout) != (2, "") or not any(each in stderr for each in option.opts):
                        wrong[f"{spelling}={value}"] = (status, stderr.splitlines()[-1:])
        assert wrong == {}

    @pytest.mark.parametrize("name", taking("--encoding"))
    def test_an_unknown_encoding_is_wrong_usage(self, run, name):
        status, _, stderr = run(name, f"{JOBS[name].arguments} --encoding klingon")
        assert status == 2
        assert "klingon" in stderr

    @pytest.mark.parametrize("name", [name for name in RUNNABLE if name != "score"])  # a model is a zip file
    def test_a_dash_reads_stdin(self, run, name, monkeypatch):
        first, _, rest = JOBS[name].arguments.partition(" ")
        with Path(first).open() as stdin:
            monkeypatch.setattr("sys.stdin", stdin)
            assert run(name, f"- {rest}").status == 0

    @pytest.mark.parametrize("name", [name for name in taking("-o") if name not in ("lda", "bias", "plot")])
    def test_a_dash_writes_stdout(self, run, name):
        """But for the commands that print other results there, and pictures, whose format is their suffix."""
        status, stdout, _ = run(name, re.sub(r"out\.\w+", "-", JOBS[name].arguments))
        assert status == 0
        assert len(stdout.splitlines()) >= 50

    @pytest.mark.parametrize("name", ["lsa", "doc2vec", "lda", "lm", "train"])
    def test_a_saved_model_is_reason_enough_to_train(self, run, name):
        assert run(name, JOBS[name].arguments.replace("-o out.bin", "--save-model model")).status == 0
        assert Path("model").exists()
