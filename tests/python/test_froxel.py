"""FROXEL names the program."""

import json
import multiprocessing
import os
import pickle
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

import froxel

CAMERA = {"position": [0, 0, 0], "target": [0, 0, -1], "fov_y": 90, "near": 1, "far": 100}
GRID = {"size": (64, 64), "grid": "8x8x16"}
BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not froxel.has_cuda(), reason="needs CUDA"))]


def random_lights(count, seed=1):
    return np.random.default_rng(seed).uniform([-30, -30, -60, 0.1], [30, 30, 0, 4], (count, 4)).astype(np.float32)


def assert_complete(lists, lights, to_numpy=np.asarray):
    """Each of many points must find in its cell the lights that reach it, among far fewer than all."""
    x_edges, y_edges, depths = lists.edges
    reached = listed = 0
    for x, y, share in np.random.default_rng(2).uniform(size=(300, 3)):
        depth = depths[0] + share * (min(depths[-1], 60) - depths[0])
        point = np.array([2 * x - 1, 1 - 2 * y, -1]) * depth
        cell = [int(np.searchsorted(edges, at)) - 1 for edges, at in ((x_edges, x), (y_edges, y), (depths, depth))]
        found = to_numpy(lists.of(*cell))
        reaching = np.flatnonzero(np.linalg.norm(lights[:, :3] - point, axis=1) < 0.999 * lights[:, 3])
        assert set(reaching) <= set(found)
        reached += len(reaching)
        listed += len(found)
    assert reached > 50
    assert listed < 300 * len(lights) / 20


@pytest.mark.parametrize("backend", BACKENDS)
def test_bins_numpy_arrays(backend):
    lights = random_lights(5000)
    lists = froxel.bin_lights(lights, CAMERA, backend=backend, **GRID)
    assert lists.counts.shape == (16, 8, 8)
    assert lists.counts.sum() == len(lists.indices)
    assert_complete(lists, lights)
    assert froxel.bin_lights(np.empty((0, 4)), CAMERA, backend=backend).counts.sum() == 0


def slope_and_pane():
    """Two layers of view depths, 64 wide and 48 high. The second covers only the left half."""
    slope = np.linspace(55, 15, 48, dtype=np.float32)[:, None] + np.linspace(0, 3, 64, dtype=np.float32)
    return np.stack([slope, np.where(np.arange(64) < 32, 0.2 * slope, np.inf)]).astype(np.float32)


def assert_pixels_lit(lists, lights, pictures, to_numpy=np.asarray):
    reached = 0
    for layer, row, column in np.argwhere(np.isfinite(pictures))[::7]:
        x, y, depth = (column + 0.5) / 64, (row + 0.5) / 48, pictures[layer, row, column]
        point = np.array([(2 * x - 1) * 64 / 48, 1 - 2 * y, -1]) * depth
        cell = [int(np.searchsorted(edges, at)) - 1 for edges, at in zip(lists.edges, (x, y, depth), strict=True)]
        reaching = np.flatnonzero(np.linalg.norm(lights[:, :3] - point, axis=1) < lights[:, 3])
        assert set(reaching) <= set(to_numpy(lists.of(*cell)))
        reached += len(reaching)
    assert reached > 200


@pytest.mark.parametrize("backend", BACKENDS)
def test_bins_only_what_depth_pictures_show(backend):
    lights, pictures = random_lights(5000), slope_and_pane()
    lists = froxel.bin_lights(lights, CAMERA, depths=pictures, backend=backend)
    assert_pixels_lit(lists, lights, pictures)
    assert len(lists.indices) < len(froxel.bin_lights(lights, CAMERA, size=(64, 48)).indices) / 3
    both = froxel.bin_lights(lights, [CAMERA, CAMERA], depths=pictures, backend=backend)
    for camera in range(2):
        assert_pixels_lit(both[camera], lights, pictures[camera : camera + 1].repeat(2, axis=0))
    assert both.counts[1, :, :, 5:].sum() == 0
    with pytest.raises(froxel.Error, match="64 wide and 48 high"):
        froxel.bin_lights(lights, CAMERA, depths=pictures, size=(48, 64))
    with pytest.raises(froxel.Error, match="3 x H x W"):
        froxel.bin_lights(lights, [CAMERA] * 3, depths=pictures)


@pytest.mark.parametrize("backend", BACKENDS)
def test_bins_for_many_cameras(backend):
    lights = random_lights(3000)
    cameras = [{**CAMERA, "position": [0, 0, 20 * step], "fov_y": 90 - step} for step in (1, 0, 0, 60)]
    cameras[2] = froxel.Camera(**CAMERA)
    many = pickle.loads(pickle.dumps(froxel.bin_lights(lights, cameras, backend=backend, **GRID)))
    assert len(many) == 4
    assert many.counts.shape == many.starts.shape == (4, 16, 8, 8)
    assert_complete(many[1], lights)
    assert np.array_equal(many[1].indices, many[-2].indices)
    assert len(many[0].indices) != len(many[1].indices)
    start, count = many.starts[2, 13, 4, 3], many.counts[2, 13, 4, 3]
    assert count > 0
    assert np.array_equal(many.indices[start : start + count], many[2].of(3, 4, 13))
    with pytest.raises(froxel.Error, match=r"camera 1: .*fov_y"):
        froxel.bin_lights(lights, [CAMERA, {**CAMERA, "fov_y": -1}])
    with pytest.raises(froxel.Error, match="there are 0"):
        froxel.bin_lights(lights, [])


def test_names_the_usual_mistakes_with_depths_and_cameras():
    lights, wall = random_lights(500), np.full((90, 160), 9.0)
    with pytest.warns(UserWarning, match="in front of the camera"):
        froxel.bin_lights(lights, CAMERA, depths=-wall)
    for arguments, words in [
        ({"depths": wall[..., None]}, "ends in channels"),
        ({"depths": wall, "size": "160x90"}, "two integers"),
        ({"depths": wall, "size": (90, 160)}, "160 wide"),
        ({"depths": [wall, wall[:40]]}, "of one size"),
    ]:
        with pytest.raises(froxel.Error, match=words):
            froxel.bin_lights(lights, CAMERA, **arguments)
    with pytest.raises(froxel.Error, match="leave it out"):
        froxel.bin_lights(lights, {**CAMERA, "far": np.inf})
    endless = {key: value for key, value in CAMERA.items() if key != "far"}
    with pytest.raises(froxel.Error, match="camera 1"):
        froxel.bin_lights(np.array([[0, 0, 0, np.inf]]), [CAMERA, endless])


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_bins_many_cameras_and_depths_on_the_device(library):
    module = pytest.importorskip(library)
    if library == "torch":
        to_device, to_numpy = (lambda array: module.from_numpy(array).cuda()), (lambda tensor: tensor.cpu().numpy())
    else:
        to_device, to_numpy = module.asarray, module.asnumpy
    lights, pictures = random_lights(5000), slope_and_pane()
    cameras = [{**CAMERA, "position": [3, 0, 9]}] * 69 + [CAMERA]
    many = froxel.bin_lights(to_device(lights), cameras, **GRID)
    assert tuple(many.counts.shape) == (70, 16, 8, 8)
    assert_complete(many[-1], lights, to_numpy)
    depths = np.stack([np.zeros_like(pictures), pictures])
    visible = froxel.bin_lights(to_device(lights), cameras[-2:], depths=to_device(depths))
    assert int(visible.counts[0].sum()) == 0
    assert_pixels_lit(visible[1], lights, pictures, to_numpy)
    with pytest.raises(froxel.Error, match="both be on a device"):
        froxel.bin_lights(to_device(lights), CAMERA, depths=pictures)


def test_tables_cones_and_matrices_say_the_same():
    table = np.array([(0, 0, -9, 8, 1, 30)], [(name, "f8") for name in ("x", "y", "z", "radius", "dx", "outer_angle")])
    spot = froxel.bin_lights(table, CAMERA, **GRID)
    projection = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]]
    camera = froxel.Camera(view=np.eye(4), projection=projection, near=np.float32(1), far=100)
    same = froxel.bin_lights([[0, 0, -9, 8]], camera, cones=[[2, 0, 0, np.cos(np.pi / 6)]], **GRID)
    assert np.array_equal(spot.counts, same.counts)
    assert spot.counts[:, :, 4:].sum() > 0
    assert spot.counts[:, :, :3].sum() == 0


@pytest.mark.parametrize(
    ("lights", "options", "cause"),
    [
        ([[0, 0, 0, 1], [0, np.nan, 0, 1]], {}, "light 1"),
        ([[0, 0, 0]], {}, "N x 4"),
        ([[0, 0, 0, 1]], {"cones": [[0, 0, 0, 0.5]]}, "light 0"),
        ([[0, 0, 0, 1]], {"cones": np.ones((2, 4))}, "cones must be"),
        ([[0, 0, 0, 1]], {"grid": "8x8"}, "not a grid"),
        ([[0, 0, 0, 1]], {"backend": "metal"}, "metal"),
    ],
)
def test_bad_input_is_named(lights, options, cause):
    with pytest.raises(froxel.Error, match=cause):
        froxel.bin_lights(lights, CAMERA, **options)


@pytest.mark.parametrize("flags", [[], ["--compress"]])
def test_loads_what_the_program_builds(tmp_path, flags):
    np.save(tmp_path / "lights.npy", random_lights(500))
    (tmp_path / "path.json").write_text(json.dumps([CAMERA] * 3))
    build = "build lights.npy path.json --backend cpu --size 64x64 --grid 8x8x16 --frames 1: -o out.npz"
    subprocess.run([os.environ["FROXEL"], *build.split(), *flags], cwd=tmp_path, check=True)
    with froxel.load(tmp_path / "out.npz") as capture:
        assert [frame.number for frame in capture] == [1, 2]
        assert [frame.number for frame in capture[1:]] == [2]
        frame = capture[-1]
    again = froxel.bin_lights(frame.lights, frame.camera, backend="cpu", **GRID)
    assert np.array_equal(again.indices, frame.lists.indices)
    assert np.array_equal(np.load(tmp_path / "out.npz")["frame_00002/offsets"], frame.lists.offsets)

    damaged = bytearray((tmp_path / "out.npz").read_bytes())
    damaged[damaged.find(b"frame_00001/indices.npy") + 500] ^= 1
    (tmp_path / "out.npz").write_bytes(damaged)
    with pytest.raises(froxel.Error, match="frame_00001/indices is damaged"):
        froxel.load(tmp_path / "out.npz")[0]


def test_loads_a_version_one_capture():
    frame = froxel.load(Path(__file__).parent.parent / "fixtures/version-1.npz")[1]
    assert frame.lights["x"][0] == 0.5
    assert len(frame.aabbs) == frame.lists.counts.size


def test_bins_torch_tensors_in_order_on_their_stream():
    torch = pytest.importorskip("torch")
    lights = random_lights(70_000)
    source = torch.from_numpy(lights).cuda()
    on_device = torch.zeros_like(source)
    froxel.bin_lights(source, CAMERA, **GRID)  # So that no allocation below waits for the device.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        on_device.copy_(source)
        lists = froxel.bin_lights(on_device, CAMERA, **GRID)
    assert lists.indices.is_cuda
    assert_complete(lists, lights, lambda tensor: tensor.cpu().numpy())
    with pytest.raises(froxel.Error, match="contiguous float32"):
        froxel.bin_lights(source.double(), CAMERA)
    source[5, 3] = -1
    with pytest.raises(froxel.Error, match="light 5"):
        froxel.bin_lights(source, CAMERA)


def test_bins_cupy_arrays():
    cupy = pytest.importorskip("cupy")
    lights = random_lights(3000)
    with cupy.cuda.Stream(non_blocking=True):
        lists = froxel.bin_lights(cupy.asarray(lights), CAMERA, **GRID)
    assert isinstance(lists.counts, cupy.ndarray)
    assert_complete(lists, lights, cupy.asnumpy)


def test_warns_as_the_command_line_does():
    fields = [(name, "f8") for name in ("x", "y", "z", "range", "outer_angle_deg")]
    with pytest.warns(UserWarning, match="'outer_angle_deg'"):
        froxel.bin_lights(np.array([(0, 0, -9, 8, 30)], fields), CAMERA, **GRID)
    with pytest.warns(UserWarning, match="'upp'"):
        froxel.bin_lights([[0, 0, -9, 8]], {**CAMERA, "upp": [0, 0, 1]}, **GRID)
    with pytest.warns(UserWarning, match="the camera sees no light"):
        froxel.bin_lights([[0, 0, 9, 1]], CAMERA, **GRID)
    with pytest.raises(froxel.Error, match="needs a 'far'"):
        froxel.bin_lights([[0, 0, -9, np.inf]], {**CAMERA, "far": None})
    with pytest.raises(froxel.Error, match="a structured array has"):
        froxel.bin_lights(np.array([(0, 0, -9, 8, 30)], fields), CAMERA, cones=[[1, 0, 0, 0.5]])


def test_takes_fields_in_any_order_and_python_strings():
    fields = [("range", "f4"), ("type", "O"), ("z", "f8"), ("y", "f8"), ("x", "f8")]
    table = np.array([(3, "point", -9, 1, 2)], fields)
    wanted = froxel.bin_lights([[2, 1, -9, 3]], CAMERA, **GRID).counts
    assert np.array_equal(froxel.bin_lights(table, CAMERA, **GRID).counts, wanted)
    assert np.array_equal(froxel.bin_lights(table[["x", "y", "z", "range"]], CAMERA, **GRID).counts, wanted)


def test_cameras_and_lists_pickle():
    lights = random_lights(500)
    camera = froxel.Camera(**CAMERA)
    lists = pickle.loads(pickle.dumps(froxel.bin_lights(lights, camera, **GRID)))
    again = froxel.bin_lights(lights, pickle.loads(pickle.dumps(camera)), **GRID)
    assert np.array_equal(lists.counts, again.counts)
    assert np.array_equal(lists.edges[2], again.edges[2])
    assert np.array_equal(lists.of(4, 4, 12), again.of(4, 4, 12))


def pairs_of_random_lights(count):
    return len(froxel.bin_lights(random_lights(count), CAMERA, **GRID).indices)


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_child_forked_while_a_thread_bins_can_bin():
    lights = random_lights(100_000)
    stop = threading.Event()

    def keep_binning():
        while not stop.is_set():
            froxel.bin_lights(lights, CAMERA, grid="60x34x64")

    wanted = len(froxel.bin_lights(random_lights(100), CAMERA, backend="cpu", **GRID).indices)
    thread = threading.Thread(target=keep_binning)
    thread.start()
    try:
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            assert pool.map_async(pairs_of_random_lights, [100] * 8, chunksize=1).get(timeout=60) == [wanted] * 8
    finally:
        stop.set()
        thread.join()


inherited = {}


def pairs_in_frame(index, capture=None):
    return len((capture or inherited["capture"])[index].lists.indices)


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_capture_serves_a_pool(tmp_path):
    np.save(tmp_path / "lights.npy", random_lights(5000))
    (tmp_path / "path.json").write_text(json.dumps([{**CAMERA, "fov_y": 40 + i} for i in range(60)]))
    build = "build lights.npy path.json --backend cpu -o out.npz"
    subprocess.run([os.environ["FROXEL"], *build.split()], cwd=tmp_path, check=True)
    with froxel.load(tmp_path / "out.npz") as capture:
        inherited["capture"] = capture
        wanted = [pairs_in_frame(index) for index in range(60)]
        with multiprocessing.get_context("fork").Pool(4) as pool:
            assert pool.map(pairs_in_frame, range(60), chunksize=1) == wanted
            assert pool.starmap(pairs_in_frame, [(7, capture)]) == [wanted[7]]
            assert pool.apply(capture.__getitem__, [9]).number == 9
        assert pairs_in_frame(59) == wanted[59]
