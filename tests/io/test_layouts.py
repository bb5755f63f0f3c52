"""Stray Scanner, BOP scenes and realsense-viewer's snapshots."""

import json

import numpy as np
import pytest
import videos
from layouts import lens_of, snapshot_facts, write_bop, write_snapshot, write_stray
from poses import LENS, clouds, expect_clouds, points, pose
from program import (
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    planes,
    refusal,
    save,
    warnings,
)

SAVED_AS = {
    "CRLF and a byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title and blank rows": lambda text: "Kitchen, take 2\n\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs and capitals": lambda text: text.replace(",", "\t").upper(),
}


def edit(file, change):
    return save(file, change(file.read_text()))


def world(frames, lens=lambda frame: LENS):
    return {frame: points(frame, pose(frame), lens(frame)) for frame in frames}


def test_stray_takes_the_lens_of_its_video(tmp_path):
    facts = info(write_stray(tmp_path))
    assert (facts["format"], facts["fps"], facts["depth"]["scale"]) == ("stray", 60, 0.001)
    assert (facts["warnings"], facts["lens_changes"]) == ([], False)
    expect_clouds(clouds(tmp_path, "--world"), world(range(3)))
    np.testing.assert_array_equal(planes(tmp_path, "confidence")[1], depth_image(1) % 3)


@pytest.mark.parametrize("way", SAVED_AS)
def test_stray_with_a_lens_for_each_frame(tmp_path, way):
    edit(write_stray(tmp_path, lenses=True) / "odometry.csv", SAVED_AS[way])
    expect_clouds(clouds(tmp_path, "--world"), world(range(3), lens_of))


def test_stray_columns_go_by_their_names(tmp_path):
    file = write_stray(tmp_path, lenses=True) / "odometry.csv"
    rows = [line.split(", ") for line in file.read_text().splitlines()]
    save(file, "".join(",".join(reversed(row)) + "\n" for row in rows))
    expect_clouds(clouds(tmp_path, "--world"), world(range(3), lens_of))


def test_stray_frames_keep_their_rows_across_a_gap(tmp_path):
    (write_stray(tmp_path, 4) / "depth/000001.png").unlink()
    expect_clouds(clouds(tmp_path, "--world"), dict(enumerate(world([0, 2, 3]).values())))
    np.testing.assert_array_equal(planes(tmp_path, "confidence")[1], depth_image(2) % 3)


def write_scan_video(folder, frames, *options):
    return videos.write_video(folder / "rgb.mp4", frames, videos.X265, "yuv420p", *options, rate=60)


def test_stray_video_is_paired_by_number_and_seeks_exactly(tmp_path):
    write_scan_video(write_stray(tmp_path, 20, factor=4), videos.film(20))
    (tmp_path / "depth/000003.png").unlink()
    (tmp_path / "confidence/000003.png").unlink()
    facts = info(tmp_path)
    assert (intrinsics(facts["depth"]), facts["color"]["width"]) == (list(LENS), 64)
    assert facts["warnings"] == []
    assert videos.film_numbers(tmp_path) == depth_numbers(tmp_path) == [0, 1, 2, *range(4, 20)]
    assert videos.film_numbers(tmp_path, "--frames", "11:13", "--warmup", 0) == [12, 13]


def test_stray_video_hides_its_first_frame(tmp_path):
    scan = write_stray(tmp_path / "scan", 9, factor=4)
    whole = write_scan_video(tmp_path, videos.film(9))
    videos.ffmpeg("-ss", 1 / 60, "-i", whole, "-c", "copy", scan / "rgb.mp4")
    videos.ffmpeg("-i", scan / "rgb.mp4", "-c:v", *videos.X265, tmp_path / "again.mp4")
    assert (videos.film_numbers(scan), warnings(scan)) == (list(range(9)), "")
    (tmp_path / "again.mp4").replace(scan / "rgb.mp4")
    assert videos.film_numbers(scan) == [1, *range(1, 9)]
    assert "has 8 frames where the scan has 9, and is taken to start at frame 1" in warnings(scan)
    assert depth_numbers(scan, "--skip-unpaired") == list(range(1, 9))


def test_stray_video_that_is_short_or_was_never_closed(tmp_path):
    video = write_scan_video(write_stray(tmp_path, 9, factor=4), videos.film(5))
    assert "colour image is missing for 4 of 9 frames" in warnings(tmp_path)
    assert videos.film_numbers(tmp_path, "--skip-unpaired") == list(range(5))
    save(video, video.read_bytes().split(b"moov")[0][:-4])
    assert "so the colour is left out" in warnings(tmp_path)
    assert depth_numbers(tmp_path) == list(range(9))


def test_a_video_beside_any_depth_needs_a_frame_for_each(tmp_path):
    for frame in range(4):
        save(tmp_path / f"depth/{frame + 1}.png", depth_image(frame))
    write_scan_video(tmp_path, videos.film(4))
    assert videos.film_numbers(tmp_path) == [0, 1, 2, 3]
    (tmp_path / "depth/2.png").unlink()
    assert "rgb.mp4: is left out, as it has 4 frames for 3 depth images" in warnings(tmp_path)
    assert info(tmp_path)["color"] is None


def test_stray_with_colour_saved_as_images(tmp_path):
    for frame in range(3):
        save(tmp_path / f"rgb/{frame}.png", color_image(frame, 32, 24))
    assert intrinsics(info(write_stray(tmp_path, factor=2))["depth"]) == list(LENS)
    assert color_numbers(tmp_path) == [0, 1, 2]


@pytest.mark.parametrize("cut", [8, 30])
def test_stray_odometry_that_is_cut_off(tmp_path, cut):
    edit(write_stray(tmp_path) / "odometry.csv", lambda text: text[:-cut])
    assert (info(tmp_path)["frames"], info(tmp_path)["fps"]) == (3, 60)
    assert "no pose for 1 of 3 frames" in warnings(tmp_path)
    expect_clouds(clouds(tmp_path, "--world"), world(range(2)))


def test_stray_odometry_that_is_wrong(tmp_path):
    edit(write_stray(tmp_path / "in") / "odometry.csv", lambda t: t.replace("000001, ", ""))
    assert "odometry.csv: line 3: has 8 values" in warnings(tmp_path / "in")
    assert "line 3" in refusal(
        "process", tmp_path / "in", "--world", "-o", tmp_path / "out", "--format", "ply"
    )
    assert intrinsics(info(tmp_path / "in")["depth"]) == pytest.approx(LENS)


def test_stray_lens_of_an_unknown_size_draws_a_warning(tmp_path):
    assert "seem to be for images of about" in warnings(write_stray(tmp_path, factor=30))


def test_bop_images_have_their_own_lens_unit_and_pose(tmp_path):
    facts = info(write_bop(tmp_path))
    assert (facts["format"], facts["depth"]["scale"], facts["warnings"]) == ("bop", 0.0001, [])
    expect_clouds(clouds(tmp_path, "--world"), world(range(3), lens_of))
    assert color_numbers(tmp_path) == [0, 1, 2]
    assert info(tmp_path, "--poses", "none")["poses"] is None


def test_bop_sensors_make_a_rig(tmp_path):
    shift = np.eye(4)
    shift[0, 3] = 0.25
    write_bop(write_bop(tmp_path, sensor="_cam1"), sensor="_cam2", shift=shift)
    facts = info(tmp_path)
    assert ([camera["name"] for camera in facts["cameras"]], facts["warnings"]) == (
        ["cam1", "cam2"],
        [],
    )
    assert facts["cameras"][1]["depth"]["pose"] == pytest.approx(shift.ravel(), abs=1e-5)
    wanted = {frame: points(frame, pose(frame) @ shift, lens_of(frame)) for frame in range(3)}
    expect_clouds(clouds(tmp_path, "--camera", "cam2", "--world"), wanted)


@pytest.mark.parametrize("model", ["CameraModelType.LINEAR", "CameraModelType.FISHEYE624"])
def test_bop_camera_models(tmp_path, model):
    lens = {"projection_model_type": model, "projection_params": LENS}
    save(write_bop(tmp_path, 1) / "scene_camera.json", json.dumps({1: {"cam_model": lens}}))
    if "FISHEYE" in model:
        assert "image 1: 'projection_model_type' is a fisheye" in warnings(tmp_path)
    else:
        assert intrinsics(info(tmp_path)["depth"]) == list(LENS)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-40], "not valid JSON"),
        (lambda text: text.replace('"9"', '"8"'), "has no entry for 000009.png"),
        (lambda text: text + " " * (32 << 20), "limit of 32768 KiB"),
    ],
)
def test_bop_cameras_that_cannot_be_used(tmp_path, change, cause):
    edit(write_bop(tmp_path) / "scene_camera.json", change)
    assert cause in warnings(tmp_path)
    assert (info(tmp_path)["depth"]["scale"], info(tmp_path)["poses"]) == (None, None)


@pytest.mark.parametrize("ending", [".raw", ".png", "_metadata.csv"])
def test_a_snapshot_opens_by_any_of_its_files(tmp_path, ending):
    file = write_snapshot(tmp_path).with_name(f"shot_Depth{ending}")
    expect_clouds(clouds(file), {0: points(0)})
    assert "unit is not stated" in warnings(file)


@pytest.mark.parametrize("way", SAVED_AS)
def test_snapshot_metadata_as_people_save_it(tmp_path, way):
    dump = write_snapshot(tmp_path)
    edit(tmp_path / "shot_Depth_metadata.csv", SAVED_AS[way])
    expect_clouds(clouds(dump), {0: points(0)})


def test_a_snapshot_with_padded_rows_and_other_streams(tmp_path):
    dump = save(write_snapshot(tmp_path), np.pad(depth_image(), [(0, 0), (0, 4)]).tobytes())
    infrared = color_image()[..., 1]
    save(tmp_path / "shot_Infrared.raw", infrared.tobytes())
    save(tmp_path / "shot_Infrared_metadata.csv", snapshot_facts("Infrared 1", "Y8"))
    save(tmp_path / "shot_Color.png", color_image())
    expect_clouds(clouds(dump), {0: points(0)})
    np.testing.assert_array_equal(planes(dump, "infrared"), [infrared])
    assert "shot_Color.png: is left out" in warnings(dump)
    assert refusal("info", tmp_path).endswith("/shot_Depth.raw")


def test_bad_snapshots(tmp_path):
    dump, facts = write_snapshot(tmp_path), tmp_path / "shot_Depth_metadata.csv"
    save(facts, snapshot_facts().split("000\nDistorsion")[0])
    assert "intrinsics are not stated" in warnings(dump)
    save(facts, snapshot_facts(pixels="DISPARITY32"))
    assert "DISPARITY32 is not depth" in refusal("info", dump)
    save(facts, snapshot_facts().replace("x,16", "x,99999"))
    assert "past the limit" in refusal("info", dump)
    save(facts, snapshot_facts())
    assert "not the 16x12 pixels" in refusal("info", save(dump, bytes(360)))
