"""Infrared and confidence, from files and back from an export."""

import numpy as np
import pytest
import videos
from program import (
    color_image,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    load_image,
    make_clip,
    planes,
    real_data,
    run,
    save,
    warnings,
)

INFRARED = [depth_image(frame) * 40 for frame in range(3)]
CONFIDENCE = [(depth_image(frame) % 3).astype(np.uint8) for frame in range(3)]


def add(folder, name, images, first=0):
    for number, image in enumerate(images, first):
        save(folder / name.format(number), image)
    return folder


def expect_both(source):
    np.testing.assert_array_equal(planes(source, "infrared"), INFRARED)
    np.testing.assert_array_equal(planes(source, "confidence"), CONFIDENCE)


@pytest.mark.parametrize(
    ("depth", "infrared", "confidence"),
    [
        ("depth/{}.png", "IR/{:04}.png", "confidence/{}.npy"),
        ("chair_{}_depth.png", "chair_{}_ir.png", "chair_{}_conf.png"),
        ("{}.png", "infrared{}.pgm", "Confidence{}.png"),
    ],
)
def test_folders(tmp_path, depth, infrared, confidence):
    add(tmp_path, depth, map(depth_image, range(3)))
    add(add(tmp_path, infrared, INFRARED), confidence, CONFIDENCE)
    facts = info(tmp_path)
    assert (facts["infrared"]["registered"], facts["confidence"]["width"]) == (True, 16)
    assert depth_numbers(tmp_path) == [0, 1, 2]
    expect_both(tmp_path)


def test_a_description_gives_them_cameras(tmp_path):
    add(add(make_clip(tmp_path / "in"), "a/{}.png", INFRARED), "b/{}.png", CONFIDENCE)
    text = '[[camera]]\ndepth = "depth"\ninfrared = "a"\nconfidence = "b/*.png"\n'
    save(tmp_path / "in/source.toml", text + "infrared_camera.intrinsics = [9, 9, 8, 6]")
    run("process", tmp_path / "in", "-o", tmp_path / "out", "--planes", "depth,infrared,confidence")
    for source in (tmp_path / "in", tmp_path / "out"):
        expect_both(source)
        facts = info(source)
        assert (intrinsics(facts["infrared"]), facts["confidence"]["registered"]) == (
            [9, 9, 8, 6],
            True,
        )


@pytest.mark.parametrize("kind", ["png", "npy"])
def test_an_export_reads_back_exactly(tmp_path, kind):
    add(add(make_clip(tmp_path / "in"), "ir/{}.png", INFRARED), "conf/{}.png", CONFIDENCE)
    wanted = ("--planes", "depth,raw_infrared,confidence", "--format", kind)
    run("process", tmp_path / "in", "-o", tmp_path / "out", *wanted)
    expect_both(tmp_path / "out")
    if kind == "png":
        stored = load_image(tmp_path / "out/confidence/000001.png")
        np.testing.assert_array_equal(stored, CONFIDENCE[1])


def test_fractions_come_back_from_png_as_values(tmp_path):
    shares = [(image / 3 - 0.25).astype(np.float32) for image in CONFIDENCE]
    add(make_clip(tmp_path / "in"), "confidence/{}.npy", shares)
    run("process", tmp_path / "in", "-o", tmp_path / "out", "--planes", "depth,confidence")
    np.testing.assert_allclose(planes(tmp_path / "out", "confidence"), shares, atol=1e-5)


@pytest.mark.parametrize(
    "names",
    [
        ["ir/left_{}.png", "ir/right_{}.png"],
        ["ir/{}.png", "ir/0{}.png"],
        ["ir/1305031229.{}.png"],
        ["ir/{}.jpg"],
    ],
)
def test_infrared_that_cannot_be_used_is_left_out(tmp_path, names):
    for name in names:
        add(make_clip(tmp_path), name, [b"damaged"] * 3 if name.endswith("jpg") else INFRARED)
    assert "so the infrared is left out" in warnings(tmp_path)
    assert (info(tmp_path)["infrared"], depth_numbers(tmp_path)) == (None, [0, 1, 2])


def test_missing_infrared_does_not_drop_frames(tmp_path):
    add(make_clip(tmp_path, 6), "ir/{}.png", INFRARED)
    assert "the infrared image is missing for 3 of 6" in warnings(tmp_path)
    assert info(tmp_path, "--skip-unpaired")["frames"] == 6


def test_images_named_only_as_infrared_are_the_depth(tmp_path):
    assert depth_numbers(add(tmp_path, "ir_{}.png", map(depth_image, range(2)))) == [0, 1]


@pytest.mark.parametrize("fourcc", ["b16g", "H264"])
def test_kinect(tmp_path, fourcc):
    depths = [depth_image(frame, 320, 288) for frame in range(3)]
    infrared = [depth * 3 for depth in depths]
    colors = [color_image(0, 256, 144)] * 3
    fourccs = ("0:b16g", f"2:{fourcc}")
    file = videos.write_kinect(
        tmp_path / "a.mkv", depths, colors, infrared=infrared, fourccs=fourccs
    )
    if fourcc == "H264":
        assert "its infrared is h264, which is lossy" in warnings(file)
        return
    np.testing.assert_array_equal(planes(file, "infrared"), infrared)
    assert info(file, "--intrinsics", "250,250,160,140")["infrared"]["registered"]


def test_real_kinect_infrared_is_what_ffmpeg_decodes(tmp_path):
    kinect = real_data("kinect.mkv")
    videos.ffmpeg("-i", kinect, "-map", "0:2", "-frames:v", 1, tmp_path / "a.png")
    np.testing.assert_array_equal(planes(kinect, "infrared"), [load_image(tmp_path / "a.png")])
