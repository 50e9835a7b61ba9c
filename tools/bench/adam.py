"""adam.py SHAPE STEPS: the seconds that NumPy takes, on one thread, for the trainer's steps."""

import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np

BATCH, EXAMPLES = 64, 16_384

widths, steps = [int(width) for width in sys.argv[1].split("-")], int(sys.argv[2])
rng = np.random.default_rng(1)
inputs = rng.standard_normal((EXAMPLES, widths[0]), dtype=np.float32)
wanted = np.eye(max(2, widths[-1]), dtype=np.float32)[:, -widths[-1] :]
targets = wanted[rng.integers(len(wanted), size=EXAMPLES)]
# Each layer's weights have the biases as their last row.
layers = [
    rng.standard_normal((a + 1, b), dtype=np.float32) / a**0.5 for a, b in zip(widths, widths[1:])
]
means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))

start = time.perf_counter()
for _ in range(steps):
    drawn = rng.integers(EXAMPLES, size=BATCH)
    values = [inputs[drawn]]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    scores = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    odds = np.exp(np.clip(scores, -12, 12))
    errors = odds / (odds.sum(1, keepdims=True) + (widths[-1] == 1)) - targets[drawn]
    for depth in reversed(range(len(layers))):
        layer, mean, square = layers[depth], means[depth], squares[depth]
        gradient = np.vstack([values[depth].T @ errors, errors.sum(0)])
        if depth:
            errors = (errors @ layer[:-1].T) * (values[depth] > 0)
        # The small terms keep dead neurons' means from decaying into slow subnormal numbers.
        mean += 0.1 * (gradient - mean) + 1e-12
        square += 0.005 * (gradient * gradient - square) + 1e-12
        layer -= 1e-4 * mean / np.sqrt(square)
print(time.perf_counter() - start)
