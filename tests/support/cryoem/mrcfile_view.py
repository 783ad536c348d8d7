"""Validates each MRC file with mrcfile, and saves what it sees as doubles in FILE.view.

Also writes every half-precision number to theirs.mrc, in the first file's folder.
"""

import sys
from pathlib import Path

import mrcfile
import numpy as np


def main(names: list[str]) -> None:
    for name in names:
        if not mrcfile.validate(name):
            sys.exit(f"{name} is not valid")
        with mrcfile.open(name) as mrc:
            facts = [mrc.is_volume(), *mrc.voxel_size.item()]
            view = np.concatenate([facts, mrc.data.real.ravel(), mrc.data.imag.ravel()])
            view.astype(np.float64).tofile(name + ".view")

    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(4, 32, 512)
    theirs = Path(names[0]).with_name("theirs.mrc")
    mrcfile.write(theirs, halves, voxel_size=1.31)
    halves.astype(np.float64).tofile(f"{theirs}.view")


if __name__ == "__main__":
    main(sys.argv[1:])
