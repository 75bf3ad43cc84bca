"""How well and how fast documents are found, beside the peers. Each file has tab-separated fields."""

import re
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from math import log, log2
from pathlib import Path
from statistics import mean

import click

from bench.measure import FILE, run

TOP = 10
BM25_K1, BM25_B = 1.2, 0.75  # Lucene's


def rows_of(path: Path) -> list[list[str]]:
    from xopen import xopen

    with xopen(path, encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def tokens_of(text: str) -> list[str]:
    """For every side, so that none gains by its tokeniser."""
    return re.findall(r"\w+", text.lower())


def save_texts(rows: list[list[str]], path: Path) -> None:
    path.write_text("".join(" ".join(tokens_of(text)) + "\n" for _, text in rows), "utf-8")


@click.command()
@click.argument("train", type=FILE)
@click.argument("test", type=FILE)
@click.option("--doc2vec", "doc2vec_flags", multiple=True, help="Options of one run of `w2v doc2vec`.")
@click.option("--sif", "train_flags", multiple=True, help="Options of one run of `w2v train`, pooled by SIF.")
@click.option("--gensim", is_flag=True, help="Also run its DBOW, at size 100 for 20 epochs.")
def labelled(train: Path, test: Path, doc2vec_flags: list[str], train_flags: list[str], gensim: bool) -> None:
    """The share of a TEST document's 10 nearest TRAIN documents that have its label, with one thread.

    A row is a label and a text, as for 20 Newsgroups. Only TRAIN is trained on.
    """
    import w2v

    known, new = rows_of(train), rows_of(test)
    with tempfile.TemporaryDirectory() as folder:
        save_texts(known, Path(folder, "known.txt"))
        save_texts(new, Path(folder, "new.txt"))

        def report(name: str, learning: str, inferring: str) -> None:
            times = [run(f"cd {folder}; {line}").seconds for line in (learning, inferring)]
            documents, queries = w2v.load(f"{folder}/known.bin"), w2v.load(f"{folder}/new.bin")
            share = mean(
                known[int(found.word) - 1][0] == label
                for (label, _), nearest in zip(new, documents.nearest(queries.matrix, TOP), strict=True)
                for found in nearest
            )
            click.echo(f"{name}: {share:.3f}; {times[0]:.1f} s to train, {times[1]:.1f} s for new documents")

        for flags in doc2vec_flags:
            report(
                f"doc2vec {flags}",
                f"w2v doc2vec known.txt -o known.bin --save-model model --threads 1 {flags}",
                "w2v embed model new.txt -o new.bin --threads 1",
            )
        embed = "w2v embed words.bin {0}.txt -o {0}.bin --pool sif --threads 1"
        for flags in train_flags:
            learning = f"w2v train known.txt -o words.bin --threads 1 {flags}; {embed.format('known')}"
            report(f"SIF of train {flags}", learning, embed.format("new"))
        if gensim:
            report("gensim", "peer doc2vec known.txt known.bin model", "peer infer model new.txt new.bin")


@click.command()
@click.argument("vectors", type=FILE)
@click.argument("documents", type=FILE)
@click.argument("queries", type=FILE)
@click.option("--count", default=10_000, help="Documents to search, spread evenly over the file.")
@click.option("--asked", default=3, help="Queries, likewise.")
def wmd(vectors: Path, documents: Path, queries: Path, count: int, asked: int) -> None:
    """Find the 10 nearest by the word mover's distance, and by gensim's in a loop, with one thread.

    A row is a label and a text. The times are CPU seconds, without imports and the loading of VECTORS.
    """
    import ot  # noqa: F401 (both sides use it)
    from gensim.models import KeyedVectors

    import w2v

    ours, theirs = w2v.load(vectors), KeyedVectors.load_word2vec_format(vectors, binary=True)

    def sample(path: Path, size: int) -> list[list[str]]:
        rows = rows_of(path)
        texts = (rows[(2 * at + 1) * len(rows) // (2 * size)][1] for at in range(size))
        return [[token for token in tokens_of(text) if token in ours] for text in texts]

    corpus, texts = sample(documents, count), sample(queries, asked)
    started = time.process_time()
    index = w2v.DocumentIndex(ours, corpus, method="wmd", threads=1)
    click.echo(f"Indexing: {time.process_time() - started:.2f} s")
    for query in texts:
        started = time.process_time()
        [hits] = index.search([query], TOP)
        between = time.process_time()
        distances = [theirs.wmdistance(query, document) for document in corpus]
        our_time, their_time = between - started, time.process_time() - between
        nearest = sorted(range(count), key=distances.__getitem__)[:TOP]
        same = len({str(at + 1) for at in nearest} & {hit.id for hit in hits})
        error = max(abs(hit.score - distances[at]) for hit, at in zip(hits, nearest, strict=True))
        click.echo(
            f"{len(query)} words: {our_time:.2f} s, gensim {their_time:.1f} s, "
            f"{their_time / our_time:.0f} times; {same} of {TOP} the same, distances within {error:.0e}"
        )


@click.command()
@click.argument("documents", type=FILE)
@click.argument("queries", type=FILE)
@click.argument("judgements", type=FILE)
@click.option("--vectors", "sources", type=FILE, multiple=True, help="Word vectors to search with.")
@click.option("--model", "models", type=FILE, multiple=True, help="A model of documents to search with.")
def relevance(
    documents: Path, queries: Path, judgements: Path, sources: list[Path], models: list[Path]
) -> None:
    """nDCG at 10 of each way to search, and of BM25.

    DOCUMENTS and QUERIES have an id and a text on each row, and JUDGEMENTS a query, a document and 1 or 0,
    as for Cranfield.
    """
    import w2v

    ids, corpus = zip(*((id, tokens_of(text)) for id, text in rows_of(documents)), strict=True)
    asked = {id: tokens_of(text) for id, text in rows_of(queries)}
    relevant = defaultdict(set)
    for query, document, verdict in rows_of(judgements):
        if int(verdict) > 0:
            relevant[query].add(document)

    def report(name: str, rankings: list[list[int]]) -> None:
        found = dict(zip(asked, rankings, strict=True))
        score = mean(ndcg([ids[at] for at in found[query]], wanted) for query, wanted in relevant.items())
        click.echo(f"{name}: {score:.3f}")

    report("BM25", bm25(corpus, list(asked.values())))
    ways = [(path, w2v.load(path), method) for path in sources for method in ("mean", "sif", "wmd")]
    for path, source, method in [*ways, *((path, w2v.load_document_model(path), None) for path in models)]:
        with warnings.catch_warnings(action="ignore", category=w2v.W2VWarning):
            answers = w2v.DocumentIndex(source, corpus, method=method).search(asked.values(), TOP)
        report(f"{path.name} {method or ''}", [[int(hit.id) - 1 for hit in hits] for hits in answers])


def ndcg(ranking: list[str], relevant: set[str]) -> float:
    gains = [1 / log2(rank + 2) for rank in range(TOP)]
    earned = sum(gain for gain, document in zip(gains, ranking, strict=False) if document in relevant)
    return earned / sum(gains[: len(relevant)])


def bm25(corpus: list[list[str]], queries: list[list[str]]) -> list[list[int]]:
    """The best documents for each query, without stemming or a stop list."""
    postings, usual_length = defaultdict(dict), mean(map(len, corpus))
    for document, tokens in enumerate(corpus):
        saturation = BM25_K1 * (1 - BM25_B + BM25_B * len(tokens) / usual_length)
        for word, count in Counter(tokens).items():
            postings[word][document] = count / (count + saturation)
    rankings = []
    for query in queries:
        scores = Counter()
        for word in query:
            rarity = log(1 + (len(corpus) - len(postings[word]) + 0.5) / (len(postings[word]) + 0.5))
            scores.update({document: rarity * weight for document, weight in postings[word].items()})
        rankings.append([document for document, _ in scores.most_common(TOP)])
    return rankings
