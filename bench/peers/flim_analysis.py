"""Time NumPy, phasorpy and flimlib on one core: the yardsticks for lumex.flim on the CPU.

    pip install phasorpy flimlib    # Python 3.12 or later
    python flim_analysis.py

The workloads are those of flimWorkloads.m. Counting is timed on one line and fitting on 2,000
pixels, and both are scaled to the whole. One JSON line is printed for each.
"""

import json
import statistics
import timeit
from collections.abc import Callable

import flimlib
import numpy as np
from phasorpy.filter import phasor_filter_median
from phasorpy.phasor import phasor_from_signal

LINES, PIXELS, SAMPLES, FOLD = 128, 512, 25_000, 125
THRESHOLDS = [350, 2150, 4180, 5850, 7150]
SIDE, BINS, FITTED_PIXELS = 512, 256, 2000
BIN_WIDTH = 12.5 / BINS
LIFETIMES, PHOTONS = np.array([0.4, 2.5]), 5000


def report(workload: str, run: Callable[[], object], scale: float = 1, **more: float) -> None:
    seconds = scale * statistics.median(timeit.repeat(run, number=1, repeat=5))
    print(json.dumps({"workload": workload, "ms": round(1e3 * seconds, 1), **more}), flush=True)


def count(line: np.ndarray) -> np.ndarray:
    """Compares only the samples above the first threshold with their neighbours."""
    high = 1 + np.flatnonzero(line[1:-1] >= THRESHOLDS[0])
    peaks = high[(line[high] > line[high - 1]) & (line[high] >= line[high + 1])]
    photons = np.searchsorted(THRESHOLDS, line[peaks], side="right")
    return np.bincount(peaks // SAMPLES * FOLD + peaks % FOLD, photons, PIXELS * FOLD)


def time_fits(random: np.random.Generator, noise: str) -> None:
    """From within a fifth of the true values."""
    times = BIN_WIDTH * np.arange(BINS)
    irf = np.exp(-0.5 * ((times[:40] - 1) / 0.1) ** 2)
    irf /= irf.sum()
    amplitudes = PHOTONS * BIN_WIDTH / LIFETIMES
    curve = np.convolve(amplitudes @ np.exp(-times / LIFETIMES[:, None]), irf)[:BINS]
    decays = random.poisson(curve + 0.5, (FITTED_PIXELS, BINS)).astype(np.float32)
    guess = [1, *np.column_stack([0.8 * amplitudes, 1.2 * LIFETIMES]).ravel()]
    # flimlib's target is not divided by the degrees of freedom, and it refits until that is met.
    target = 1.1 * (BINS - len(guess))

    def fit() -> np.ndarray:
        start = np.tile(np.array(guess, np.float32), (FITTED_PIXELS, 1))
        result = flimlib.GCI_marquardt_fitting_engine(
            BIN_WIDTH, decays, start, instr=irf, noise_type=noise, chisq_target=target
        )
        return np.asarray(result.param)

    fitted = fit()
    fast, slow = np.nanmedian(fitted[:, 2::2].astype(float), axis=0).round(3)
    failed = np.isnan(fitted).any(axis=1).mean()
    scale = SIDE**2 / FITTED_PIXELS
    report(f"fit, flimlib {noise}", fit, scale, failed=failed, tau1=fast, tau2=slow)


def main() -> None:
    random = np.random.default_rng(0)
    line = random.integers(-200, 200, PIXELS * SAMPLES, np.int16)
    line[random.random(line.size) < 1 / 200] = 1000
    report("count, NumPy", lambda: count(line), LINES)

    cube = random.integers(0, 80, (SIDE, SIDE, BINS), np.uint16)
    report("phasor, phasorpy", lambda: phasor_from_signal(cube, dtype="f4", num_threads=1))
    mean, g, s = random.random((3, SIDE, SIDE), np.float32)
    report("median, phasorpy", lambda: phasor_filter_median(mean, g, s, size=3, num_threads=1))
    # The likelihood, which Lumex maximises, and flimlib's default of weighted least squares.
    for noise in ["NOISE_MLE", "NOISE_POISSON_FIT"]:
        time_fits(random, noise)


if __name__ == "__main__":
    main()
