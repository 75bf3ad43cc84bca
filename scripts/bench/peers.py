"""The peers' side of each benchmark: python -m bench.peers JOB ARGUMENT..."""

import json
import sys
import time
from pathlib import Path


def train(corpus: str, output: str, settings: str) -> None:
    from gensim.models import Word2Vec

    Word2Vec(corpus_file=corpus, **json.loads(settings)).wv.save_word2vec_format(output, binary=True)


def _load(path: str):
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))


def accuracy(vectors: str, questions: str) -> None:
    print(100 * _load(vectors).evaluate_word_analogies(questions, restrict_vocab=30_000)[0])


def distance(vectors: str, query: str) -> None:
    for word, score in _load(vectors).most_similar(query):
        print(query, word, score, sep="\t")


def convert(source: str, target: str) -> None:
    _load(source).save_word2vec_format(target, binary=target.endswith(".bin"))


def product(vectors: str) -> None:
    """Prints the seconds of the bare product of a matrix of this shape with its transpose."""
    import numpy as np

    with Path(vectors).open("rb") as file:
        count, size = map(int, file.readline().split())
    matrix = np.random.default_rng(0).standard_normal((count, size), np.float32)
    out = np.empty((2048, 2048), np.float32)
    started = time.perf_counter()
    for left in np.array_split(matrix, count // 2048 + 1):
        for right in np.array_split(matrix.copy(), count // 2048 + 1):
            np.matmul(left, right.T, out=out[: len(left), : len(right)])
    print(time.perf_counter() - started)


def cluster(vectors: str, classes: str) -> None:
    """Prints the seconds of w2v's clustering alone."""
    import w2v

    loaded, started = w2v.load(vectors), time.perf_counter()
    w2v.cluster(loaded, int(classes))
    print(time.perf_counter() - started)


def random_vectors(path: str, count: str, size: str) -> None:
    import numpy as np

    import w2v

    matrix = np.random.default_rng(0).standard_normal((int(count), int(size)), np.float32)
    w2v.Vectors([f"word{row}" for row in range(int(count))], matrix).save(path)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
