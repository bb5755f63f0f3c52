"""The OpenCV script that `depthscope process` replaces: PNG folder in, PNG folder out.

usage: opencv_process.py IN OUT THREADS CHAIN

CHAIN is `copy`, or `adjust` for a depth correction and a colour gain. Frames go to a pool of
threads, which works because OpenCV releases the interpreter's lock.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2


def main() -> None:
    source, out, threads, chain = (
        Path(sys.argv[1]),
        Path(sys.argv[2]),
        int(sys.argv[3]),
        sys.argv[4],
    )
    cv2.setNumThreads(1)

    def convert(file: Path) -> None:
        kind = file.parent.name
        image = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
        if chain == "adjust":
            image = cv2.addWeighted(image, 1.02 if kind == "depth" else 1.2, image, 0, 0)
        if not cv2.imwrite(str(out / kind / file.name), image):
            raise OSError(f"{file.name} was not written")

    for kind in ("color", "depth"):
        (out / kind).mkdir(parents=True)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(convert, sorted(source.glob("*/*.png"))))


if __name__ == "__main__":
    main()
