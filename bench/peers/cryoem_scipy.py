"""Time template matching with SciPy's FFTs: the yardstick for lumex.cryoem.search on the CPU.

    pip install numpy scipy
    python cryoem_scipy.py --threads 16

Each correlation, in single precision, transforms the padded template, multiplies by the image's
spectrum, transforms back and updates the maximum, its index, the sum and the sum of squares at
the valid positions. Projecting the map is left out, in SciPy's favour. One JSON line is printed
for each workload.
"""

import argparse
import json
import time

import numpy as np
from scipy import fft

# The micrograph's width and height, and the side of the template.
WORKLOADS = [(4096, 4096, 512), (5760, 4092, 512), (2048, 2048, 192)]


def fastest_correlation(width: int, height: int, box: int, threads: int, repeats: int) -> float:
    """The seconds that the quickest of several correlations takes."""
    random = np.random.default_rng(0)
    spectrum = fft.rfft2(random.standard_normal((height, width), np.float32), workers=threads)
    padded = np.zeros((height, width), np.float32)
    valid = (height - box + 1, width - box + 1)
    best = np.full(valid, -np.inf, np.float32)
    winner = np.zeros(valid, np.int32)
    sums = np.zeros(valid, np.float32)
    squares = np.zeros(valid, np.float32)

    seconds = []
    for index in range(repeats):
        template = random.standard_normal((box, box), np.float32)
        start = time.perf_counter()
        padded[:box, :box] = template
        product = fft.rfft2(padded, workers=threads)
        np.conjugate(product, out=product)
        product *= spectrum
        scores = fft.irfft2(product, padded.shape, overwrite_x=True, workers=threads)
        scores = scores[: valid[0], : valid[1]]
        np.copyto(winner, index, where=scores > best)
        np.maximum(best, scores, out=best)
        sums += scores
        squares += np.square(scores, out=scores)
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time template matching with SciPy's FFTs.")
    parser.add_argument("--threads", type=int, default=1, help="for the FFTs (default 1)")
    parser.add_argument("--repeats", type=int, default=30, help="of each workload (default 30)")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.repeats) < 1:
        parser.error("--threads and --repeats must be at least 1")
    for width, height, box in WORKLOADS:
        seconds = fastest_correlation(width, height, box, arguments.threads, arguments.repeats)
        line = {
            "workload": f"{width}x{height}, box {box}",
            "threads": arguments.threads,
            "correlationsPerSecond": round(1 / seconds, 2),
        }
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
