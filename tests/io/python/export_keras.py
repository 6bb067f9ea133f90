"""Writes the files in ../data that come from tf2onnx: export_keras.py FOLDER"""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
import tf2onnx
from expected import record, record_onnx, rows
from keras import layers


def randomized(model: keras.Model) -> keras.Model:
    random = np.random.default_rng(3)
    for weight in model.weights:
        positive = weight.name in ("gamma", "scale", "moving_variance")
        if weight.dtype == "float32" and weight.name not in ("mean", "variance"):
            weight.assign(random.uniform(*((0.7, 1.5) if positive else (-0.5, 0.5)), weight.shape))
    return model


def everything(gelu: bool) -> keras.Model:
    """`Everything` of ../networks.hpp. With `gelu`, its first GELU is Keras's own."""
    low, high = np.linspace(-1, 0, 5, dtype="f"), np.linspace(1, 2, 5, dtype="f")
    normalization = layers.Normalization()
    normalization.adapt(rows(5))
    given = keras.Input((5,))
    x = layers.Dense(7)((normalization(layers.Flatten()(given)) - low) / (high - low))
    x = keras.ops.gelu(x, False) if gelu else 0.5 * x * (1 + keras.ops.erf(x / 2**0.5))
    x = layers.Dense(7, use_bias=False)(layers.BatchNormalization()(x))
    x = layers.LayerNormalization()(keras.ops.gelu(x, approximate=True))
    x = layers.Dropout(0.1)(layers.LeakyReLU(0.2)(x))
    x = x + layers.ELU(0.5)(layers.Dense(7)(x))
    x = x + layers.Lambda(lambda v: tf.cast(v >= 0, tf.float32))(layers.Dense(7)(x))
    x = layers.RMSNormalization()(x)
    x = layers.Dense(40, use_bias=False)(x) * layers.Dense(40, "silu", use_bias=False)(x)
    x = layers.Dense(6, use_bias=False)(x)
    x = x + layers.Softmax()(x)
    x = layers.Activation("mish")(keras.ops.softplus(x) * layers.Dense(6, "sigmoid")(x))
    x = x + keras.ops.clip(layers.Dense(6)(x), -0.5, 0.25)
    x = x + keras.ops.tanh(layers.Dense(6, "relu")(x))
    x = layers.Rescaling(2.0, 1.0)(keras.ops.log_softmax(x[:, 1:5]))
    return randomized(keras.Model(given, x))


def export(model: keras.Model, path: Path, batch: int | None) -> None:
    signature = [tf.TensorSpec((batch, 5), tf.float32, name="x")]
    tf2onnx.convert.from_keras(model, input_signature=signature, output_path=str(path))


def main(folder: Path) -> None:
    export(everything(gelu=False), folder / "keras_rows.onnx", None)
    record_onnx(folder / "keras_rows.onnx", 5)

    # tf2onnx writes this GELU with Erfc, which ONNX Runtime lacks, so Keras gives the results.
    model = everything(gelu=True)
    export(model, folder / "keras_one_row.onnx", 1)
    record(folder / "keras_one_row.onnx", rows(5), model(rows(5)).numpy())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
