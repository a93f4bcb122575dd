"""The lights of every cell."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Edges = tuple[Floats, Floats, Floats]


class Lists:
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

    @property
    def starts(self) -> Any:
        """Z x Y x X."""
        return self._cells[..., 0]

    @property
    def counts(self) -> Any:
        """Z x Y x X."""
        return self._cells[..., 1]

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
