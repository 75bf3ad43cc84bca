"""Every job of the benchmark: a command line, its Python call, and the peers' command lines.

They run in a folder that holds the user's files under fixed names, and what INPUTS makes from them.
"""

from dataclasses import dataclass, field
from pathlib import Path

INPUTS = {  # each is made when a job first names it
    "tiny.txt": "head -c 1000000 corpus.txt > tiny.txt",
    "tenfold.txt": "for _ in $(seq 10); do cat corpus.txt; done > tenfold.txt",
    "corpus.txt.gz": "gzip -1 < corpus.txt > corpus.txt.gz",
    "ids.txt": "peer random_text ids.txt 20000000 1000000",
    "lines.txt": "head -n 100000 corpus.txt > lines.txt",
    "questions.txt": f"cp '{Path(__file__).parents[2]}/data/questions-words.txt' questions.txt",
    "tiny.bin": "w2v train tiny.txt -o tiny.bin",
    "tiny.npz": "w2v lm tiny.txt --save-model tiny.npz --iter 1",
    "corpus.bin": "w2v train corpus.txt -o corpus.bin",
    "corpus.vec": "w2v convert corpus.bin corpus.vec",
    "other.bin": "w2v train other.txt -o other.bin",
    "resampled": "mkdir resampled; for n in {0..9}; do "
    "w2v train corpus.txt -o resampled/$n.bin --resample --seed $n; done",
    "huge.bin": "peer random_vectors huge.bin 3000000 100 corpus.bin",
    "asked.txt": "w2v convert corpus.bin - --to glove --limit 1001 | cut -d ' ' -f 1 | sed 1d > asked.txt",
}


@dataclass(frozen=True)
class Job:
    name: str
    command: str  # after `w2v`, unless it holds that word
    call: str  # after `import w2v`
    peers: dict[str, str] = field(default_factory=dict)  # the fastest is reported
    scored: str = ""  # the suffix of the vector files `ours` and `theirs`, whose analogies are scored


def training(
    name: str, flags: str, call: str, gensim: str, text: str = "corpus.txt", suffix: str = ".bin"
) -> Job:
    return Job(
        name,
        f"train {text} -o ours{suffix} -threads 2 {flags}",
        f"w2v.train('{text}', 'ours{suffix}', threads=2, {call})",
        {"gensim": f"peer train {text} theirs{suffix} {gensim}"},
        suffix if text != "ids.txt" else "",
    )


def two_epochs(name: str, flags: str = "", call: str = "", gensim: str = "", **files: str) -> Job:
    return training(
        f"CBOW, 2 epochs, {name}", f"-iter 2 {flags}", f"epochs=2, {call}", f"epochs=2 {gensim}", **files
    )


def learning(name: str, text: str, command: str, call: str, peers: dict[str, str]) -> Job:
    function = command.split()[0]
    return Job(
        name,
        f"{command} {text} -o ours.bin -threads 2",
        f"w2v.{function}('{text}', 'ours.bin', threads=2, {call})",
        peers,
        ".bin",
    )


def models(text: str, label: str) -> list[Job]:
    gensim = {"gensim skip-gram": f"peer train {text} theirs.bin sg=1"}
    fasttext = f"fasttext skipgram -input {text} -output ft -thread 2 && w2v convert ft.vec theirs.bin"
    return [
        learning(f"skip-gram{label}", text, "train --skipgram", "skipgram=True", gensim),
        training(f"CBOW{label}", "", "", "", text),
        learning(f"`--preset fast`{label}", text, "train --preset fast", "preset='fast'", gensim),
        learning(
            f"`--subwords`{label}",
            text,
            "train --subwords --skipgram",
            "subwords=True, skipgram=True",
            {"fastText": fasttext},
        ),
        learning(
            f"`--subwords`, with fastText's settings{label}",
            text,
            "train --subwords --skipgram -sample 1e-4 -alpha 0.05 --ns-exponent 0.5",
            "subwords=True, skipgram=True, sample=1e-4, alpha=0.05, ns_exponent=0.5",
            {"fastText": fasttext},
        ),
        learning(f"`glove`{label}", text, "glove", "", gensim),
        learning(f"`lsa`{label}", text, "lsa", "", {"gensim": f"peer lsa {text} theirs.bin"}),
    ]


def phrases(text: str, label: str) -> Job:
    peers = {"C": f"$C/word2phrase -train {text} -output phrased -debug 0"}
    return Job(
        f"`phrases`{label}", f"phrases {text} -o phrased", f"w2v.find_phrases('{text}', 'phrased')", peers
    )


def queries(file: str, label: str) -> list[Job]:
    loaded = f"w2v.load('{file}')"
    jobs = [
        Job(
            "`distance`",
            f"distance {file} city",
            f"{loaded}.nearest('city')",
            {
                "C": f"printf 'city\\nEXIT\\n' | $C/word2vec-distance {file}",
                "gensim": f"peer distance {file} city",
            },
        ),
        Job(
            "`analogy`",
            f"analogy {file} he his she",
            f"{loaded}.analogy('he his she')",
            {"C": f"printf 'he his she\\nEXIT\\n' | $C/word2vec-word-analogy {file}"},
        ),
        Job(
            "`compute-accuracy`",
            f"compute-accuracy {file} 30000",
            f"w2v.compute_accuracy(w2v.load('{file}', limit=30000))",
            {
                "gensim": f"peer accuracy {file}",
                "C": f"$C/word2vec-compute-accuracy {file} 30000 < questions.txt",
            },
        ),
        Job(
            "`similarity`",
            f"similarity {file} pairs.txt",
            f"w2v.similarity({loaded}, 'pairs.txt')",
            {"gensim": f"peer similarity {file} pairs.txt"},
        ),
        Job("`info`", f"info {file}", f"w2v.describe('{file}')", {"gensim": f"peer info {file}"}),
        Job(
            "`convert` to text",
            f"convert {file} out.vec",
            f"w2v.convert('{file}', 'out.vec')",
            {"gensim": f"peer convert {file} out.vec"},
        ),
        Job(
            "`embed` 100,000 lines",
            f"embed {file} < lines.txt > /dev/null",
            f"w2v.embed({loaded}, open('lines.txt'))",
            {"gensim": f"peer embed {file} < lines.txt > /dev/null"},
        ),
        Job(
            "`plot`",
            f"plot {file} city --neighbours 20 -o out.png",
            f"w2v.plot({loaded}, ['city'], 'out.png', neighbours=20)",
            {"gensim, matplotlib": f"peer plot {file} out.png city"},
        ),
        Job(
            "`retrofit`",
            f"retrofit {file} -o out.bin --lexicon lexicon.txt",
            f"w2v.retrofit({loaded}, lexicon='lexicon.txt').save('out.bin')",
        ),
    ]
    return [Job(job.name + label, job.command, job.call, job.peers) for job in jobs]


DEMO = "-cbow 1 -size 200 -window 8 -negative 25 -sample 1e-4 -iter 15"
C_DEMO = {
    "C demo recipe": f"$C/word2vec -train corpus.txt -output theirs.bin {DEMO} -threads 2 -binary 1 -debug 0"
}
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # it needs the extra `neural`
LISTS = "(line.split() for line in open('corpus.txt'))"

JOBS = [
    *models("corpus.txt", ""),
    learning(
        "the C demo recipe",
        "corpus.txt",
        f"train {DEMO}",
        "size=200, window=8, negative=25, sample=1e-4, epochs=15",
        C_DEMO,
    ),
    learning("`--preset best`", "corpus.txt", "train --preset best", "preset='best'", C_DEMO),
    training(
        "skip-gram, tree",
        "-cbow 0 -hs -negative 0",
        "skipgram=True, hs=True, negative=0",
        "sg=1 hs=1 negative=0",
    ),
    training("CBOW, tree", "-hs -negative 0", "hs=True, negative=0", "hs=1 negative=0"),
    two_epochs("size 32", "-size 32", "size=32", "vector_size=32"),
    two_epochs("size 1000", "-size 1000", "size=1000", "vector_size=1000"),
    two_epochs("window 20", "-window 20", "window=20", "window=20"),
    two_epochs("25 negatives", "-negative 25", "negative=25", "negative=25"),
    two_epochs("text output", suffix=".vec"),
    two_epochs("gzip input", gensim="lists=1", text="corpus.txt.gz"),
    two_epochs("1M equally frequent ids", text="ids.txt"),
    two_epochs(
        "raw prose",
        "--lowercase --strip-punctuation --errors replace",
        "lowercase=True, strip_punctuation=True, errors='replace'",
        "raw=1",
        text="prose.txt",
    ),
    Job(
        "CBOW, 2 epochs, a pipe; token lists",
        "cat corpus.txt | w2v train - -o ours.bin -threads 2 -iter 2",
        f"w2v.train({LISTS}, 'ours.bin', threads=2, epochs=2)",
        {"gensim": "peer train corpus.txt theirs.bin epochs=2 lists=1"},
        ".bin",
    ),
    training("CBOW, 1 epoch, tenfold", "-iter 1", "epochs=1", "epochs=1", "tenfold.txt"),
    *models("tiny.txt", ", tiny"),
    Job(
        "CBOW, 1 epoch, and 500 classes",
        "train corpus.txt -o classes -classes 500 -iter 1 -threads 2",
        "w2v.cluster(w2v.train('corpus.txt', epochs=1, threads=2), 500)",
        {"C": "$C/word2vec -train corpus.txt -output classes -classes 500 -iter 1 -threads 2 -debug 0"},
    ),
    phrases("corpus.txt", ""),
    phrases("tiny.txt", ", tiny"),
    phrases("tenfold.txt", ", tenfold"),
    *queries("corpus.bin", ""),
    Job(
        "`distance --all`",
        "distance corpus.bin --all > /dev/null",
        "v = w2v.load('corpus.bin'); v.nearest(list(v))",
        {"gensim, NumPy": "peer neighbours corpus.bin > /dev/null"},
    ),
    Job(
        "`distill`, tiny",
        f"distill {ENCODER} tiny.txt -o ours.bin -threads 2",
        f"w2v.distill('{ENCODER}', 'tiny.txt', 'ours.bin', threads=2)",
    ),
    Job(
        "`lm`, tiny",
        "lm tiny.txt --save-model ours.npz -threads 2",
        "w2v.lm('tiny.txt', save_model='ours.npz', threads=2)",
    ),
    Job(
        "`score`, tiny",
        "score tiny.npz tiny.txt > /dev/null",
        "w2v.load_language_model('tiny.npz').score(open('tiny.txt'))",
    ),
    Job("`lda`, tiny", "lda tiny.txt -threads 2 > /dev/null", "w2v.lda('tiny.txt', threads=2)"),
    Job(
        "`doc2vec`, tiny",
        "doc2vec tiny.txt -o ours.bin -threads 2",
        "w2v.doc2vec('tiny.txt', 'ours.bin', threads=2)",
        {"gensim": "peer doc2vec tiny.txt theirs.bin model 2"},
    ),
    Job(
        "`search` 100,000 lines",
        "search corpus.bin lines.txt 'the capital city'",
        "w2v.DocumentIndex(w2v.load('corpus.bin'), 'lines.txt').search('the capital city')",
    ),
    Job(
        "`recommend` for 100,000 lines",
        "recommend corpus.bin lines.txt > /dev/null",
        "w2v.recommend(w2v.load('corpus.bin'), 'lines.txt')",
    ),
    Job(
        "`convert` from text",
        "convert corpus.vec out.bin",
        "w2v.convert('corpus.vec', 'out.bin')",
        {"gensim": "peer convert corpus.vec out.bin"},
    ),
    Job(
        "`translate` 1,000 words, by least squares",
        "translate corpus.bin other.bin --dictionary dictionary.txt --method least-squares --retrieval cosine"
        " < asked.txt",
        "w2v.Translator.fit(w2v.load('corpus.bin'), w2v.load('other.bin'), 'dictionary.txt',"
        " method='least-squares', retrieval='cosine').translate(open('asked.txt').read().split())",
        {"gensim": "peer translate corpus.bin other.bin dictionary.txt < asked.txt"},
    ),
    Job(
        "`compare`, five runs a side",
        "compare 'resampled/[0-4].bin' 'resampled/[5-9].bin'",
        "w2v.compare('resampled/[0-4].bin', 'resampled/[5-9].bin').top(20)",
    ),
    Job("`bias`", "bias corpus.bin", "w2v.bias('corpus.bin')"),
    *queries("tiny.bin", ", tiny"),
    *queries("huge.bin", ", 3M words"),
]
