"""Loads a pretrained model with `transformers`, which never runs code that comes with the model."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import torch
import transformers
from huggingface_hub.errors import (
    GatedRepoError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)
from safetensors import SafetensorError
from transformers.utils import cached_file, logging

from w2v.errors import InputError, SettingError, option

# sentence-transformers names its pooling in `pooling_mode`, or in older models by one of these switches.
POOLING_SWITCHES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_lasttoken": "lasttoken",
    "pooling_mode_max_tokens": "max",
}
# Parts that never run here, and the sine waves for positions, which Marian computes and does not save.
UNNEEDED_WEIGHTS = re.compile(r"^(pooler|decoder)\.|\.embed_positions\.")


class Pretrained(NamedTuple):
    network: Any  # from pieces to hidden states, on its device
    tokeniser: Any
    pooling: str | None  # how a sentence encoder makes one vector of them; None for any other model


def load(name: str, device: str | None, precision: str | None) -> Pretrained:
    place = _device(device)
    dtype = getattr(torch, precision or _fastest_precision(place))
    with _quietly(), _explaining_failure(name):
        if Path(name).is_file():  # transformers would take it for a model's config
            raise NotADirectoryError(
                "that is a file; give a model's name or folder first, and then the corpus"
            )
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        # The first loads T5 without its decoder, which sentence encoders made from T5 do not have.
        is_listed = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
        loader = transformers.AutoModelForTextEncoding if is_listed else transformers.AutoModel
        network, report = loader.from_pretrained(
            name, trust_remote_code=False, dtype=dtype, output_loading_info=True
        )
        pooling = _pooling(name)
    # In both of these cases transformers carries on, with random weights or an empty vocabulary.
    if missing := sorted(key for key in report["missing_keys"] if not UNNEEDED_WEIGHTS.search(key)):
        raise InputError(f"the model {name} lacks {len(missing):,} of its weights, such as {missing[0]}")
    if len(tokeniser) <= len(tokeniser.all_special_ids) + 1:
        raise InputError(f"the model {name} has no tokeniser; save that in the same folder")
    if network.main_input_name != "input_ids" or hasattr(config, "text_config"):
        raise InputError(f"the model {name} takes pictures or sound; choose an encoder of text alone")
    if config.is_encoder_decoder:
        network = network.get_encoder()
    return Pretrained(network.to(place).eval(), tokeniser, pooling)


def _device(name: str | None) -> Any:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # which one depends on the device
        raise SettingError(f"PyTorch cannot use {option('device', name)}: {_first_line(error)}") from error
    return torch.device(name)


def _fastest_precision(device: Any) -> str:
    """A CPU with instructions for bfloat16 is some three times faster in it. Any other is far slower."""
    features: dict[str, bool] = getattr(
        torch.cpu, "get_capabilities", dict
    )()  # an older PyTorch does not tell
    has_bfloat16 = device.type == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
    return "bfloat16" if has_bfloat16 else "float32"


def _pooling(name: str) -> str | None:
    for module in _read_json(name, "modules.json") or []:
        if module["type"].endswith(".Pooling"):
            config = _read_json(name, f"{module['path']}/config.json") or {}
            switched = (mode for switch, mode in POOLING_SWITCHES.items() if config.get(switch))
            return str(config.get("pooling_mode") or next(switched, "mean"))
    return None


def _read_json(name: str, file: str) -> Any:
    """None if the model has no such file."""
    path = cached_file(name, file, _raise_exceptions_for_missing_entries=False)
    return path and json.loads(Path(path).read_bytes())


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ImportError, SafetensorError) as error:
        raise InputError(f"cannot load the model {name}: {_reason(name, error)}") from error


def _reason(name: str, error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def was(kind: type[BaseException]) -> bool:
        return any(isinstance(cause, kind) for cause in causes)

    if Path(name).is_dir() and not Path(name, "config.json").exists():
        return "the folder has no config.json"
    if was(HFValidationError):
        return "there is no such folder"
    if was(GatedRepoError):
        return "ask for access on its Hugging Face page, and run `hf auth login`"
    if was(RepositoryNotFoundError):
        return "there is no such folder, nor a public model of that name on Hugging Face"
    if was(LocalEntryNotFoundError):
        return "it has not been downloaded, and Hugging Face cannot be reached; connect, or name a folder"
    if "trust_remote_code" in str(error):
        return "it needs code of its own, which w2v never runs"
    return _first_line(error)


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def _quietly() -> Iterator[None]:
    """The libraries would list each unused weight and each try to connect, and draw bars in a log."""
    with ExitStack() as stack:
        for library in (logging, huggingface_hub.logging):
            stack.callback(library.set_verbosity, library.get_verbosity())
            library.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            stack.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        yield
