"""Binning for NumPy, PyTorch and CuPy arrays."""

import io
import json
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

import numpy as np

from froxel import _native
from froxel._native import Error
from froxel.lists import Lists, PackedLists


class Camera(_native.Camera):
    """A camera with the keys of a camera file, such as `position`, `target`, `fov_y`, `near` and `far`.

    A 4 x 4 `view` or `projection` is indexed by row and then column; 16 numbers are column-major.
    """

    def __init__(self, **keys: Any) -> None:
        plain = {key: np.ravel(value, "F").tolist() if np.ndim(value) else value for key, value in keys.items()}
        super().__init__(json.dumps(plain, default=float))
        self._keys = plain

    def __reduce__(self) -> tuple[Callable[[], "Camera"], tuple[()]]:
        return partial(type(self), **self._keys), ()


def bin_lights(
    lights: Any,
    camera: Camera | Mapping[str, Any],
    *,
    cones: Any = None,
    size: tuple[int, int] = (1920, 1080),
    grid: str = "auto",
    backend: Literal["auto", "cuda", "cpu"] = "auto",
) -> Lists:
    """Lists each light in every froxel that it reaches.

    `lights` is N x 4, for x, y, z and range, or a NumPy structured array with a light table's names. `cones` is N x 4,
    for a direction and the cosine of a spot's half-angle, which is -1 for a point light.

    PyTorch and CuPy arrays on a device must be contiguous float32. They are binned in place on the current stream,
    which the call waits for, and the result is of their kind. Anything else gives NumPy arrays.

    What the command line would warn of, such as a field that is not read, is a `UserWarning`.
    """
    if not isinstance(camera, Camera):
        camera = Camera(**camera)
    for warning in camera.warnings:
        warnings.warn(warning, stacklevel=2)
    if backend not in ("auto", "cuda", "cpu"):
        raise Error(f"the backend {backend!r} is not one of auto, cuda, cpu")
    if getattr(lights, "is_cuda", False):
        torch = sys.modules["torch"]
        stream = torch.cuda.current_stream(lights.get_device()).cuda_stream
        export, adopt = torch.utils.dlpack.to_dlpack, torch.utils.dlpack.from_dlpack
    elif type(lights).__module__ == "cupy":
        cupy = sys.modules["cupy"]
        stream = cupy.cuda.get_current_stream(lights.device.id).ptr
        export, adopt = _unsynchronised, lambda capsule: cupy.from_dlpack(_Capsule(capsule, lights.device.id))
    else:
        return _bin_on_host(np.asarray(lights), cones, camera, size, grid, backend)

    if backend == "cpu":
        raise Error("lights on a device are binned with cuda; copy them to the host for the cpu")
    _check_cones(lights, cones)
    try:
        made, cells, indices = _native.bin_device(
            export(lights), None if cones is None else export(cones), camera, size, grid, stream
        )
    except TypeError as error:
        raise Error("lights and cones on a device must be contiguous float32, N x 4, and size two integers") from error
    return Lists(adopt(cells), adopt(indices), made.edges)


def _unsynchronised(array: Any) -> object:
    return array.__dlpack__(stream=-1)


class _Capsule:
    """A finished array, in the form that CuPy takes."""

    def __init__(self, capsule: object, device: int) -> None:
        self.__dlpack__: Callable[..., object] = lambda **_: capsule
        self.__dlpack_device__: Callable[[], tuple[int, int]] = lambda: (2, device)


def _check_cones(lights: Any, cones: Any) -> None:
    if cones is not None and tuple(np.shape(cones)) != tuple(lights.shape):
        raise Error("cones must be N x 4, as the lights are")


def _packed(table: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """The fields side by side and in order, with pandas's Python strings as text, as a .npy file must hold them."""
    columns = {name: table[name] for name in table.dtype.names or ()}
    columns = {
        name: np.array(column.tolist()) if column.dtype.hasobject else column for name, column in columns.items()
    }
    dtype = np.dtype([(name, column.dtype, column.shape[table.ndim :]) for name, column in columns.items()])
    if dtype.hasobject:
        raise Error("the lights' fields must hold numbers or text")
    if dtype == table.dtype:
        return table
    packed = np.empty(table.shape, dtype)
    for name, column in columns.items():
        packed[name] = column
    return packed


def _bin_on_host(
    lights: np.ndarray[Any, Any], cones: Any, camera: Camera, size: tuple[int, int], grid: str, backend: str
) -> PackedLists:
    uses_cuda = backend == "cuda" or (backend == "auto" and _native.has_cuda())
    if lights.dtype.names:
        if cones is not None:
            raise Error("cones are for N x 4 lights; a structured array has dx, dy, dz and outer_angle")
        file = io.BytesIO()
        np.save(file, _packed(lights), allow_pickle=False)
        made, offsets, indices, doubts = _native.bin_table(file.getvalue(), camera, size, grid, uses_cuda)
    elif lights.ndim == 2 and lights.shape[1] == 4:
        _check_cones(lights, cones)
        dtype: type[np.floating[Any]] = np.float32 if lights.dtype == np.float32 else np.float64
        rows = np.ascontiguousarray(lights, dtype)
        spots = np.ascontiguousarray(np.empty((0, 4)) if cones is None else cones, dtype)
        made, offsets, indices, doubts = _native.bin_rows(rows, spots, camera, size, grid, uses_cuda)
    else:
        raise Error(f"the lights must be N x 4 or a structured array, but their shape is {lights.shape}")
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    return PackedLists(offsets, indices, made.edges())
