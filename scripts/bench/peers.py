"""The peers' side of each benchmark: python -m bench.peers JOB ARGUMENT..."""

import json
import sys


def train(corpus: str, output: str, settings: str) -> None:
    from gensim.models import Word2Vec

    Word2Vec(corpus_file=corpus, **json.loads(settings)).wv.save_word2vec_format(output, binary=True)


def accuracy(vectors: str, questions: str) -> None:
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(vectors, binary=True)
    print(100 * loaded.evaluate_word_analogies(questions, restrict_vocab=30_000)[0])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
