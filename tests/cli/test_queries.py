import json
import os
import subprocess
from pathlib import Path

import pytest

from helpers import BIN, shell, write


@pytest.fixture(autouse=True)
def vectors(in_empty_folder):
    write("v", "</s> 1 0 0\nman 1 0 0\nwoman 3 4 0\nking 0 0 1\nqueen 0 3 4\nżółw -1 0 0\n")


def on_terminal(arguments, *exchanges):
    """Runs w2v on a pseudo-terminal. Each exchange waits for some output, and then types."""
    ours, theirs = os.openpty()
    with subprocess.Popen(
        ["timeout", "--foreground", "60", BIN / "w2v", *arguments], stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        os.close(theirs)
        screen = b""
        for expected, keys in exchanges:
            start = len(screen)
            while expected not in screen[start:]:
                screen += os.read(ours, 1)
            os.write(ours, keys)
    os.close(ours)
    assert process.returncode == 0
    return screen.decode()


@pytest.mark.posix("it needs a pseudo-terminal")
def test_the_forms_of_an_answer():
    assert shell("w2v distance v man --top 2").stdout == "man\twoman\t0.600000\nman\tking\t0.000000\n"
    assert json.loads(shell("gzip < v | w2v distance - man --top 1 --json").stdout) == {
        "query": "man",
        "results": [{"word": "woman", "score": 0.6}],
    }
    assert "  woman   0.600" in on_terminal(["distance", "v", "man"], (b"0.600", b""))


def test_a_batch_goes_on_after_an_unknown_word():
    result = shell("LC_ALL=C w2v distance v --top 1", "man\r\nqueeen\n\nŻÓŁW  king", status=1)
    assert [line.split("\t")[:2] for line in result.stdout.splitlines()] == [
        ["man", "woman"],
        ["ŻÓŁW  king", "queen"],
    ]
    assert "'queeen' is not in the vocabulary; did you mean 'queen'?" in result.stderr


@pytest.mark.posix("it needs the program `timeout`")
def test_a_piped_query_is_answered_before_the_pipe_closes():
    command = ["timeout", "60", BIN / "w2v", "distance", "v", "--top", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"man\n")
        assert process.stdout.readline().startswith(b"man\twoman")


@pytest.mark.posix("it needs a pseudo-terminal")
def test_the_prompt_completes_and_remembers():
    steps = (b"> ", b"qu\t\n"), (b"0.800", b""), (b"> ", b"\x1b[A\n"), (b"0.800", b""), (b"> ", b"\x04")
    assert on_terminal(["distance", "v", "--top", "1"], *steps).count("king") == 2


@pytest.mark.posix("it needs a pseudo-terminal")
def test_words_cannot_steer_the_terminal():
    write("v", "a 1 0\n\x1b[2J 1 0\n")
    assert "\\x1b[2J" in on_terminal(["distance", "v", "a"], (b"1.000", b""))


def test_all_among():
    write("list", "\ufeffking\r\nwoman\r\nmissing\r\n")
    result = shell("w2v distance v --all --among list --top 1 | cut -f 1,2")
    assert result.stdout.split() == [
        "man",
        "woman",
        "woman",
        "king",
        "king",
        "woman",
        "queen",
        "king",
        "żółw",
        "king",
    ]
    assert "1 of 3 listed words" in result.stderr


@pytest.mark.parametrize(
    "query", ["man woman king", "'woman - man + king'", "woman - man + king", "<<< 'man woman king'"]
)
def test_analogy(query):
    assert shell(f"w2v analogy v --top 1 {query}").stdout.split("\t")[1] == "queen"


def test_an_analogy_needs_three_words():
    assert "three words" in shell("w2v analogy v man woman", status=1).stderr


def test_where_the_questions_come_from():
    write("q", ": family\nman woman king queen\nman woman queen żółw\n")
    assert "(1 / 2)" in shell("w2v compute-accuracy v < q").stdout
    assert "(0 / 0)" in shell("w2v compute-accuracy v 4 --questions q").stdout
    assert "bundled" in shell("w2v compute-accuracy v < /dev/null").stderr
    assert " 19544 " in shell("w2v compute-accuracy v --questions words < q").stdout
    assert "stdin holds no" in shell("true | w2v compute-accuracy v", status=1).stderr
    record = json.loads(shell("w2v compute-accuracy v --json --min-accuracy 51 < q", status=1).stdout)
    assert record["total"] == {"correct": 1, "seen": 2, "total": 2, "accuracy": 50, "coverage": 100}
    shell("w2v compute-accuracy v --min-accuracy 50 --method mul < q")


def test_similarity():
    write("pairs", "man woman 5\nking queen 9\nman king 1\nman x 1\n")
    assert shell("w2v similarity v pairs | cut -f 1,2,4,5").stdout == "pairs\t1.0000\t3\t4\n"
    assert shell("w2v similarity v", "man woman\nman x\n", status=1).stdout == "man\twoman\t0.600000\n"


def test_embed_stays_line_for_line():
    assert shell("w2v embed v", "man woman\n\nunknown\r\nking").stdout == "2 2 0\n0 0 0\n0 0 0\n0 0 1\n"
    assert shell("w2v embed v --label --pool sum", "man woman\n").stdout == "man woman 4 4 0\n"


def test_convert_through_pipes():
    write("list", "queen\nwoman\n")
    result = shell("w2v convert v - --to binary | w2v convert - - --words list --normalize --limit 4")
    assert result.stdout == "1 3\nwoman 0.6 0.8 0\n"
    assert "also an input" in shell("w2v convert v v", status=1).stderr
    shell("echo kept > log; w2v convert v /dev/stdout --limit 1 --to glove >> log")
    assert Path("log").read_text() == "kept\n</s> 1 0 0\n"


def test_info():
    write("odd", b"a 3 4\na 1 1\nb c 0 0\n\xd0 0 1\n")
    facts = json.loads(shell("w2v info odd --json").stdout)
    assert list(facts.values()) == ["glove", 3, 2, 0, 1, 5, 1, 1, 1, 1]
    assert "line 7" in shell("echo 'x 1' >> v; w2v info v", status=1).stderr


@pytest.mark.parametrize("command", ["convert v out.npy --words", "train v -o out.npy --keep-words"])
def test_a_word_list_is_not_lost_to_the_second_file_of_an_output(command):
    assert "also an input" in shell(f"w2v {command} {write('out.words.txt', 'man')}", status=1).stderr


def test_only_the_first_unknown_words_get_suggestions_and_case_is_reported_once():
    result = shell("w2v distance v --top 1", "queeen\n" * 30 + "KING\nMan\n", status=1)
    assert (result.stderr.count("Error"), result.stderr.count("did you mean")) == (30, 10)
    assert "'KING' is not in the vocabulary, and was read as 'king'; 2 words in all" in result.stderr


@pytest.mark.posix("it needs a pseudo-terminal")
def test_distance_takes_signs_at_a_prompt_without_readline(monkeypatch):
    write("lacking/readline.py", "raise ImportError")
    monkeypatch.setenv("PYTHONPATH", "lacking")
    steps = (b"> ", b"king - man + woman\n"), (b"queen", b""), (b"> ", b"\x04")
    assert "Tab" not in on_terminal(["distance", "v", "--top", "1"], *steps)


def test_an_expression_needs_no_quotes_and_a_low_score_is_left_out():
    assert shell("w2v distance v king - man + woman --min-score 0.9 | cut -f 2").stdout == "queen\n"


def test_the_c_name_adds_up_the_words_of_a_phrase():
    write("v", "hard 1 0\ndrive 0 1\nhard_drive -1 0\nsum 1 1\n")
    assert "sum\t\t1.000000" in shell("distance v", "hard drive\n").stdout


@pytest.mark.posix("it needs a pseudo-terminal")
def test_one_ctrl_d_leaves_embed():
    on_terminal(["embed", "v"], (b"", b"king\n"), (b"0 0 1", b"\x04"))
    on_terminal(["embed", "v"], (b"", b"\x04"))


@pytest.mark.posix("it needs a pseudo-terminal")
def test_wide_and_combining_characters_stay_aligned():
    write("v", "a 1 0\n猫猫 1 0\nक\u0941 0 1\n")
    screen = on_terminal(["distance", "v", "a"], (b"0.000", b""))
    assert "  猫猫   1.000" in screen
    assert "  क\u0941      0.000" in screen
