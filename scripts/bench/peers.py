"""The peers' side of each job, and the makers of inputs: python -m bench.peers FUNCTION ARGUMENT..."""

import ast
import sys
from pathlib import Path


def _settings(pairs: tuple[str, ...]) -> dict[str, object]:
    return {name: ast.literal_eval(value) for name, _, value in (pair.partition("=") for pair in pairs)}


def train(corpus: str, output: str, *pairs: str) -> None:
    """gensim's fastest mode takes only a plain file of tokens. `lists=1` and `raw=1` use its others."""
    from gensim.models import Word2Vec
    from gensim.models.word2vec import LineSentence
    from gensim.utils import simple_preprocess

    settings = _settings(pairs)
    settings.setdefault("alpha", 0.025 if settings.get("sg") else 0.05)
    if settings.pop("raw", False):
        with Path(corpus).open(errors="replace") as lines:
            settings["sentences"] = [simple_preprocess(line, min_len=1, max_len=99) for line in lines]
    elif settings.pop("lists", False):
        settings["sentences"] = LineSentence(corpus)
    else:
        settings["corpus_file"] = corpus
    Word2Vec(workers=2, **settings).wv.save_word2vec_format(output, binary=output.endswith(".bin"))


def lsa(corpus: str, output: str) -> None:
    """The matrix of `w2v lsa`, held in memory, which is gensim's fastest form."""
    from collections import Counter

    from gensim.corpora import Dictionary
    from gensim.models import KeyedVectors, LsiModel, TfidfModel

    with Path(corpus).open() as file:
        lines = [line.split() for line in file]
    counts = Counter(word for line in lines for word in line)
    words = [word for word, count in counts.most_common() if count >= 5]
    dictionary = Dictionary()
    dictionary.token2id = {word: number for number, word in enumerate(words)}
    bags = list(filter(None, map(dictionary.doc2bow, lines)))
    model = LsiModel(TfidfModel(bags)[bags], 100, dict(enumerate(words)), random_seed=1)
    vectors = KeyedVectors(100)
    vectors.add_vectors(words, model.projection.u * model.projection.s)
    vectors.save_word2vec_format(output, binary=True)


def doc2vec(corpus: str, output: str, saved: str, threads: str = "1") -> None:
    """DBOW, from a file, which is gensim's fastest mode. Its other settings are its defaults."""
    from gensim.models import Doc2Vec

    model = Doc2Vec(corpus_file=corpus, dm=0, vector_size=100, epochs=20, workers=int(threads))
    model.save(saved)
    _save_numbered(model.dv.vectors, output)


def infer(saved: str, corpus: str, output: str) -> None:
    from gensim.models import Doc2Vec

    model = Doc2Vec.load(saved)
    with Path(corpus).open() as lines:
        _save_numbered([model.infer_vector(line.split()) for line in lines], output)


def _save_numbered(rows, output: str) -> None:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(len(rows[0]))
    vectors.add_vectors([str(number) for number in range(1, len(rows) + 1)], rows)
    vectors.save_word2vec_format(output, binary=True)


def _load(path: str):
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))


def accuracy(vectors: str) -> None:
    questions = Path(__file__).parents[2] / "data" / "questions-words.txt"
    print(f"{100 * _load(vectors).evaluate_word_analogies(questions, restrict_vocab=30_000)[0]:.1f}%")


def distance(vectors: str, word: str) -> None:
    print(_load(vectors).most_similar(word))


def neighbours(vectors: str) -> None:
    """Every word's ten nearest, as quickly as plain NumPy finds them."""
    import numpy as np

    loaded = _load(vectors)
    units = loaded.get_normed_vectors()
    for start in range(0, len(units), 512):
        for row, best in enumerate(
            np.argpartition(units[start : start + 512] @ units.T, -11)[:, -11:], start
        ):
            print(loaded.index_to_key[row], *(loaded.index_to_key[other] for other in best))


def similarity(vectors: str, pairs: str) -> None:
    print(_load(vectors).evaluate_word_pairs(pairs, delimiter=None))


def embed(vectors: str) -> None:
    loaded = _load(vectors)
    for line in sys.stdin:
        print(*loaded.get_mean_vector(line.split() or [""], pre_normalize=False).tolist())


def convert(source: str, target: str) -> None:
    _load(source).save_word2vec_format(target, binary=target.endswith(".bin"))


def info(vectors: str) -> None:
    loaded = _load(vectors)
    loaded.fill_norms()
    print(len(loaded), loaded.norms.min(), loaded.norms.max())


def translate(source: str, target: str, dictionary: str) -> None:
    """Least squares, and each word of stdin."""
    from gensim.models import TranslationMatrix

    spaces, pairs = (_load(source), _load(target)), map(str.split, Path(dictionary).read_text().splitlines())
    model = TranslationMatrix(*spaces, [(a, b) for a, b in pairs if a in spaces[0] and b in spaces[1]])
    words = sys.stdin.read().split()
    print(model.translate(words, 10, source_lang_vec=spaces[0], target_lang_vec=spaces[1]))


def plot(vectors: str, output: str, word: str) -> None:
    import numpy as np
    from matplotlib.figure import Figure

    loaded = _load(vectors)
    words = [word, *(near for near, _ in loaded.most_similar(word, topn=20))]
    u, lengths, _ = np.linalg.svd(loaded[words] - loaded[words].mean(axis=0), full_matrices=False)
    axes = Figure().add_subplot()
    axes.scatter(*(u * lengths).T[:2])
    for label, place in zip(words, (u * lengths)[:, :2], strict=True):
        axes.annotate(label, place)
    axes.figure.savefig(output, dpi=150)


def random_vectors(path: str, count: str, size: str, first_words: str) -> None:
    """The words of the vector file `first_words` come first, so that the same queries work."""
    import numpy as np

    import w2v

    words = list(w2v.load(first_words).words)
    words += [f"word{row}" for row in range(int(count) - len(words))]
    w2v.Vectors(words, np.random.default_rng(0).standard_normal((len(words), int(size)), np.float32)).save(
        path
    )


def random_text(path: str, tokens: str, words: str) -> None:
    """Lines of 20 ids, drawn evenly, so that no row stays in the cache."""
    import numpy as np

    np.savetxt(path, np.random.default_rng(0).integers(int(words), size=(int(tokens) // 20, 20)), "%d")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
