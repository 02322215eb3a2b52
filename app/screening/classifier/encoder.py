"""Turns texts into vectors, with a sentence-embedding model run by onnxruntime."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import disable_progress_bars
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from app.domain.errors import SetupError
from app.screening.classifier.passages import passages_of

# An embedding has a row for each passage of one text.
Embedding = NDArray[np.float32]

_MODEL_WIDTH = 384
WIDTH = 2 * _MODEL_WIDTH

# The quantised weights are not used, because their results depend on the processor.
_WEIGHTS, _VOCABULARY = "onnx/model.onnx", "tokenizer.json"
_MAX_TOKENS = 256
# Gives the two halves of a row about the same spread, so that one penalty suits both.
_MAX_POOL_SCALE = 1 / 7
_LOG_LEVEL_ERROR = 3


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or else a name on the Hugging Face hub. Raises SetupError."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _LOG_LEVEL_ERROR
        try:
            tokenizer = Tokenizer.from_file(_locate(model, _VOCABULARY))
            self._session = onnxruntime.InferenceSession(
                _locate(model, _WEIGHTS), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries' errors have no narrower base.
            reason = " ".join(str(error).split())
            raise SetupError(f"Cannot load the model {model}: {reason}") from error
        if self._session.get_outputs()[0].shape[-1] != _MODEL_WIDTH:
            raise SetupError(f"The model {model} is not all-MiniLM-L6-v2, which the heads need.")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        """Embeds each text; an unreadable one gets no rows. It blocks, and is thread-safe."""
        return [self._embedding(text) for text in texts]

    def _embedding(self, text: str) -> Embedding:
        rows = [self._row(passage) for passage in passages_of(text)]
        return np.array(rows, np.float32).reshape(-1, WIDTH)

    def _row(self, passage: str) -> NDArray[np.float32]:
        # Passages run one at a time: with no padding, a result cannot depend on its neighbours.
        ids = np.array([self._tokenizer.encode(passage).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, inputs)[0][0]
        # The mean is the usual sentence embedding. Max pooling keeps what a single word adds.
        mean = tokens.mean(axis=0)
        return np.concatenate([mean / np.linalg.norm(mean), tokens.max(axis=0) * _MAX_POOL_SCALE])


def is_on_disk(model: str) -> bool:
    files = (_WEIGHTS, _VOCABULARY)
    if Path(model).is_absolute() or Path(model).is_dir():
        return all(Path(model, file).is_file() for file in files)
    return all(isinstance(try_to_load_from_cache(model, file), str) for file in files)


def _locate(model: str, file: str) -> str:
    if Path(model).is_dir():
        return str(Path(model, file))
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    return hf_hub_download(model, file, token=False)
