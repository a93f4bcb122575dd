"""Reads captures, a frame at a time."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from froxel._native import Error, capture_version
from froxel.lists import PackedLists


@dataclass(frozen=True)
class Frame:
    """One frame. `camera` and `lights` are in the forms that `bin_lights` takes."""

    number: int
    camera: dict[str, Any]
    lights: NDArray[np.void]
    lists: PackedLists
    aabbs: NDArray[np.float32] | None


class Capture:
    """A sequence of frames, from 0 whatever the first one's number. As a context manager, it closes its file.

    Threads and forked processes may share it, and it pickles as its path.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = os.fspath(path)
        self._whole_path = os.path.abspath(path)
        self._process = os.getpid()
        try:
            self._archive = zipfile.ZipFile(path)
            self.manifest: dict[str, Any] = json.loads(self._archive.read("manifest.json"))
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise Error(f"{self._name}: not a capture, or a damaged one: {error}") from error
        if self.manifest["version"] > capture_version:
            raise Error(f"{self._name}: it has format version {self.manifest['version']}; use a newer Froxel")
        self._still_lights = self._array("lights") if "lights.npy" in self._archive.namelist() else None

    def __reduce__(self) -> tuple[type["Capture"], tuple[str]]:
        return type(self), (self._whole_path,)

    def __len__(self) -> int:
        return len(self.manifest["cameras"])

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...

    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        number = self.manifest["first_frame"] + index

        def own(name: str) -> NDArray[Any]:
            return self._array(f"frame_{number:05}/{name}")

        return Frame(
            number,
            self.manifest["cameras"][index],
            own("lights") if self._still_lights is None else self._still_lights,
            PackedLists(own("offsets"), own("indices"), (own("x_edges"), own("y_edges"), own("depths"))),
            own("aabbs") if "aabbs" in self.manifest else None,
        )

    def __iter__(self) -> Iterator[Frame]:
        return (self[index] for index in range(len(self)))

    def __enter__(self) -> "Capture":
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def _reopen_after_fork(self) -> None:
        """A child shares its parent's place in the file, so it opens the same file anew, whatever its name is now."""
        if self._process != os.getpid() and self._archive.fp is not None:
            # Closing the parent's reader would move that shared place, so it is kept.
            self._inherited = self._archive
            self._archive = zipfile.ZipFile(f"/proc/self/fd/{self._archive.fp.fileno()}")
            self._process = os.getpid()

    def _array(self, name: str) -> NDArray[Any]:
        self._reopen_after_fork()
        try:
            with self._archive.open(name + ".npy") as file:
                array: NDArray[Any] = np.lib.format.read_array(file)
                file.read()  # The checksum is tested at the end.
                return array
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            raise Error(f"{self._name}: {name} is damaged or missing: {error}") from error


def load(path: str | os.PathLike[str]) -> Capture:
    """Opens a capture that `froxel build` wrote."""
    return Capture(path)
