from w2v.arrays import Floats, Numbers

class Replica:
    private_rows: Floats

class HogwildReplica(Replica):
    def __init__(
        self, matrix: Floats, corrections: Floats, takes: Floats, workers: int, periods: Numbers
    ) -> None: ...

class IsolatedReplica(Replica):
    def __init__(
        self, matrix: Floats, corrections: Floats, takes: Floats = ..., workers: int = 1
    ) -> None: ...
