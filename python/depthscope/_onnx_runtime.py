"""Lets the network pass use an ONNX Runtime that was installed for this Python."""

import contextlib
import importlib.util
import os
import sys
from pathlib import Path

from . import _native


def offer_own() -> None:
    """The onnxruntime package has the C library beside its module, and is not imported."""
    folders = [Path(sys.prefix, "lib")]  # conda's onnxruntime-cpp
    with contextlib.suppress(ImportError, ValueError):
        if (package := importlib.util.find_spec("onnxruntime")) and package.origin:
            folders.insert(0, Path(package.origin).parent / "capi")
    for folder in folders:
        for file in sorted(folder.glob("libonnxruntime.so*")):
            _native.offer_onnx_runtime(os.fsencode(file))
