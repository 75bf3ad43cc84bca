from w2v.models.losses import Loss

class Step:
    def __init__(
        self, losses: list[Loss], size: int, examples: int, averages: bool, freezes_outputs: bool = False
    ) -> None: ...
