"""`render --view blend`, and the eye of any view in 3D."""

import re

import numpy as np
import pytest
from meshes import FOCAL, room_frame, room_pose, room_rig
from program import load_image, refusal, run, save

LENS = ("--lens", f"{FOCAL},{FOCAL},47.5,35.5", "--size", "96x72")


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return room_rig(tmp_path_factory.mktemp("rig"))


def eye(pose):
    return "--eye=" + ",".join(map(str, np.ravel(pose)))


def picture(out, *arguments):
    run("render", *arguments, "-o", out / "view.png", "--force")
    return load_image(out / "view.png")


def error(image, pose):
    return np.abs(image[..., :3].astype(int) - room_frame(pose)[1]).max(-1)


@pytest.mark.parametrize("view, levels", [("blend", 2), ("cloud", 8)])
def test_the_eye_and_its_lens_give_the_picture_from_there(rig, tmp_path, view, levels):
    image = picture(tmp_path, rig, "--view", view, eye(room_pose(4)), *LENS)
    assert np.percentile(error(image, room_pose(4)), 95) <= levels


def test_a_camera_is_left_out_and_compared(rig, tmp_path):
    def psnr(source):
        options = "--view", "blend", "--leave-out", "at8", "-o", tmp_path / "view.png", "--force"
        return float(re.match(r"PSNR ([\d.]+) dB", run("render", source, *options).stdout)[1])

    assert psnr(rig) > 40
    assert np.percentile(error(load_image(tmp_path / "view.png"), room_pose(8)), 95) <= 2
    misplaced = rig.read_text().replace(
        str(room_pose(8).ravel().tolist()), str(room_pose(11).ravel().tolist())
    )
    assert psnr(save(rig.with_name("misplaced.toml"), misplaced)) < 25


def test_the_background_shows_where_no_camera_looks(rig, tmp_path):
    aside = rig, "--view", "blend", eye(room_pose(0, turn=-0.6)), *LENS, "--background"
    clear, blue = (picture(tmp_path, *aside, word) for word in ("transparent", "0,0,255"))
    assert (clear[:, :30, 3] == 0).all() and (clear[20:50, 70:, 3] == 255).all()
    assert (blue[:, :30] == (0, 0, 255, 255)).all()
    assert np.array_equal(blue[20:50, 70:], clear[20:50, 70:])


@pytest.mark.parametrize(
    "options, words",
    [
        (["--eye", "1,2,3"], "16 numbers"),
        ([eye(np.diag([2, 1, 1, 1]))], "not a rigid motion"),
        ([eye(np.eye(4)), "--turn", "5,5"], "takes the place of"),
        ([eye(np.eye(4)), "--view", "depth"], "in 3D"),
        (["--lens", "0,500,3,3"], "FX and FY from 1"),
        (["--background", "1,2,3"], "--view blend"),
        (["--view", "blend", "--background", "1,2,300"], "0 to 255"),
        (["--view", "blend", "--paint", "clay"], "not for --view blend"),
        (["--view", "blend", "--leave-out", "at8", "--zoom", "2"], "no other viewpoint"),
    ],
)
def test_options_that_cannot_hold_are_refused(rig, tmp_path, options, words):
    assert words in refusal("render", rig, "-o", tmp_path / "view.png", *options, status=2)


def test_what_cannot_be_blended_is_refused(rig, tmp_path):
    blend = "--view", "blend", "-o", tmp_path / "view.png"
    assert "did you mean 'at8'" in refusal("render", rig, *blend, "--leave-out", "At8")
    plain = save(rig.with_name("plain.toml"), re.sub(r"color = .*\n", "", rig.read_text()))
    assert "no colour or infrared" in refusal("render", plain, *blend)
    video = "--view", "blend", "--background", "transparent", "-o", tmp_path / "view.mp4"
    assert "no transparency" in refusal("render", rig, *video, status=2)
