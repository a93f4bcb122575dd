"""Bins lights into froxels, on the CPU or with CUDA, and reads Froxel's captures."""

from froxel._native import Error, has_cuda, version
from froxel.binning import Camera, bin_lights
from froxel.capture import Capture, Frame, load
from froxel.lists import CameraLists, Lists

__version__ = version
__all__ = ["Camera", "CameraLists", "Capture", "Error", "Frame", "Lists", "bin_lights", "has_cuda", "load"]
