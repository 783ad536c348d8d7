"""Time ptufile and sdtfile: the yardsticks for lumex.flim.read.

    pip install ptufile sdtfile    # Python 3.12 or later
    python flim_files.py cells.ptu beads.sdt

A call opens a file and returns its first channel's cube, summed over the frames, with time as the
fastest index. One JSON line is printed for each file.
"""

import argparse
import json
import statistics
import timeit
from functools import partial

import numpy as np
import ptufile
import sdtfile

REPEATS = 11


def read_ptu(name: str) -> np.ndarray:
    with ptufile.PtuFile(name) as file:
        return np.asarray(file.decode_image(frame=-1, channel=0, dtime=0, dtype="uint16"))


def read_sdt(name: str) -> np.ndarray:
    with sdtfile.SdtFile(name) as file:
        return np.asarray(file.data[0])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time ptufile and sdtfile.")
    parser.add_argument("files", nargs="+", help="PTU images and SDT files")
    for name in parser.parse_args().files:
        read = partial(read_ptu if name.lower().endswith(".ptu") else read_sdt, name)
        photons = int(read().sum(dtype=np.uint64))
        seconds = statistics.median(timeit.repeat(read, number=1, repeat=REPEATS))
        line = {"workload": name, "photons": photons, "ms": round(1e3 * seconds, 3)}
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
