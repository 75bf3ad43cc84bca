"""Tells someone who comes from gensim or fastText what each attribute of their vectors is called here."""

OURS = {
    "most_similar": 'v.nearest("word", top=10), or v.nearest("king - man + woman")',
    "most_similar_cosmul": 'v.analogy("king - man + woman", method="mul")',
    "most_similar_to_given": "v.nearest(word, top=1, among=words)",
    "similar_by_word": "v.nearest(word)",
    "similar_by_key": "v.nearest(word)",
    "similar_by_vector": "v.nearest(vector)",
    "doesnt_match": "v.odd_one_out(words)",
    "distance": "1 - v.similarity(a, b)",
    "key_to_index": "v.index(word), and `word in v`",
    "get_index": "v.index(word)",
    "has_index_for": "`word in v`",
    "index_to_key": "v.words",
    "index2word": "v.words",
    "vocab": "v.words",
    "vectors": "v.matrix",
    "syn0": "v.matrix",
    "vector_size": "v.size",
    "get_vector": "v[word]",
    "word_vec": "v[word]",
    "get_vecattr": "v.counts[v.index(word)], for a count",
    "get_mean_vector": "w2v.embed(v, [tokens])",
    "wv": "the Vectors themselves: v[word], v.nearest(word)",
    "save_word2vec_format": "v.save(path)",
    "evaluate_word_analogies": "w2v.compute_accuracy(v, path)",
    "evaluate_word_pairs": "w2v.similarity(v, path)",
    "get_nearest_neighbors": "v.nearest(word)",
    "get_analogies": 'v.analogy("king - man + woman")',
    "get_word_vector": "v[word]",
    "get_word_id": "v.index(word)",
    "get_sentence_vector": "w2v.embed(v, sentence)",
    "get_dimension": "v.size",
}


def missing_attribute(name: str, vectors: object) -> AttributeError:
    message = f"{type(vectors).__name__!r} object has no attribute {name!r}"
    if name in OURS:
        return AttributeError(f"{message}; use {OURS[name]}")
    return AttributeError(message, name=name, obj=vectors)  # from these Python suggests a close name
