"""The two networks. Each turns the words so far into a hidden state, and knows no loss.

Words come as [step, stream]: several places in a text, read side by side. A line end wipes out all that came
before it, so a line's probability never depends on its neighbours.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Numbers
from w2v.models.lm.dense import add_rows, dropped
from w2v.models.lm.settings import LmSettings
from w2v.models.lm.weights import Gradient, Weights

STREAMS = 64  # with fewer, the product of a recurrent step is too small to run at full speed

State = NDArray[Any]  # what a network remembers of each stream, from one batch to the next
Backward = Callable[[Floats, Gradient], None]  # takes the gradient of an output, and may overwrite it


class Pass(NamedTuple):
    hidden: Floats  # a row for each word, step after step, from which the next word is predicted
    state: State
    backward: Backward


class Dropout(NamedTuple):
    share: float = 0
    input_seed: int = 0
    hidden_seed: int = 0


class Network(ABC):
    def __init__(self, settings: LmSettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights

    @abstractmethod
    def first_state(self, streams: int) -> State:
        """As at the start of a line."""

    @abstractmethod
    def _hidden_layer(self, words: Numbers, state: State, dropout: Dropout) -> Pass: ...

    def forward(self, words: Numbers, state: State, dropout: Dropout = Dropout()) -> Pass:  # noqa: B008
        inner, layer = self._hidden_layer(words, state, dropout), self.weights.get("output_layer")
        kept = dropped(inner.hidden, dropout.share, dropout.hidden_seed)

        def backward(errors: Floats, gradient: Gradient) -> None:
            if layer is not None:
                gradient.layers["output_layer"] = kept.T @ errors
                errors = errors @ layer.T
            inner.backward(dropped(errors, dropout.share, dropout.hidden_seed), gradient)

        return Pass(kept if layer is None else kept @ layer, inner.state, backward)

    def _input_sums(self, contexts: Numbers, dropout: Dropout) -> tuple[Floats, Backward]:
        """The bias, plus the vector of each word contexts[distance, prediction] through that distance's block
        of the input layer. Each distinct word is multiplied once, which saves over half of the work."""
        window, count = contexts.shape
        layer, units = self.weights.get("input_layer"), self.settings.units
        distinct, places = np.unique(contexts.T.ravel(), return_inverse=True)
        vectors = dropped(self.weights["embeddings"][distinct], dropout.share, dropout.input_seed)
        products = (vectors if layer is None else vectors @ layer).reshape(-1, units)
        terms = (places.reshape(count, window) * window + np.arange(window)).ravel()
        predictions = np.arange(count).repeat(window)
        sums = self.weights["bias"].repeat(count, axis=0)
        add_rows(sums, predictions, products, terms)

        def backward(errors: Floats, gradient: Gradient) -> None:
            totals = np.zeros_like(products)
            add_rows(totals, terms, errors, predictions)
            gradient.layers["bias"] = totals[::window].sum(axis=0, keepdims=True)
            totals = totals.reshape(len(distinct), -1)
            if layer is not None:
                gradient.layers["input_layer"] = vectors.T @ totals
                totals = totals @ layer.T
            gradient.words["embeddings"].add(distinct, dropped(totals, dropout.share, dropout.input_seed))

        return sums, backward


class FeedForward(Network):
    """Bengio et al. (2003): tanh of a layer over the previous words' vectors, joined."""

    def first_state(self, streams: int) -> State:
        return np.zeros((self.settings.window - 1, streams), np.int64)

    def _hidden_layer(self, words: Numbers, state: State, dropout: Dropout) -> Pass:
        steps, window, history = len(words), self.settings.window, np.concatenate([state, words])
        contexts = np.stack([history[start : start + steps].ravel() for start in reversed(range(window))])
        contexts *= np.logical_and.accumulate(contexts != 0)
        hidden, input_backward = self._input_sums(contexts, dropout)
        np.tanh(hidden, out=hidden)

        def backward(errors: Floats, gradient: Gradient) -> None:
            errors *= _tanh_slopes(hidden)
            input_backward(errors, gradient)

        return Pass(hidden, history[steps:], backward)


class Recurrent(Network):
    """Elman's network, as in Mikolov et al. (2010): state = tanh(input + a layer over the previous state).

    The gradient goes back to the start of the batch, and no further.
    """

    def first_state(self, streams: int) -> State:
        return np.zeros((streams, self.settings.units), np.float32)

    def _hidden_layer(self, words: Numbers, state: State, dropout: Dropout) -> Pass:
        layer, is_start = self.weights["recurrent_layer"], words == 0
        hidden, input_backward = self._input_sums(words.reshape(1, -1), dropout)
        states = hidden.reshape(*words.shape, -1)
        for step, current in enumerate(states):
            carried = (states[step - 1] if step else state) @ layer
            carried[is_start[step]] = 0
            current += carried
            np.tanh(current, out=current)

        def backward(errors: Floats, gradient: Gradient) -> None:
            by_step, transposed = errors.reshape(states.shape), np.ascontiguousarray(layer.T)
            for step in reversed(range(len(states))):
                by_step[step] *= _tanh_slopes(states[step])
                if step:
                    passed = by_step[step] @ transposed
                    passed[is_start[step]] = 0
                    by_step[step - 1] += passed
            input_backward(errors, gradient)
            by_step[is_start] = 0
            streams = len(state)
            gradient.layers["recurrent_layer"] = state.T @ by_step[0] + hidden[:-streams].T @ errors[streams:]

        return Pass(hidden, states[-1], backward)


def _tanh_slopes(outputs: Floats) -> Floats:
    slopes = np.square(outputs)
    return np.subtract(1, slopes, out=slopes)


NETWORKS: dict[str, type[Network]] = {"feedforward": FeedForward, "recurrent": Recurrent}
