"""Runs the examples of each page of the manual, as a reader would, and checks what they give."""

import io
import json
import lzma
import re
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import ROOT, SAMPLE, as_text, shell, topic_lines, write

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")

BLOCK = re.compile(r"^(<!-- not run: .+? -->\n)?```(sh|console|python)\n((?s:.*?))^```", re.MULTILINE)
TYPED = re.compile(
    r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE
)  # a command of a console block, with its further lines

# The pages' examples ask for these words. Each line of a made-up text keeps to one subject.
SUBJECTS = {
    "countries": "france italy spain germany russia paris rome madrid berlin moscow",
    "music": "violin cello viola piano flute harp oboe drum trumpet guitar",
    "pets": "cat dog puppy kitten rabbit hamster parrot pony goldfish tortoise",
    "space": "launching satellite rocket orbit shuttle moon probe booster comet planet",
    "medicine": "doctor physician patient medication surgeon clinic hospital therapy illness cure",
    "vehicles": "motorcycle bike car truck scooter engine wheel brake helmet tyre",
    "computers": "disk software printer keyboard modem server laptop monitor mouse file",
    "history": "philosopher tomb wealthy king queen temple castle empire priest knight",
    "women": "she woman her mother sister daughter aunt nurse dancer teacher",
    "men": "he man his father brother son uncle engineer captain lawyer",
}
WORDS = {subject: words.split() for subject, words in SUBJECTS.items()}


class Examples:
    """What a page's examples printed, and the names that its Python blocks left."""

    def __init__(self, page):
        self.outputs, self.names = {}, {}
        for excuse, language, code in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")):
            if excuse:
                continue
            if language == "python":
                with redirect_stdout(io.StringIO()) as printed:
                    exec(code, self.names)
                self.outputs[code] = printed.getvalue()
            else:
                for command in TYPED.findall(code) if language == "console" else [code]:
                    self.outputs[command] = shell(f"set -eo pipefail\n{command}").stdout

    def printed(self, fragment):
        """The output of the one example that holds this fragment."""
        [output] = [output for code, output in self.outputs.items() if fragment in code]
        return output

    def rows(self, fragment):
        return rows_of(self.printed(fragment))

    def answers(self, fragment, query):
        return [row[1] for row in self.rows(fragment) if row[0] == query]


def rows_of(text):
    return [line.split("\t") for line in text.splitlines()]


def rows_in(name):
    return rows_of(Path(name).read_text("utf-8"))


def subject_lines(count=2000, subjects=WORDS, seed=0):
    """Line n is on subject n, counting round and round. Earlier words are more frequent, as in real text."""
    random, lists = np.random.default_rng(seed), list(subjects.values())
    lines = []
    for number in range(count):
        words = lists[number % len(lists)]
        weights = 1 / np.arange(3, len(words) + 3)
        lines.append(random.choice(words, 12, p=weights / weights.sum()).tolist())
    return lines


def subject_of_line(number):
    """Of the line with this number, counted from 1."""
    return list(WORDS)[(int(number) - 1) % len(WORDS)]


def are_on(subject, words):
    return len(words) > 0 and set(words) <= set(WORDS[subject])


def nearest(file, word, top=3):
    return [found.word for found in w2v.load(file).nearest(word, top=top)]


def write_corpus():
    write("corpus.txt", as_text(subject_lines()))
    write("more.txt", as_text(subject_lines(500, seed=1)))


def write_vectors():
    write_corpus()
    w2v.train("corpus.txt", "vectors.bin", size=32, threads=1)


def write_posts(count=500):
    """Each post's id is its line number."""
    posts = [" ".join(line).capitalize() + "." for line in subject_lines(count)]
    write("posts.txt", "\n".join(posts))
    write("posts.csv", "id,text\n" + "".join(f"{number},{post}\n" for number, post in enumerate(posts, 1)))


def write_ratings():
    """Each user keeps to one genre. A film's id modulo 13 is its genre, which is 0 for 260 and 1196."""
    films = [[genre + 13 * number for number in (20, 92, *range(100, 118))] for genre in range(13)]
    random = np.random.default_rng(0)
    rows = [
        f"{user},{film},4.0,{time}\n"
        for user in range(650)
        for time, film in enumerate(random.choice(films[user % 13], 8, replace=False))
    ]
    write("ratings.csv", "userId,movieId,rating,timestamp\n" + "".join(random.permutation(rows)))


def write_languages():
    """Two samples of one language, whose "Spanish" is spelled backwards. Each word has its own company."""
    words = [f"word{number}" for number in range(300)]
    words[100], words[200], words[250] = asked = ["philosopher", "tomb", "wealthy"]
    company = np.random.default_rng(0).permutation(np.arange(300 * 8) % 300).reshape(300, 8)
    for seed, (name, step) in enumerate([("english.txt", 1), ("spanish.txt", -1)]):
        random = np.random.default_rng(seed)
        lines = random.permuted(company[random.integers(300, size=8000)], axis=1)
        write(name, as_text([[words[number][::step] for number in line] for line in lines]))
    pairs = [f"{word} {word[::-1]}\n" for word in words if word not in asked]
    write("test.txt", "".join(pairs[::5]))
    write("train.txt", "".join(pair for pair in pairs if pair not in pairs[::5]))


def write_communities():
    """`drive` and `windows` change their subject, and the words of the first bias test lean as it expects."""
    shared = WORDS | {"manners": ["thanks", "please", "regards", "cheers", "sorry", "hello"]}
    for seed, (name, subject) in enumerate([("computers.txt", "computers"), ("hobbies.txt", "vehicles")]):
        subjects = shared | {subject: ["drive", "windows", *WORDS[subject]]}
        write(name, as_text(subject_lines(3000, subjects, seed)))
    leanings = {
        "pleasant": ["rose", "love", "tulip", "peace", "daisy", "happy", "lily", "friend"],
        "unpleasant": ["flea", "abuse", "wasp", "filth", "moth", "grief", "roach", "poison"],
    }
    write("corpus.txt", as_text(subject_lines(3000, WORDS | leanings)))


def test_the_readme_shows_what_the_demo_prints():
    """The demo gets an environment script that installs nothing."""
    write("scripts/environment.sh", "root=$PWD; environment() { :; }")
    shutil.copy(ROOT / "scripts/demo", "scripts")
    write("data/sample.txt.xz", SAMPLE.read_bytes())
    printed = shell("scripts/demo 2>&1").stdout
    assert TYPED.findall(printed) == TYPED.findall((ROOT / "README.md").read_text("utf-8"))
    neighbours = {row[1] for row in rows_of(printed) if row[0] == "violin"}
    assert neighbours & {"violins", "viol", "viola", "cello", "stringed", "amati", "guarneri"}
    assert printed.count("king - man + woman\t") == 3


def test_word_vectors_guide():
    write("corpus.txt", lzma.decompress(SAMPLE.read_bytes()))
    page = Examples("guides/word-vectors.md")
    neighbours = page.answers("w2v distance", "violin")
    assert set(neighbours) & {"violins", "viol", "viola", "cello", "stringed"}
    assert page.printed("w2v.load").split()[::2] == neighbours[:3]
    assert len(page.rows("w2v analogy")) == 3
    assert (
        float(re.search(r"Total accuracy: (\S+)", page.printed("compute-accuracy").splitlines()[-2])[1]) > 5
    )
    assert Path("capitals.png").read_bytes().startswith(b"\x89PNG")
    assert nearest("vectors.parquet", "violin", 5) == neighbours


def test_search_guide():
    write_posts(3000)
    page = Examples("guides/search.md")
    assert are_on("medicine", page.answers("narrow.bin car doctor", "doctor"))
    assert are_on("vehicles", page.answers("grep", "car"))
    found = page.answers("w2v search", "launching a satellite")
    assert [subject_of_line(post) for post in found] == ["space"] * 4
    assert page.printed("DocumentIndex").split()[::2] == found
    related = rows_in("related.tsv")
    assert len(related) == 3 * 3000
    assert all(subject_of_line(post) == subject_of_line(other) for post, other, _ in related)


def test_recommendations_guide():
    write_ratings()
    page = Examples("guides/recommendations.md")
    hit_rates = {row[0]: float(row[1]) for row in page.rows("--test")}
    assert hit_rates["vectors"] > 0.6 > 0.2 > hit_rates["popular"]
    assert [int(film) % 13 for film in page.answers("items.bin 260", "260")] == [0, 0, 0]
    for name, count in [("related.tsv", 3 * 260), ("offers.tsv", 10 * 650)]:
        assert [int(row[0]) % 13 == int(row[1]) % 13 for row in rows_in(name)] == [True] * count
    returning, new = page.printed("w2v.recommend").splitlines()
    assert [int(film) % 13 for film in re.findall(r"\d+", returning)] == [0, 0, 0]
    assert new.endswith("True")


def test_translation_guide():
    write_languages()
    page = Examples("guides/translation.md")
    header, overall, *_ = page.rows("--test")
    assert float(overall[header.index("P@1")]) > 80
    assert page.answers("philosopher tomb --top", "tomb")[0] == "bmot"
    assert page.printed("Translator").split()[0] == "rehposolihp"
    assert [row[1] for row in rows_in("new.tsv")] == ["rehposolihp", "bmot", "yhtlaew"]


def test_comparing_guide():
    write_communities()
    page = Examples("guides/comparing.md")
    verdicts = {row[0]: row[4] for row in page.rows("drive windows thanks")}
    assert verdicts == {"drive": "changed", "windows": "changed", "thanks": "unclear"}
    assert {row[0] for row in rows_in("changed.tsv")[:2]} == {"drive", "windows"}
    assert Path("windows.png").read_bytes().startswith(b"\x89PNG")
    first_test = rows_of(page.outputs["w2v bias run-*.bin"])[0]
    assert float(first_test[1]) > 1 > 0.05 > float(first_test[2])
    leaning_to_she = {row[0] for row in page.rows("--axis") if float(row[1]) > 0}
    assert leaning_to_she == {"nurse", "dancer", "teacher"}
    assert page.printed("w2v.compare").split()[0] in ("drive", "windows")


@pytest.mark.heavy
def test_several_machines_guide():
    for part in range(2):
        write(f"parts/{part}.txt", as_text(subject_lines(seed=part)))
    page = Examples("guides/several-machines.md")
    assert are_on("countries", page.answers("w2v distance", "france"))
    assert are_on("countries", re.findall(r"word='(\w+)'", page.printed("train.py")))
    assert page.printed("train.py").count("\n") == 1  # from rank 0 alone


def test_migrating_guide():
    write_corpus()
    page = Examples("guides/migrating.md")
    assert are_on("countries", re.findall(r"(\w+)\t\t", page.printed("EXIT"))[:3])
    assert are_on("countries", page.answers("vectors.bin france", "france"))
    ours = re.findall(r"word='(\w+)'", page.printed("w2v.train"))
    assert are_on("countries", ours)
    assert re.findall(r"'(\w+)'", page.printed("KeyedVectors")) == ours
    assert are_on("history", page.answers("philosofer", "philosofer"))


def test_input_page():
    write("corpus.txt", as_text([[*line, "new", "york"] for line in subject_lines(10)] + subject_lines()))
    write("more.txt", "to new york\n" * 5)
    write("posts.jsonl", "".join(json.dumps({"title": a, "body": b}) + "\n" for a, b, *_ in subject_lines()))
    page = Examples("input.md")
    assert Path("more-phrased.txt").read_text("utf-8") == "to new_york\n" * 5
    assert "new_york" in w2v.load("vectors.bin")
    assert page.names["phrases"].passes[0][0].words == ("new", "york")


def test_training_page():
    write_corpus()
    write("edges.txt", as_text(topic_lines(words=20, lines=1000, length=2)))
    page = Examples("training.md")
    assert "violin" in page.answers("violinn", "violinn")
    assert [node[0] == other[0] for node, other, _ in rows_in("similar.tsv")] == [True] * 300
    for file in ("newer.bin", "adapted.bin", "vectors.bin"):
        assert are_on("music", nearest(file, "violin"))


def test_models_page():
    write_vectors()
    write("synonyms.txt", "cat violin\n")
    write("antonyms.txt", "cat kitten\n")
    write("lexicon.txt", "cat violin cello\n")
    page = Examples("models.md")
    for file in ("glove.bin", "lsa.bin"):
        assert are_on("countries", nearest(file, "france"))
    before, after = w2v.load("vectors.bin"), w2v.load("better.bin")
    assert after.similarity("cat", "violin") > before.similarity("cat", "violin")
    assert len(rows_in("scores.tsv")) == len(rows_in("kept.txt")) == 500
    assert are_on("music", set(page.answers("--next", "the violin")[:4]) - {"</s>"})
    in_keeping, odd = page.names["scores"].log_probabilities
    assert in_keeping > odd


def test_documents_page():
    write_vectors()
    write_posts()
    write("new-posts.txt", "Rocket, orbit, moon, satellite, comet and probe.\n")
    page = Examples("documents.md")
    for example in ("posts.bin 17", "--like 17"):
        assert {subject_of_line(post) for post in page.answers(example, "17")} == {subject_of_line(17)}
    assert {subject_of_line(post) for post in page.answers("w2v doc2vec", "launching a satellite")} == {
        "space"
    }
    assert w2v.load("new-posts.bin").matrix.any()
    largest_topic = page.rows("w2v lda")[0][-1].split()
    assert any(are_on(subject, largest_topic) for subject in WORDS)
    assert subject_of_line(page.names["index"].search("satellite")[0].id) == "space"


def test_vectors_page():
    write_vectors()
    write("ratings.txt", "cat dog 9\nviolin cello 8\ncat france 1\nviolin doctor 2\n")
    page = Examples("vectors.md")
    assert are_on("music", page.answers("vectors.bin france", "violin cello"))
    assert len(rows_in("neighbours.tsv")) == 10 * 100
    pair, rated = page.rows("w2v similarity")
    assert min(float(pair[2]), float(rated[1])) > 0.5
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")
    assert are_on("pets", [found.word for found in page.names["found"]["cat"]])


def test_methods_page():
    write_ratings()
    write_languages()
    write_communities()
    write("she-he.txt", "she he\nwoman man\n")
    write("gendered.txt", "she\nhe\n")
    for text, output in [("english", "en"), ("spanish", "es"), ("corpus", "run-1")]:
        w2v.train(f"{text}.txt", f"{output}.bin", size=32, threads=1)
    for text in ("computers", "hobbies"):
        for seed in (1, 2, 3):
            w2v.train(f"{text}.txt", f"{text}-{seed}.bin", size=32, threads=1, resample=True, seed=seed)
    names = Examples("methods.md").names
    assert names["scores"].vectors.hit_rate > 2 * names["scores"].popular.hit_rate
    assert "bmot" in [found.word for found in names["aligned_es"].nearest(names["aligned_en"]["tomb"])]
    assert {"drive", "windows"} <= set(names["comparison"].changed)
    neutral = w2v.load("neutral.bin")
    assert abs(neutral.similarity("nurse", "she") - neutral.similarity("nurse", "he")) < 0.2


def test_formats_page():
    write_corpus()
    w2v.train("corpus.txt", "vectors.bin", size=32, threads=1)
    page = Examples("formats.md")
    for file in ("vectors.parquet", "vectors.txt.gz", "projector.tsv", "small.safetensors"):
        assert are_on("pets", nearest(file, "cat"))
    assert sorted(page.names["frame"]["word"]) == sorted(page.names["words"])
