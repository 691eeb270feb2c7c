"""Keras on TensorFlow, imported quietly. This takes seconds, so import it only where a network is about to run."""

import os
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ["KERAS_BACKEND"] = "tensorflow"

# TensorFlow's C++ writes notices to standard error before it reads its log level.
_standard_error = os.dup(2)
with Path(os.devnull).open("wb") as _nowhere:
    os.dup2(_nowhere.fileno(), 2)
    try:
        import keras
        import tensorflow as tf
    finally:
        os.dup2(_standard_error, 2)
        os.close(_standard_error)

tf.get_logger().setLevel("ERROR")

__all__ = ["keras", "tf"]
