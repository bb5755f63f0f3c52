"""Open RGB-D recordings, and run depthscope's presets on them or on your own arrays.

recording = depthscope.open("walk.bag")
pipeline = depthscope.Pipeline("tuned.toml")
for frame in recording:
    depth = pipeline(frame)["depth"]
"""

# First, so that in a conda environment its newer C++ library is the one that is loaded.
import numpy as _numpy  # noqa: F401

from . import _native, _onnx_runtime
from ._arrays import DeviceArray
from ._camera import Camera
from ._errors import DepthscopeWarning, Error
from ._frame import Frame
from ._geometry import Mesh, fuse, track
from ._passes import Pass, Setting, passes, presets
from ._pipeline import Pipeline
from ._recording import Recording, RigRecording, open, open_rig
from ._result import Cloud, Result
from ._window import show
from ._writer import Writer

__version__: str = _native.version
__all__ = [
    "Camera",
    "Cloud",
    "DepthscopeWarning",
    "DeviceArray",
    "Error",
    "Frame",
    "Mesh",
    "Pass",
    "Pipeline",
    "Recording",
    "Result",
    "RigRecording",
    "Setting",
    "Writer",
    "fuse",
    "open",
    "open_rig",
    "passes",
    "presets",
    "show",
    "track",
]

_onnx_runtime.offer_own()

# So that pickles and tracebacks use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
