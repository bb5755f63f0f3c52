"""`fuse`, on a room whose walls and paint are known."""

import numpy as np
import pytest
from meshes import (
    FOCAL,
    WALLS,
    from_walls,
    positions,
    read_glb,
    read_mesh,
    room_camera,
    room_color,
    room_frame,
    room_path,
    room_pose,
)
from program import columns, real_data, refusal, run, save

FRAMES = 30


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """A description with no poses, then the option that gives them."""
    folder = tmp_path_factory.mktemp("walk")
    table = room_camera(folder, "hand", map(room_pose, range(FRAMES)))
    path = save(folder / "path.txt", room_path(range(FRAMES)))
    return save(folder / "walk.toml", table), "--poses", path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "mesh.ply"


def fuse(out, *arguments, **options):
    return run("fuse", *arguments, "-o", out, "--voxel", 0.02, "--force", **options).stderr


def expect_room(path, least_area, within=0.003):
    vertices, faces = read_mesh(path)
    points = columns(vertices, "x", "y", "z")
    assert np.sqrt(np.mean(from_walls(points) ** 2)) < within
    miss = np.abs(columns(vertices, "red", "green", "blue") - room_color(points))
    assert np.percentile(miss, 95) < 12
    a, b, c = (points[faces[:, i]] for i in range(3))
    normals = np.cross(b - a, c - a)
    assert np.linalg.norm(normals, axis=1).sum() / 2 > least_area
    ahead = a + 0.05 * normals / np.linalg.norm(normals, axis=1, keepdims=True)
    assert np.mean((ahead > WALLS[0]).all(1) & (ahead < WALLS[1]).all(1)) > 0.999, "they face in"
    assert len(np.unique(points, axis=0)) == len(np.unique(faces)) == len(points), "it is welded"


def test_a_walk_gives_a_welded_coloured_room(walk, out):
    assert "warning" not in fuse(out, *walk)
    expect_room(out, 4)


def test_one_frame_is_enough(walk, out):
    assert "from 1 frame," in fuse(out, *walk, "--frames", "7:8")
    expect_room(out, 2, within=0.005)


def test_a_moving_rig(walk, out, tmp_path):
    place = room_pose(0, turn=-1.2)
    tables = room_camera(tmp_path, "a", map(room_pose, range(5)))
    tables += room_camera(tmp_path, "b", [room_pose(frame) @ place for frame in range(5)])
    posed = save(tmp_path / "rig.toml", tables + f"pose = {place.ravel().tolist()}\n")
    assert "warning" not in fuse(out, posed, *walk[1:])
    expect_room(out, 3.5, within=0.005)
    assert positions(out)[:, 2].min() < 0
    assert "in the same place" in fuse(out, save(tmp_path / "unposed.toml", tables), *walk[1:])


def test_a_live_source(walk, out, tmp_path):
    stream = b""
    for frame in range(FRAMES):
        words = f"frame size=96x72 depth=u16 color=rgb stamp_ns={round(frame * 1e9 / 30)}"
        stream += f"{words} depth_scale=0.001 intrinsics={FOCAL},{FOCAL},47.5,35.5\n".encode()
        stream += b"".join(image.tobytes() for image in room_frame(room_pose(frame)))
    with save(tmp_path / "frames", stream).open("rb") as frames:
        fuse(out, "-", *walk[1:], stdin=frames)
    expect_room(out, 4)


def test_depth_alone_gives_no_colours(walk, out):
    known = "--depth-scale", 0.001, "--intrinsics", f"{FOCAL},{FOCAL},47.5,35.5"
    source = save(out.with_name("depth.toml"), f'[[camera]]\ndepth = "{walk[0].parent}/hand/depth"')
    fuse(out, source, *walk[1:], *known)
    assert read_mesh(out)[0].dtype.names == ("x", "y", "z")


def test_frames_in_a_gap_of_the_poses_are_left_out(walk, out, tmp_path):
    said = fuse(out, walk[0], "--poses", save(tmp_path / "short.txt", room_path(range(20))))
    assert "leaves out 10 frames with no pose, from frame 20" in said
    expect_room(out, 3)


def test_the_preset_filters_what_is_fused(walk, out, tmp_path):
    passes = (
        'pass = [{type = "range_mask", near = 0.1, far = 1.3}, {type = "apply_mask", in = "depth"}]'
    )
    fuse(out, *walk, "--preset", save(tmp_path / "near.toml", passes))
    assert np.linalg.norm(positions(out), axis=1).max() < 1.9
    fuse(out, *walk)
    assert np.linalg.norm(positions(out), axis=1).max() > 2


def test_a_glb_holds_the_same_mesh_upright(walk, out):
    fuse(out, *walk)
    fuse(out.with_suffix(".GLB"), *walk)
    vertices, faces = read_mesh(out)
    gltf, arrays = read_glb(out.with_suffix(".GLB"))
    assert np.array_equal(arrays["POSITION"], positions(out))
    assert np.array_equal(arrays["indices"].ravel(), faces.ravel())
    srgb = 1.055 * (arrays["COLOR_0"][:, :3] / 65535) ** (1 / 2.4) - 0.055
    assert np.abs(255 * srgb - columns(vertices, "red", "green", "blue")).max() < 0.5
    np.testing.assert_allclose(gltf["accessors"][0]["max"], positions(out).max(0))
    assert gltf["nodes"][0]["rotation"] == [1, 0, 0, 0]


def test_simplifying(walk, out):
    fuse(out, *walk)
    whole = len(read_mesh(out)[1])
    fuse(out, *walk, "--simplify", 0.1)
    assert 0.09 * whole < len(read_mesh(out)[1]) <= 0.1 * whole
    assert from_walls(positions(out)).max() < 0.02


def test_a_crop_box(walk, out):
    fuse(out, *walk, "--crop", "-0.2,0,1,0.5,2,2")
    np.testing.assert_allclose(positions(out).min(0)[:2], (-0.2, 0), atol=0.021)
    np.testing.assert_allclose(positions(out).max(0), (0.5, 0.7, 1.6), atol=0.021)
    assert "crop box" in refusal("fuse", *walk, "-o", out, "--force", "--crop", "5,5,5,6,6,6")
    assert out.exists()


def test_reaching_the_budget_gives_the_mesh_so_far(walk, out):
    said = run("fuse", *walk, "-o", out, "--voxel", 0.0185, "--memory", 2).stderr
    frame = int(said.split("memory budget of 2 MB at frame ")[1].split(",")[0])
    before = out.with_name("before.ply")
    run("fuse", *walk, "-o", before, "--voxel", 0.0185, "--frames", f":{frame}")
    assert out.read_bytes() == before.read_bytes()


def test_voxels_too_small_for_the_pixels_are_explained(walk, out):
    done = run("fuse", *walk, "-o", out, "--voxel", 0.001, status=1)
    assert "too far away for voxels of 0.001 m" in done.stderr
    assert not out.exists()


@pytest.mark.parametrize(
    "wrong",
    [
        "--voxel 0",
        "--voxel 20",
        "--crop 1,1,1",
        "--crop 1,0,0,0,1,1",
        "--simplify 10",
        "--memory 0",
    ],
)
def test_wrong_options(walk, out, wrong):
    assert wrong.split()[0] in refusal("fuse", *walk, "-o", out, *wrong.split(), status=2)


def test_nothing_is_replaced_unasked(walk, out):
    assert ".ply or .glb" in refusal("fuse", *walk, "-o", out.with_suffix(".obj"), status=2)
    assert "--force" in refusal("fuse", *walk, "-o", save(out, "mine"))
    path = save(out, walk[2].read_text())
    refusal("fuse", walk[0], "--poses", path, "-o", path, "--force")
    assert path.read_text() == walk[2].read_text()


def test_a_real_desk_is_flat(out):
    run("fuse", real_data("tum-turn"), "-o", out)
    heights = positions(out)[:, 2]  # its world has z up
    counts, edges = np.histogram(heights, np.arange(0.4, 1.1, 0.04))
    assert 0.64 < edges[counts.argmax()] < 0.84
    assert counts.max() > 3 * np.median(counts)


@pytest.mark.parametrize("poses", [(), ("--poses", "track")])
def test_without_poses_the_camera_is_tracked(walk, out, poses):
    assert "warning" not in fuse(out, walk[0], *poses)
    expect_room(out, 4, within=0.006)


def test_frames_where_tracking_is_lost_are_left_out(out, tmp_path):
    table = room_camera(tmp_path, "hand", map(room_pose, range(12)))
    for frame in (5, 6):
        save(tmp_path / f"hand/depth/{frame}.png", np.zeros((72, 96), "u2"))
    said = fuse(out, save(tmp_path / "covered.toml", table))
    assert "where tracking was lost, from frame 5; surfaces may be doubled" in said


def test_a_damaged_frame_can_be_skipped(walk, out, tmp_path):
    source = save(tmp_path / "a.toml", room_camera(tmp_path, "hand", map(room_pose, range(6))))
    save(tmp_path / "hand/depth/3.png", "not a picture")
    assert "--skip-damaged" in refusal("fuse", source, *walk[1:], "-o", out)
    assert "from 5 frames" in fuse(out, source, *walk[1:], "--skip-damaged")
