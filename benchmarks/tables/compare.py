"""Compares typenet with scikit-learn's MLP on two real tables with raw, unscaled columns.

Both get the same split, shape and settings, in float32 on one thread. The tables ship with
scikit-learn: diabetes (Efron, Hastie, Johnstone and Tibshirani) and Wisconsin breast cancer
(Wolberg, Street and Mangasarian).
"""

import argparse
import subprocess
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, stdev

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

Array = NDArray[np.float32]

HIDDEN = (32, 16)  # As in fit_table.cpp.
EPOCHS = 30
BATCH_SIZE = 32
RATE = 1e-3


@dataclass(frozen=True)
class Result:
    score: float
    seconds: float


@dataclass(frozen=True)
class Trial:
    table: str
    regression: bool
    seed: int
    inputs: Array
    held_out_inputs: Array
    targets: Array
    held_out_targets: Array

    def result(self, predictions: Array, seconds: float) -> Result:
        if self.regression:
            return Result(r2_score(self.held_out_targets, predictions), seconds)
        return Result(accuracy_score(self.held_out_targets, predictions >= 0.5), seconds)


def run_typenet(trial: Trial, program: Path) -> Result:
    words: list[object] = [trial.table, trial.seed, EPOCHS, BATCH_SIZE, RATE]
    for values in (trial.inputs, trial.targets, trial.held_out_inputs):
        words += [values.size, *values.flat]
    output = subprocess.check_output([program], input=" ".join(map(str, words)), text=True)
    seconds, *predictions = map(float, output.split())
    return trial.result(np.array(predictions, np.float32), seconds)


def run_sklearn(trial: Trial) -> Result:
    network = (MLPRegressor if trial.regression else MLPClassifier)(
        hidden_layer_sizes=HIDDEN,
        alpha=0,
        batch_size=BATCH_SIZE,
        learning_rate_init=RATE,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,
        random_state=trial.seed,
    )
    model = make_pipeline(StandardScaler(), network)
    if trial.regression:
        model = TransformedTargetRegressor(model, transformer=StandardScaler(), check_inverse=False)
    start = time.process_time()
    model.fit(trial.inputs, trial.targets)
    seconds = time.process_time() - start
    return trial.result(model.predict(trial.held_out_inputs), seconds)


def mean_and_error(values: list[float]) -> str:
    return f"{mean(values):.3f} ± {stdev(values) / len(values) ** 0.5:.3f}"


def compare(table: str, regression: bool, data: tuple[Array, Array], program: Path) -> None:
    ours, theirs = [], []
    for seed in range(20):
        split = train_test_split(*(part.astype(np.float32) for part in data), random_state=seed)
        trial = Trial(table, regression, seed, *split)
        ours.append(run_typenet(trial, program))
        theirs.append(run_sklearn(trial))

    print(f"{table}: held-out {'R²' if regression else 'accuracy'}, and median CPU time of a fit")
    for name, results in (("typenet", ours), ("scikit-learn", theirs)):
        score = mean_and_error([result.score for result in results])
        print(f"  {name:13}{score:>15}{1e3 * median(r.seconds for r in results):8.1f} ms")
    gaps = [a.score - b.score for a, b in zip(ours, theirs, strict=True)]
    print(f"  {'difference':13}{mean_and_error(gaps):>15}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built typenet_tables")
    program = parser.parse_args().program.resolve()
    warnings.simplefilter("ignore", ConvergenceWarning)  # The number of epochs is fixed.
    with threadpool_limits(1):
        compare("diabetes", True, load_diabetes(return_X_y=True, scaled=False), program)
        compare("breast_cancer", False, load_breast_cancer(return_X_y=True), program)


if __name__ == "__main__":
    main()
