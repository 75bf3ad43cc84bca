from w2v.engine.matrices import Matrix
from w2v.engine.merging import MergePlan

class Replica:
    private_rows: Matrix
    def __init__(self, matrix: Matrix, plan: MergePlan) -> None: ...
