"""One frame as a mesh."""

import numpy as np
from meshes import read_mesh
from program import columns, read_ply, refusal, run, save

KNOWN = ("--depth-scale", 0.001, "--intrinsics", "500,500,4,3")


def test_faces_join_the_clouds_points_except_at_holes_and_jumps(tmp_path):
    depth = np.full((6, 8), 1000, "u2")
    depth[:, 5:] = 2000
    depth[2, 2] = 0
    clip = save(tmp_path / "clip/depth/0.png", depth).parents[1]
    run("process", clip, *KNOWN, "-o", tmp_path / "cloud.ply")
    run("process", clip, *KNOWN, "-o", tmp_path / "mesh.ply", "--faces")
    vertices, faces = read_mesh(tmp_path / "mesh.ply")
    assert np.array_equal(vertices, read_ply(tmp_path / "cloud.ply"))
    assert len(faces) == 2 * 5 * 6 - 4
    a, b, c = (columns(vertices, "x", "y", "z")[faces[:, i]] for i in range(3))
    # Each is half a pixel of a wall, and faces the camera.
    wanted = np.outer((a[:, 2] / 500) ** 2, (0, 0, -1))
    np.testing.assert_allclose(np.cross(b - a, c - a), wanted, atol=1e-9)


def test_each_camera_of_a_rig_has_its_own_faces(tmp_path):
    clips = [save(tmp_path / f"{z}/depth/0.png", np.full((2, 3), z, "u2")) for z in (1000, 1500)]
    run("process", *(c.parents[1] for c in clips), *KNOWN, "-o", tmp_path / "rig.ply", "--faces")
    vertices, faces = read_mesh(tmp_path / "rig.ply")
    np.testing.assert_allclose(vertices["z"][faces].ravel(), [1] * 12 + [1.5] * 12, rtol=1e-6)


def test_faces_need_a_cloud(tmp_path):
    assert "--format ply" in refusal("process", "demo", "-o", tmp_path, "--faces", status=2)
