"""What ITK, RTK and tifffile make of our files, and files of theirs: itk_files.py FOLDER

Each file ours* in FOLDER gets a FILE.view, of doubles. For a geometry that is every matrix, row by
row; for an image its spacing, origin and channel count, then its values in the file's order. RTK
also saves each geometry again as FILE.copy.

The images theirs* hold x + 100 y + 10000 z at each voxel's own position. The files pages*.tif hold
0, 1, 2, ... in 5 pages of 21 rows and 37 columns.
"""

import itertools
import sys
from pathlib import Path

import itk
import numpy as np
import tifffile


def view_geometry(path: Path) -> np.ndarray:
    geometry = itk.RTK.read_geometry(str(path))
    itk.RTK.write_geometry(geometry, f"{path}.copy")
    views = range(len(geometry.GetGantryAngles()))
    return np.ravel([itk.array_from_matrix(geometry.GetMatrix(view)) for view in views])


def view_image(path: Path) -> np.ndarray:
    image = itk.imread(str(path))
    values = itk.array_from_image(image)
    if path.suffix == ".tif":
        assert np.array_equal(tifffile.imread(path), values)
    placement = [*list(image.GetSpacing())[:3], *list(image.GetOrigin())[:3]]
    return np.concatenate([placement, [image.GetNumberOfComponentsPerPixel()], values.ravel()])


def write_turned_images(folder: Path) -> None:
    turns = itertools.product(itertools.permutations(range(3)), [(1, -1, 1), (-1, 1, -1)])
    for number, (order, signs) in enumerate(turns):
        image = itk.image_from_array(np.zeros((3, 4, 5)))
        image.SetSpacing([0.5, 2.0, 1.25])
        image.SetOrigin([3.0, -7.0, 11.0])
        image.SetDirection(itk.matrix_from_array(np.ascontiguousarray(np.eye(3)[:, order] * signs)))
        for index in np.ndindex(5, 4, 3):
            x, y, z = image.TransformIndexToPhysicalPoint(index)
            image.SetPixel(index, x + 100 * y + 10000 * z)
        name = f"theirs{number}.{'mha' if number % 2 else 'mhd'}"
        itk.imwrite(image, str(folder / name), compression=number % 3 == 0)


def write_pages(folder: Path) -> None:
    pages = np.arange(5 * 21 * 37, dtype=np.uint16).reshape(5, 21, 37)
    ways: list[dict] = [
        {},
        {"bigtiff": True, "byteorder": ">", "compression": "zlib", "rowsperstrip": 4},
        {"compression": "zlib", "predictor": True},
        {"tile": (16, 16)},
        {"imagej": True},
        {"imagej": True, "truncate": True},
        {"photometric": "miniswhite", "compression": "zlib"},
    ]
    for number, way in enumerate(ways):
        tifffile.imwrite(folder / f"pages{number}.tif", pages, **way)
    for compressor in ["LZW", "PackBits", "Deflate"]:
        writer = itk.ImageFileWriter.New(Input=itk.image_from_array(pages), UseCompression=True)
        writer.SetImageIO(itk.TIFFImageIO.New(Compressor=compressor))
        writer.SetFileName(str(folder / f"pages{compressor}.tif"))
        writer.Update()


def main(folder: Path) -> None:
    for path in sorted(folder.glob("ours*")):
        if not path.suffix.endswith("raw"):
            view = view_geometry(path) if path.suffix == ".xml" else view_image(path)
            view.astype(float).tofile(f"{path}.view")
    write_turned_images(folder)
    write_pages(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
