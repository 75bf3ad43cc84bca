"""Train, query and evaluate word vectors."""

from importlib import import_module

from w2v.version import __version__ as __version__

# Each public name and its module, which is imported on first use, so that `w2v --help` does not wait for
# NumPy. Editors and mypy read __init__.pyi, which scripts/generate-stub writes from this table.
_HOMES = {
    "train": "w2v.models.word2vec.train",
    "Settings": "w2v.models.word2vec.settings",
    "glove": "w2v.models.glove.train",
    "lsa": "w2v.models.lsa.train",
    "lda": "w2v.models.lda.train",
    "Topics": "w2v.models.lda.train",
    "doc2vec": "w2v.models.doc2vec.train",
    "distill": "w2v.models.distill.train",
    "lm": "w2v.models.lm.train",
    "load_language_model": "w2v.models.lm.model",
    "LanguageModel": "w2v.models.lm.model",
    "find_phrases": "w2v.phrases.find",
    "Phrases": "w2v.phrases.table",
    "load": "w2v.vectors.vectors",
    "Vectors": "w2v.vectors.vectors",
    "Neighbour": "w2v.vectors.search.neighbours",
    "Neighbours": "w2v.vectors.search.neighbours",
    "convert": "w2v.vectors.convert",
    "describe": "w2v.vectors.describe",
    "compute_accuracy": "w2v.evaluate.analogies",
    "similarity": "w2v.evaluate.similarity",
    "cluster": "w2v.transform.clustering",
    "embed": "w2v.transform.embed",
    "embed_corpus": "w2v.transform.embed",
    "load_document_model": "w2v.models.document_models",
    "DocumentModel": "w2v.transform.document_model",
    "DocumentIndex": "w2v.transform.document_search.index",
    "Hit": "w2v.transform.document_search.index",
    "recommend": "w2v.transform.recommending.recommender",
    "Recommendation": "w2v.transform.recommending.recommender",
    "score_recommendations": "w2v.transform.recommending.evaluation",
    "retrofit": "w2v.transform.retrofit",
    "Translator": "w2v.transform.translation.translator",
    "compare": "w2v.transform.comparison.compare",
    "Comparison": "w2v.transform.comparison.compare",
    "bias": "w2v.evaluate.bias.weat",
    "project": "w2v.evaluate.bias.axis",
    "debias": "w2v.evaluate.bias.removal",
    "plot": "w2v.plotting.drawing",
    "plot_change": "w2v.plotting.drawing",
    "plot_projection": "w2v.plotting.projection",
    "DivergedError": "w2v.errors",
    "InputError": "w2v.errors",
    "OutputError": "w2v.errors",
    "SettingError": "w2v.errors",
    "UnknownWordError": "w2v.errors",
    "W2VError": "w2v.errors",
    "W2VWarning": "w2v.errors",
}
_PUBLIC_MODULES = ["events"]
# What to use in place of gensim's classes, and of the commands whose function has another name.
_OTHER_NAMES = {
    "Word2Vec": "w2v.train",
    "FastText": "w2v.train with subwords=True",
    "KeyedVectors": "w2v.load",
    "Doc2Vec": "w2v.doc2vec",
    "LdaModel": "w2v.lda",
    "LsiModel": "w2v.lsa",
    "distance": "Vectors.nearest",
    "analogy": "Vectors.analogy",
    "search": "w2v.DocumentIndex",
    "translate": "w2v.Translator",
    "score": "LanguageModel.score",
    "info": "w2v.describe",
}

__all__ = [*_HOMES, *_PUBLIC_MODULES]


def __getattr__(name: str) -> object:
    if name in _PUBLIC_MODULES:
        return import_module(f"w2v.{name}")
    if name not in _HOMES:
        advice = f"; use {_OTHER_NAMES[name]}" if name in _OTHER_NAMES else ""
        raise AttributeError(f"module 'w2v' has no attribute {name!r}{advice}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
