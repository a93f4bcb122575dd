"""The lights of every cell."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Edges = tuple[Floats, Floats, Floats]


class _CellPairs:
    """Cells as a device holds them, with a start and a count along the last axis."""

    _cells: Any

    @property
    def starts(self) -> Any:
        """Z x Y x X, after any axis of cameras."""
        return self._cells[..., 0]

    @property
    def counts(self) -> Any:
        """Z x Y x X, after any axis of cameras."""
        return self._cells[..., 1]


class Lists(_CellPairs):
    """Cell (x, y, z) lists `counts[z, y, x]` lights, in ascending order, from `indices[starts[z, y, x]]` on.

    The arrays are of the kind that the lights were. On a device, the lists lie in any order within `indices`, which may
    have unused entries.
    """

    def __init__(self, cells: Any, indices: Any, edges: Callable[[], Edges]) -> None:
        self._cells = cells
        self._edges = edges
        self.indices = indices

    def __getstate__(self) -> dict[str, Any]:
        """The borders take the place of the function that gives them, which cannot be pickled."""
        return {**vars(self), "edges": self.edges, "_edges": None}

    @cached_property
    def edges(self) -> Edges:
        """Tile borders as fractions of the picture from its left and from its top, and slice borders in view depth."""
        return self._edges()

    def of(self, x: int, y: int, z: int) -> Any:
        """The lights of one cell."""
        start = int(self.starts[z, y, x])
        return self.indices[start : start + int(self.counts[z, y, x])]


class PackedLists(Lists):
    """Lists in cell order, as a capture holds them."""

    def __init__(self, offsets: NDArray[np.uint32], indices: NDArray[np.uint32], edges: Edges) -> None:
        super().__init__(None, indices, lambda: edges)
        self.offsets = offsets
        self._shape = [len(borders) - 1 for borders in reversed(edges)]

    @property
    def starts(self) -> NDArray[np.uint32]:
        """Z x Y x X."""
        return self.offsets[:-1].reshape(self._shape)

    @cached_property
    def counts(self) -> NDArray[np.uint32]:
        """Z x Y x X."""
        return np.diff(self.offsets).reshape(self._shape)


class CameraLists(Sequence[Lists]):
    """The `Lists` of each of many cameras. `starts`, `counts` and `indices` hold those of all cameras at once."""

    @overload
    def __getitem__(self, camera: int) -> Lists: ...
    @overload
    def __getitem__(self, camera: slice) -> list[Lists]: ...
    def __getitem__(self, camera: int | slice) -> Lists | list[Lists]:
        try:
            chosen = range(len(self))[camera]
        except IndexError:
            raise IndexError(f"there is no camera {camera} among {len(self)}") from None
        return self._of_camera(chosen) if isinstance(chosen, int) else [self._of_camera(each) for each in chosen]

    @abstractmethod
    def _of_camera(self, camera: int) -> Lists: ...

    @property
    @abstractmethod
    def starts(self) -> Any:
        """Cameras x Z x Y x X, into `indices`."""

    @property
    @abstractmethod
    def counts(self) -> Any:
        """Cameras x Z x Y x X."""

    @property
    @abstractmethod
    def indices(self) -> Any:
        """The lists of all cameras."""


class DeviceCameraLists(_CellPairs, CameraLists):
    """All cameras are in one pair of arrays, of which each camera's lists are views."""

    def __init__(self, cells: Any, indices: Any, edges: Sequence[Callable[[], Edges]]) -> None:
        self._cells = cells
        self._indices = indices
        self._edges = edges

    def __len__(self) -> int:
        return len(self._edges)

    def _of_camera(self, camera: int) -> Lists:
        return Lists(self._cells[camera], self._indices, self._edges[camera])

    @property
    def indices(self) -> Any:
        return self._indices


class PackedCameraLists(CameraLists):
    """Each camera has its own arrays, which are joined when they are first asked for."""

    def __init__(self, lists: Sequence[PackedLists]) -> None:
        self._lists = lists

    def __len__(self) -> int:
        return len(self._lists)

    def _of_camera(self, camera: int) -> Lists:
        return self._lists[camera]

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        counts = self.counts.astype(np.int64)
        return counts.cumsum().reshape(counts.shape) - counts

    @cached_property
    def counts(self) -> NDArray[np.uint32]:
        return np.stack([each.counts for each in self._lists])

    @cached_property
    def indices(self) -> NDArray[np.uint32]:
        return np.concatenate([each.indices for each in self._lists])
