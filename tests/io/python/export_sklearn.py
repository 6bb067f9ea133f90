"""Writes the files in ../data that come from skl2onnx: export_sklearn.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
from expected import record_onnx, rows
from skl2onnx import to_onnx
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler


def main(folder: Path) -> None:
    inputs = rows(4)
    settings = {"hidden_layer_sizes": (6,), "random_state": 0, "tol": 1}
    targets, labels = inputs[:, :3], np.arange(len(inputs))
    for name, scaler, network, wanted, dtype in [
        ("standard", StandardScaler(), MLPRegressor(**settings), targets, np.float32),
        ("minmax", MinMaxScaler(), MLPRegressor(**settings), targets, np.float32),
        ("double", StandardScaler(), MLPRegressor(**settings), targets, np.float64),
        ("classes", StandardScaler(), MLPClassifier(**settings), labels % 3, np.float32),
        ("binary", StandardScaler(), MLPClassifier(**settings), labels % 2, np.float32),
    ]:
        classifies = isinstance(network, MLPClassifier)
        pipeline = make_pipeline(scaler, network).fit(inputs, wanted)
        options = {"zipmap": False} if classifies else None
        model = to_onnx(pipeline, inputs[:1].astype(dtype), name=name, options=options)
        path = folder / f"sklearn_{name}.onnx"
        path.write_bytes(model.SerializeToString())
        record_onnx(path, 4, "probabilities" if classifies else None)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
