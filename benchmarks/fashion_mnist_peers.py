"""examples/fashion_mnist in PyTorch or scikit-learn, with the same net, settings and output."""

import argparse
import gzip
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Images = NDArray[np.float32]
Labels = NDArray[np.int64]
Classify = Callable[[Images], int]

HIDDEN, CLASSES, EPOCHS, BATCH, RATE = (128, 64), 10, 12, 128, 0.003


def read(folder: Path, part: str) -> tuple[Images, Labels]:
    def items(name: str, header: int) -> NDArray[np.uint8]:
        data = gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header)

    labels = items("labels-idx1", 8).astype(np.int64)
    return (items("images-idx3", 16).reshape(len(labels), -1) / 255).astype(np.float32), labels


def with_torch(images: Images, labels: Labels) -> tuple[str, Callable[[], Classify]]:
    """Returns the library's name, and the part to time: it trains, and returns the classifier."""
    import torch
    from torch import nn

    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    x, t = torch.from_numpy(images), torch.from_numpy(labels)
    first = nn.Linear(x.shape[1], HIDDEN[0])
    net = nn.Sequential(
        first, nn.ReLU(), nn.Linear(*HIDDEN), nn.ReLU(), nn.Linear(HIDDEN[1], CLASSES)
    )
    adam = torch.optim.Adam(net.parameters(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, EPOCHS * -(-len(x) // BATCH))

    def train() -> Classify:
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(x)).split(BATCH):
                adam.zero_grad()
                nn.functional.cross_entropy(net(x.index_select(0, rows)), t[rows]).backward()
                adam.step()
                schedule.step()
        net.requires_grad_(False)
        return lambda image: int(net(torch.from_numpy(image)).argmax())

    return f"PyTorch {torch.__version__}", train


def with_sklearn(images: Images, labels: Labels) -> tuple[str, Callable[[], Classify]]:
    """Its Adam has no schedule, so the rate is constant."""
    import sklearn
    from sklearn.neural_network import MLPClassifier

    sklearn.set_config(assume_finite=True)
    net = MLPClassifier(
        HIDDEN, alpha=0, batch_size=BATCH, learning_rate_init=RATE, max_iter=EPOCHS, random_state=1
    )

    def train() -> Classify:
        net.fit(images, labels)
        return lambda image: int(net.predict(image[np.newaxis])[0])

    return f"scikit-learn {sklearn.__version__}", train


def main() -> None:
    libraries = {"torch": with_torch, "sklearn": with_sklearn}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=libraries)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    images, labels = read(options.folder, "train")
    test_images, test_labels = read(options.folder, "t10k")
    name, train = libraries[options.library](images, labels)

    start = time.perf_counter()
    classify = train()
    training = time.perf_counter() - start
    guesses = list(map(classify, test_images))
    testing = time.perf_counter() - start - training

    print(f"Library:    {name}")
    rate = EPOCHS * len(images) / training
    print(f"Training:   {EPOCHS} epochs in {training:.1f} s, {rate:.0f} rows a second")
    print(f"Inference:  one row at a time, {len(guesses) / testing:.0f} rows a second")
    print(f"Accuracy:   {np.mean(test_labels == guesses):.1%} of {len(guesses)} test rows")


if __name__ == "__main__":
    main()
