"""Keras on TensorFlow, imported quietly. This takes seconds, so import it only where a network is about to run."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On some processors oneDNN's gradient of a convolution is 30 times slower than TensorFlow's own.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

import keras
import tensorflow as tf

tf.get_logger().setLevel("ERROR")

__all__ = ["keras", "tf"]
