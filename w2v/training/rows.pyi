from w2v.training.memory import Matrix
from w2v.training.sharing import MergePlan

class Rows:
    private_rows: Matrix
    def __init__(self, matrix: Matrix, plan: MergePlan) -> None: ...
