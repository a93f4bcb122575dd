import numpy as np
from numpy.typing import NDArray

version: str
capture_version: int

class Error(ValueError): ...

class Camera:
    warnings: list[str]
    def __init__(self, json: str, /) -> None: ...

class Grid:
    def edges(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]: ...

def has_cuda() -> bool: ...
def bin_rows(
    spheres: NDArray[np.floating],
    cones: NDArray[np.floating],
    camera: Camera,
    size: tuple[int, int],
    grid: str,
    uses_cuda: bool,
    /,
) -> tuple[Grid, NDArray[np.uint32], NDArray[np.uint32], list[str]]: ...
def bin_table(
    npy: bytes, camera: Camera, size: tuple[int, int], grid: str, uses_cuda: bool, /
) -> tuple[Grid, NDArray[np.uint32], NDArray[np.uint32], list[str]]: ...
def bin_device(
    spheres: object, cones: object, camera: Camera, size: tuple[int, int], grid: str, stream: int
) -> tuple[Grid, object, object]: ...
