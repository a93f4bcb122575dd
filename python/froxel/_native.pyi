from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

version: str
capture_version: int
most_cameras: int

class Error(ValueError): ...

class Camera:
    warnings: list[str]
    def __init__(self, json: str, /) -> None: ...

class Views:
    def __init__(self, cameras: Sequence[Camera], size: tuple[int, int], grid: str, /) -> None: ...

class Grid:
    def edges(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]: ...

_HostResults = tuple[list[tuple[Grid, NDArray[np.uint32], NDArray[np.uint32]]], list[str]]

def has_cuda() -> bool: ...
def bin_rows(
    spheres: NDArray[np.floating],
    cones: NDArray[np.floating],
    views: Views,
    depths: NDArray[np.float32] | None,
    uses_cuda: bool,
) -> _HostResults: ...
def bin_table(npy: bytes, views: Views, depths: NDArray[np.float32] | None, uses_cuda: bool) -> _HostResults: ...
def bin_device(
    spheres: object, cones: object, views: Views, depths: object, has_many: bool, stream: int
) -> tuple[list[Grid], object, object]: ...
