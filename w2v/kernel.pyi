USABLE: tuple[str, ...]
ROW_ALIGNMENT: int

def name() -> str: ...
