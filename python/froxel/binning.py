"""Binning for NumPy, PyTorch and CuPy arrays."""

import io
import json
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, overload

import numpy as np

from froxel import _native
from froxel._native import Error
from froxel.lists import CameraLists, DeviceCameraLists, Lists, PackedCameraLists, PackedLists

_USUAL_SIZE = (1920, 1080)
_MOST_CHANNELS = 4  # Simulators give pictures as H x W x channels.


def _plain(key: str, value: Any) -> Any:
    """A camera's value as JSON can hold it."""
    try:
        plain = np.ravel(value, "F").tolist() if np.ndim(value) else value
        json.dumps(plain, default=float, allow_nan=False)
    except (TypeError, ValueError) as error:
        hint = "; leave it out for no limit" if key == "far" else ""
        raise Error(f"the camera: '{key}' must be made of finite numbers, but is {value!r}{hint}") from error
    return plain


class Camera(_native.Camera):
    """A camera with the keys of a camera file, such as `position`, `target`, `fov_y`, `near` and `far`.

    A 4 x 4 `view` or `projection` is indexed by row and then column; 16 numbers are column-major.
    """

    def __init__(self, **keys: Any) -> None:
        self._keys = {key: _plain(key, value) for key, value in keys.items()}
        super().__init__(json.dumps(self._keys, default=float))

    def __reduce__(self) -> tuple[Callable[[], "Camera"], tuple[()]]:
        return partial(type(self), **self._keys), ()


CameraLike = Camera | Mapping[str, Any]
Backend = Literal["auto", "cuda", "cpu"]


@overload
def bin_lights(
    lights: Any,
    camera: CameraLike,
    *,
    cones: Any = ...,
    depths: Any = ...,
    size: tuple[int, int] | None = ...,
    grid: str = ...,
    backend: Backend = ...,
) -> Lists: ...
@overload
def bin_lights(
    lights: Any,
    camera: Iterable[CameraLike],
    *,
    cones: Any = ...,
    depths: Any = ...,
    size: tuple[int, int] | None = ...,
    grid: str = ...,
    backend: Backend = ...,
) -> CameraLists: ...
def bin_lights(
    lights: Any,
    camera: CameraLike | Iterable[CameraLike],
    *,
    cones: Any = None,
    depths: Any = None,
    size: tuple[int, int] | None = None,
    grid: str = "auto",
    backend: Backend = "auto",
) -> Lists | CameraLists:
    """Lists each light in every froxel that it reaches, for one camera or for a list of them.

    `lights` is N x 4, for x, y, z and range, or a NumPy structured array with a light table's names. `cones` is N x 4,
    for a direction and the cosine of a spot's half-angle, which is -1 for a point light.

    `depths` is an H x W picture of view depths, or L x H x W with layers for what is see-through. For a list of cameras
    it has one more axis in front. A cell then lists only the lights that reach what the pictures show in it. `size` is
    theirs, and otherwise 1920 x 1080.

    PyTorch and CuPy arrays on a device must be contiguous float32. They are binned in place on the current stream,
    which the call waits for, and the result is of their kind. Anything else gives NumPy arrays.

    What the command line would warn of, such as a field that is not read, is a `UserWarning`.
    """
    has_many = not isinstance(camera, Camera | Mapping)
    cameras = _parsed(camera if has_many else [camera])
    if backend not in ("auto", "cuda", "cpu"):
        raise Error(f"the backend {backend!r} is not one of auto, cuda, cpu")
    if depths is not None:
        if _is_on_device(depths) != _is_on_device(lights):
            raise Error("the depths and the lights must both be on a device, or both on the host")
        depths = _with_all_axes(depths if _is_on_device(depths) else _as_floats(depths), len(cameras), has_many)
    shown = _USUAL_SIZE if depths is None else (depths.shape[3], depths.shape[2])
    try:
        views = _native.Views(cameras, shown if size is None else size, grid)
    except TypeError as error:
        raise Error("the size must be two integers, and the grid text such as '16x9x24'") from error
    if depths is not None and size is not None and tuple(size) != shown:
        raise Error(f"the size is {size}, but the depths are {shown[0]} wide and {shown[1]} high")

    if not _is_on_device(lights):
        each = _bin_on_host(np.asarray(lights), cones, views, depths, backend)
        return PackedCameraLists(each) if has_many else each[0]
    if backend == "cpu":
        raise Error("lights on a device are binned with cuda; copy them to the host for the cpu")
    return _bin_on_device(lights, cones, views, depths, has_many)


def _parsed(given: Any) -> list[Camera]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise Error("the camera must be a Camera, a dict, or a list of those")
    cameras = list(given)
    if not 1 <= len(cameras) <= _native.most_cameras:
        raise Error(f"there must be 1 to {_native.most_cameras} cameras, and there are {len(cameras)}")
    for number, camera in enumerate(cameras):
        if not isinstance(camera, Camera | Mapping):
            raise Error(f"camera {number} is neither a Camera nor a dict")
        try:
            cameras[number] = camera if isinstance(camera, Camera) else Camera(**camera)
        except Error as error:
            raise (Error(f"camera {number}: {error}") if len(cameras) > 1 else error) from None
        for warning in cameras[number].warnings:
            warnings.warn(warning, stacklevel=3)
    return cameras


def _is_on_device(array: Any) -> bool:
    return bool(getattr(array, "is_cuda", False)) or type(array).__module__ == "cupy"


def _as_floats(depths: Any) -> Any:
    try:
        return np.asarray(depths, np.float32)
    except (TypeError, ValueError) as error:
        raise Error("the depths must be numbers, in pictures that are all of one size") from error


def _with_all_axes(depths: Any, cameras: int, has_many: bool) -> Any:
    """Cameras x layers x height x width."""
    shape = tuple(depths.shape)
    if len(shape) - has_many not in (2, 3) or 0 in shape or (has_many and shape[0] != cameras):
        front = f"{cameras} x " if has_many else ""
        raise Error(f"the depths must be {front}H x W or {front}L x H x W, but their shape is {shape}")
    if len(shape) - has_many == 3 and shape[-1] <= _MOST_CHANNELS < min(shape[-3:-1]):
        raise Error(f"the depths' shape is {shape}, which ends in channels; take one, or put layers before H x W")
    return depths.reshape(cameras, -1, *shape[-2:])


def _bin_on_device(lights: Any, cones: Any, views: _native.Views, depths: Any, has_many: bool) -> Lists | CameraLists:
    export: Callable[[Any], Any]
    adopt: Callable[[Any], Any]
    if type(lights).__module__ == "cupy":
        cupy = sys.modules["cupy"]
        stream = cupy.cuda.get_current_stream(lights.device.id).ptr
        export, adopt = _unsynchronised, lambda capsule: cupy.from_dlpack(_Capsule(capsule, lights.device.id))
    else:
        torch = sys.modules["torch"]
        stream = torch.cuda.current_stream(lights.get_device()).cuda_stream
        export, adopt = torch.utils.dlpack.to_dlpack, torch.utils.dlpack.from_dlpack
    _check_cones(lights, cones)
    try:
        grids, cells, indices = _native.bin_device(
            export(lights),
            None if cones is None else export(cones),
            views,
            None if depths is None else export(depths),
            has_many,
            stream,
        )
    except TypeError as error:
        raise Error("arrays on a device must be contiguous float32, and lights and cones N x 4") from error
    if has_many:
        return DeviceCameraLists(adopt(cells), adopt(indices), [each.edges for each in grids])
    return Lists(adopt(cells), adopt(indices), grids[0].edges)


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
    lights: np.ndarray[Any, Any], cones: Any, views: _native.Views, depths: Any, backend: str
) -> list[PackedLists]:
    pictures = None if depths is None else np.ascontiguousarray(depths)
    uses_cuda = backend == "cuda" or (backend == "auto" and _native.has_cuda())
    if lights.dtype.names:
        if cones is not None:
            raise Error("cones are for N x 4 lights; a structured array has dx, dy, dz and outer_angle")
        file = io.BytesIO()
        np.save(file, _packed(lights), allow_pickle=False)
        made, doubts = _native.bin_table(file.getvalue(), views, pictures, uses_cuda)
    elif lights.ndim == 2 and lights.shape[1] == 4:
        _check_cones(lights, cones)
        dtype: type[np.floating[Any]] = np.float32 if lights.dtype == np.float32 else np.float64
        rows = np.ascontiguousarray(lights, dtype)
        spots = np.ascontiguousarray(np.empty((0, 4)) if cones is None else cones, dtype)
        made, doubts = _native.bin_rows(rows, spots, views, pictures, uses_cuda)
    else:
        raise Error(f"the lights must be N x 4 or a structured array, but their shape is {lights.shape}")
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    return [PackedLists(offsets, indices, grid.edges()) for grid, offsets, indices in made]
