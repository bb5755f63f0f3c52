"""Units and lenses that cannot be what they claim."""

import json

import numpy as np
import pytest
from poses import KNOWN, LENS, clouds, expect_clouds, points
from program import depth_image, info, intrinsics, make_clip, metres, planes, run, save, warnings

NAMED_LENS = dict(zip(("fx", "fy", "ppx", "ppy"), LENS, strict=True))
MM = depth_image()


@pytest.mark.parametrize(
    ("stored", "options", "likely"),
    [
        (MM, ["--depth-scale", 1000], 0.001),
        (MM * 5, ["--depth-scale", 5000], 0.0002),
        (MM, ["--depth-scale", 1], 0.001),
        (MM * 10, ["--depth-scale", 0.1], 0.0001),
        (MM, ["--depth-scale", 1e-7], 0.001),
        (MM.astype(np.float32), [], 0.001),
        (metres(MM), ["--depth-scale", 0.001], 1),
        (1000 / metres(MM), ["--depth-encoding", "inverse"], 0.001),
    ],
)
def test_an_absurd_scene_names_the_likely_unit(tmp_path, stored, options, likely):
    file = save(tmp_path / "a.npy", stored)
    assert f"the unit is likely {likely:g} m" in warnings(file, *options)
    encoding = options if "--depth-encoding" in options else []
    assert "of the scene" not in warnings(file, "--depth-scale", likely, *encoding)


def test_the_unit_of_a_description_and_of_a_stream_is_checked(tmp_path):
    save(make_clip(tmp_path) / "source.toml", '[[camera]]\nsource = "."\ndepth_scale = 1000')
    assert "1000 m (from source.toml)" in warnings(tmp_path)
    frame = b"frame size=16x12 depth=u16 depth_scale=1000\n"
    save(tmp_path / "frames", b"".join(frame + depth_image(99 * n).tobytes() for n in range(3)))
    with (tmp_path / "frames").open() as stream:
        done = run("process", "-", "-o", tmp_path / "out", "--format", "npy", stdin=stream)
    assert done.stderr.count("likely 0.001 m") == 1


def test_an_empty_first_frame_does_not_hide_the_unit(tmp_path):
    save(make_clip(tmp_path) / "depth/0.png", MM * 0)
    assert "likely 0.001 m" in warnings(tmp_path, "--depth-scale", 1000)


@pytest.mark.parametrize("sky", [1000, 1e10, np.finfo(np.float32).max, np.inf])
def test_a_large_sky_is_no_sign_of_a_wrong_unit(tmp_path, sky):
    depth = metres(MM)
    depth[:9] = sky
    file = save(tmp_path / "a.npy", depth)
    assert "of the scene" not in warnings(file)
    assert planes(file, "depth")[0][0, 0] == (sky if sky < 1e9 else 0)


@pytest.mark.parametrize(
    ("units_per_mm", "written"), [(8, 0.000125), (1, 1000), (5, 5000), (10, 0.1), (1, 1.0)]
)
@pytest.mark.parametrize("name", ["intrinsics.json", "camera_depth_scale.txt"])
def test_a_unit_beside_the_intrinsics_means_what_fits(tmp_path, units_per_mm, written, name):
    save(tmp_path / "depth/0.png", MM * units_per_mm)
    save(tmp_path / "intrinsics.json", json.dumps(NAMED_LENS))
    is_json = name.endswith("json")
    save(tmp_path / name, json.dumps(NAMED_LENS | {"depth_scale": written} if is_json else written))
    facts = info(tmp_path)
    assert facts["depth"]["scale"] == pytest.approx(0.001 / units_per_mm)
    assert (facts["origins"]["scale"], facts["warnings"]) == (name, [])


def test_a_unit_with_two_meanings_or_none_draws_a_warning(tmp_path):
    file = save(tmp_path / "depth/0.npy", MM // 10)
    save(tmp_path / "intrinsics.json", json.dumps(NAMED_LENS | {"depth_scale": 100}))
    assert "taken as a unit of 0.01 m, and may mean 0.1 m" in warnings(tmp_path)
    assert warnings(tmp_path, "--depth-scale", 0.01) == ""
    save(file, metres(MM))
    save(tmp_path / "intrinsics.json", json.dumps(NAMED_LENS | {"depth_scale": 0.001}))
    assert "gives no plausible scene, so it is not used" in warnings(tmp_path)
    np.testing.assert_array_equal(planes(tmp_path, "depth"), [metres(MM)])


@pytest.mark.parametrize(
    ("lens", "complaint"),
    [
        ("80,80,31.5,23.5", "seem to be for images of about 64x48"),
        ("10,10,3.5,2.5", "seem to be for images of about 8x6"),
        ("20,20,30,5", "principal point off the 16x12 image"),
        ("20,20,-0.4,-0.4", "in a corner"),
        ("0.6,0.8,0.5,0.5", "not in pixels"),
        ("20,7.5,14,5.5", "not in the order"),
    ],
)
def test_an_odd_lens_draws_a_warning_wherever_it_came_from(tmp_path, lens, complaint):
    assert complaint in warnings(make_clip(tmp_path, 1), "--intrinsics", lens)
    side = f'[[camera]]\nsource = "."\ncolor_camera.intrinsics = [{lens}]'
    assert complaint in warnings(save(tmp_path / "a.toml", side), *KNOWN)
    values = dict(zip(NAMED_LENS, map(float, lens.split(",")), strict=True))
    save(tmp_path / "camera.json", json.dumps(values))
    assert complaint in warnings(tmp_path)
    assert warnings(tmp_path, *KNOWN) == ""


def test_a_lens_for_another_size_is_scaled_where_that_is_known(tmp_path):
    save(tmp_path / "depth/0.png", MM)
    save(tmp_path / "K.txt", "80 0 29.5\n0 100 21.5\n0 0 1")
    assert "intrinsics from K.txt seem to be for" in warnings(tmp_path)
    save(tmp_path / "rgb/0.png", np.zeros((48, 64, 3), np.uint8))
    assert intrinsics(info(tmp_path)["depth"]) == list(LENS)
    assert "intrinsics" not in warnings(tmp_path)


@pytest.mark.parametrize("out", ["out", "out.mcap"])
def test_a_negative_fy_turns_y_up_and_survives_an_export(tmp_path, out):
    clip, wanted = make_clip(tmp_path / "in", 1), {0: points(0, lens=(20, -25, 7, 5))}
    expect_clouds(clouds(clip, "--intrinsics", "20,-25,7,5"), wanted)
    save(clip / "K.txt", "20 0 7\n0 -25 5\n0 0 1")
    run("process", clip, "--depth-scale", 0.001, "-o", tmp_path / out)
    expect_clouds(clouds(tmp_path / out), wanted)
    assert warnings(tmp_path / out) == ""
