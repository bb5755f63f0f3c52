"""Arrays on their way to the engine, and back."""

from __future__ import annotations

from typing import Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error, warn

_DLPACK_CPU, _DLPACK_CUDA, _DLPACK_CUDA_MANAGED = 1, 2, 13
_LEGACY_DEFAULT_STREAM = 1
_READ_AS_THEY_ARE = {np.dtype(name) for name in ("uint8", "uint16", "int32", "float32", "float64")}


def is_on_device(array: Any) -> bool:
    return (
        not isinstance(array, np.ndarray)
        and hasattr(array, "__dlpack_device__")
        and array.__dlpack_device__()[0] in (_DLPACK_CUDA, _DLPACK_CUDA_MANAGED)
    )


def _plain(array: Any) -> Any:
    """A network's output in PyTorch has a gradient, and perhaps a type that only PyTorch knows."""
    if not hasattr(array, "requires_grad"):
        return array
    is_half = array.is_floating_point() and array.element_size() < 4
    return array.detach().float() if is_half else array.detach()


def borrow(name: str, tensor: Any) -> object:
    """A capsule of a tensor on the GPU, whose stream is made to lead into the one that we use."""
    try:
        return _plain(tensor).__dlpack__(stream=_LEGACY_DEFAULT_STREAM)
    except BufferError as error:
        raise Error(f"{name}: it cannot be shared through DLPack: {error}") from error


def _as_numpy(array: Any) -> NDArray[Any]:
    if type(array) is np.ndarray:
        return array
    if isinstance(array, np.ndarray):
        return np.asarray(array.filled(0) if hasattr(array, "filled") else array)  # masked
    if hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return np.from_dlpack(array)
    return np.asarray(_plain(array))


def _with_known_type(name: str, array: NDArray[Any]) -> NDArray[Any]:
    kind, size = array.dtype.kind, array.dtype.itemsize
    if name == "mask":
        if kind == "b":
            return array * np.uint8(255)
        if array.dtype != np.uint8:
            raise Error(f"mask: its type is {array.dtype}; give bool, or uint8 from 0 to 255")
        if array.max() == 1:
            warn("mask: it holds only 0 and 1, and inside starts at 128; give bool, or 0 and 255")
    if name == "color" and (kind != "u" or size > 2):
        raise Error(f"color: its type is {array.dtype}; give uint8 from 0 to 255, or uint16")
    if kind not in "uif":
        raise Error(f"{name}: its type is {array.dtype}; give integers or floats")
    if array.dtype in _READ_AS_THEY_ARE:
        return array
    wanted = array.dtype.newbyteorder("=")
    if wanted not in _READ_AS_THEY_ARE:
        wanted = np.dtype("float32" if size <= 2 else "float64")
    return array.astype(wanted, order="C")


def image(name: str, given: Any) -> Any:
    """`given` as the engine reads it. It is copied only for another type, or to join its rows."""
    on_device = is_on_device(given)
    array = given if on_device else _as_numpy(given)
    shape = tuple(array.shape)
    has_channels = name == "color" and len(shape) == 3 and shape[2] in (3, 4)
    if not (len(shape) == 2 or has_channels) or 0 in shape:
        wanted = "[H, W, 3], [H, W, 4] or [H, W]" if name == "color" else "[H, W]"
        raise Error(f"{name}: its shape is {list(shape)}; give one image, as {wanted}")
    if on_device:
        return array
    array = _with_known_type(name, array)
    row = array[0]
    has_rows = row.flags.c_contiguous and array.strides[0] >= row.nbytes
    return array if has_rows else np.ascontiguousarray(array)


def _check_request(own: tuple[int, int], device: tuple[int, int] | None, copy: bool | None) -> None:
    if copy or device not in (None, own):
        raise BufferError("a result is shared where it is; take it first, and then copy it")


class Plane(np.ndarray[Any, Any]):
    """A read-only array that DLPack can share, which NumPy's own cannot with most libraries."""

    _pixels: _native.Array | None = None  # a view or a copy has none

    @staticmethod
    def of(pixels: _native.Array) -> Plane:
        plane = np.asarray(pixels).view(Plane)
        plane._pixels = pixels
        return plane

    def __dlpack__(self, **request: Any) -> Any:
        if self._pixels is None or request.get("copy"):
            return np.asarray(self).__dlpack__(**request)
        _check_request((_DLPACK_CPU, 0), request.get("dl_device"), None)
        return self._pixels.capsule()

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class DeviceArray:
    """A result in a GPU's memory, for `torch.from_dlpack` or `cupy.from_dlpack`.

    It is complete, so any stream may read it. Its memory is used again only when every tensor on it
    has gone, and the work that was queued by then has finished.
    """

    def __init__(self, pixels: _native.DeviceArray) -> None:
        self._pixels = pixels
        shape, bits, self._gpu = pixels.layout()
        self.shape = tuple(shape)
        self.dtype: np.dtype[Any] = np.dtype("uint8" if bits == 8 else "float32")

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self._gpu

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        _check_request(self.__dlpack_device__(), dl_device, copy)
        return self._pixels.capsule()

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise Error("this result is on the GPU; call the pipeline with on_device=False")

    def __reduce__(self) -> NoReturn:
        self.__array__()

    def __repr__(self) -> str:
        return f"<DeviceArray {list(self.shape)} of {self.dtype} on GPU {self._gpu}>"
