from w2v.engine.worker import Worker
from w2v.models.step import Step
from w2v.models.word2vec.inputs import Inputs
from w2v.models.word2vec.windows import Windows

class WindowWorker(Worker):
    def __init__(self, windows: Windows, inputs: Inputs, step: Step) -> None: ...

class SkipGram(WindowWorker): ...
class Cbow(WindowWorker): ...
