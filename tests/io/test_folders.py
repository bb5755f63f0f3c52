"""Image folders, TUM lists and the intrinsics beside them."""

import json

import numpy as np
import pytest
from program import (
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    make_clip,
    planes,
    refusal,
    save,
    warnings,
)

LENS = [20.5, 21.5, 7.5, 5.25]
MATRIX = "20.5 0 7.5\n0 21.5 5.25\n0 0 1\n"
YAML = """image_width: 16
image_height: 12
camera_matrix:
  rows: 3
  cols: 3
  data: [20.5, 0, 7.5, 0, 21.5, 5.25, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [0.1, 0.2, 0.01, 0.02, 0.3]
"""
OPEN3D = {"width": 16, "height": 12, "intrinsic_matrix": [20.5, 0, 0, 0, 21.5, 0, 7.5, 5.25, 1]}

# Ways in which editors and spreadsheets save the same text.
SAVED_AS = {
    "as written": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last newline": str.rstrip,
    "title": lambda text: "Kitchen take 2\n" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ","),
    "decimal commas": lambda text: text.replace(" ", ";").replace(".", ",").replace(",png", ".png"),
    "quoted": lambda text: "".join(
        '"' + line.replace(" ", '","') + '"\n' for line in text.splitlines()
    ),
}


@pytest.mark.parametrize(
    ("depth", "color"),
    [
        ("depth/{}.png", "color/{}.png"),
        ("Depth/{}.PNG", "RGB/{:04}.png"),
        ("frame-{:06}.depth.png", "frame-{:06}.color.png"),
        ("frame_{:05}_depth.png", "frame_{:05}_rgb.png"),
        ("depth{:06}.png", "frame{:06}.png"),
        ("depth/cam1_{}.png", "color/cam2_{}.png"),
        ("depth_images/{}.png", "color_images/{}.png"),
        ("aligned_depth_to_color/{}.png", "cam0_RGB/{}.png"),
        ("depth/{}.png", "JPEGImages/{}.png"),
        ("{}d.png", "{}c.png"),
        ("pcd{:04}d.npy", "pcd{:04}r.png"),
        ("{}_d.png", "{}.png"),
        ("{}.png", "rgb_{}.png"),
        ("{:04}.pgm", "{:04}.ppm"),
    ],
)
def test_layouts_pair_by_number(tmp_path, depth, color):
    folder = tmp_path / "prise [1] *é? 'a'"
    for number in (10, 2, 9, 3):
        save(folder / depth.format(number), depth_image(number))
    for number in (1, 2, 3, 9, 10):
        save(folder / color.format(number), color_image(number))
    for stray in (".DS_Store", "._0.png", "Thumbs.db", "frame-000002.pose.txt"):
        save((folder / depth).parent / stray, b"\0\5stray")
    assert depth_numbers(folder) == color_numbers(folder) == [2, 3, 9, 10]


def test_missing_colour_takes_the_nearest_or_is_skipped(tmp_path):
    make_clip(tmp_path, 8)
    for number in (3, 4, 5):
        (tmp_path / f"color/{number}.png").unlink()
    assert color_numbers(tmp_path) == [0, 1, 2, 2, 2, 6, 6, 7]
    assert "colour image is missing for 3 of 8 frames, first for 3.png" in warnings(tmp_path)
    assert depth_numbers(tmp_path, "--skip-unpaired") == [0, 1, 2, 6, 7]


@pytest.mark.parametrize("name", ["{}.png", "1700000000.{}00.png"])
@pytest.mark.parametrize("missing", [0, 2, 3])
def test_one_missing_image_is_noticed_on_either_side(tmp_path, name, missing):
    others = [number for number in range(4) if number != missing]
    for short in ("rgb", "depth"):
        for number in range(4):
            save(tmp_path / short / "depth" / name.format(number), depth_image(number))
            save(tmp_path / short / "rgb" / name.format(number), color_image(number))
        (tmp_path / short / short / name.format(missing)).unlink()
        assert color_numbers(tmp_path / short, "--skip-unpaired") == others
    assert "missing for 1 of 4 frames" in warnings(tmp_path / "rgb")
    assert "missing" not in warnings(tmp_path / "depth")


def test_colour_without_depth_gets_a_word(tmp_path):
    make_clip(tmp_path, 4)
    for number in (1, 2):
        (tmp_path / f"depth/{number}.png").unlink()
    assert "color/1.png: has no depth image, so it is left out, with 1 more" in warnings(tmp_path)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("normals/{}.png", "leaves out 3 files (such as normals/0.png)"),
        ("depth_vis/{}.png", "such as depth_vis/0.png"),
        ("depth/{}_preview.png", "such as depth/0_preview.png"),
        ("depth/{}.jpg", "such as depth/0.jpg"),
        ("color_right/{}.png", "such as color_right/0.png"),
        ("thumbnail.png", "leaves out 1 file (thumbnail.png)"),
        ("thermal/{}.bmp", ".bmp is not a kind that is read"),
    ],
)
def test_unused_images_get_a_word(tmp_path, name, words):
    assert "leaves out" not in warnings(make_clip(tmp_path))
    for number in range(3):
        save(tmp_path / name.format(number), color_image(50))
    assert words in warnings(tmp_path)
    assert depth_numbers(tmp_path) == color_numbers(tmp_path) == [0, 1, 2]


@pytest.mark.parametrize("name", ["color_hdr/{}.npy", "color_take/1700000000.{}.npy"])
def test_a_longer_named_folder_that_does_not_fit_is_left_out(tmp_path, name):
    for number in range(2):
        save(tmp_path / f"depth/{number}.png", depth_image(number))
        save(tmp_path / name.format(number), color_image().astype(np.float32))
    assert "so the colour is left out" in warnings(tmp_path)
    assert depth_numbers(tmp_path) == [0, 1]


@pytest.mark.parametrize("name", ["masks/{}.{}_{}.png", "mask/{0:06}_{2:06}.png"])
def test_several_masks_are_left_out(tmp_path, name):
    for number in range(3):
        for place, thing in enumerate(("cup", "book")):
            save(tmp_path / name.format(number, thing, place), np.zeros((12, 16), np.uint8))
    make_clip(tmp_path)
    assert warnings(tmp_path).count("so the mask is left out") == 1
    assert (info(tmp_path)["mask"], color_numbers(tmp_path)) == (None, [0, 1, 2])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("depth/0.bmp", ".bmp is not a kind of image that is read"),
        ("Depth/0.XYZ", ".xyz is not a kind of image that is read"),
        ("0_depth.mat", ".mat is not a kind of image that is read"),
        ("0.webp", ".webp is not a kind of image that is read"),
        ("depth/0.raw", "a .raw dump does not state its size"),
    ],
)
def test_a_kind_that_is_not_read_is_named(tmp_path, name, cause):
    save(tmp_path / name, b"something")
    save(tmp_path / "rgb/0.png", color_image())
    assert cause in refusal("info", tmp_path)


def test_a_folder_of_recordings_names_them(tmp_path):
    make_clip(tmp_path / "take 1")
    make_tum(tmp_path / "sets/day/desk")
    save(tmp_path / "flat/1.png", depth_image())
    save(tmp_path / "stack/depth.npy", np.stack([depth_image()] * 5))
    save(tmp_path / "walk.BAG", b"")
    save(tmp_path / "rig.toml", '[[camera]]\nsource = "flat"')
    save(tmp_path / "preset.toml", '[[pass]]\ntype = "blur"')
    save(tmp_path / "screenshot.png", color_image())
    save(tmp_path / "photos/1.png", color_image())
    assert refusal("info", ".", cwd=tmp_path).endswith(
        "is a folder of recordings; open ./flat, ./rig.toml, ./sets/day/desk, ./stack, "
        "./take 1 or ./walk.BAG"
    )
    for number in range(20):
        save(tmp_path / f"{number}.mcap", b"")
    assert refusal("stats", tmp_path).endswith("or one of 16 more")


def test_a_recording_may_hold_others(tmp_path):
    make_clip(make_clip(tmp_path) / "out", 1)
    assert info(tmp_path)["frames"] == 3


def test_pairs_never_drift(tmp_path):
    depth_times = np.delete(np.arange(250) / 30, [20, 21, 140])[::7]
    color_times = np.delete(np.arange(250) / 29.9, [70, 200])
    for number, time in enumerate(depth_times):
        save(tmp_path / f"depth/{1700000000 + time:.6f}.png", depth_image(number))
    for number, time in enumerate(color_times):
        save(tmp_path / f"rgb/{1700000000 + time:.6f}.png", color_image(number))
    assert color_numbers(tmp_path) == [np.abs(color_times - time).argmin() for time in depth_times]


def test_colour_and_depth_keep_their_own_sizes(tmp_path):
    save(tmp_path / "depth/0.png", depth_image())
    save(tmp_path / "color/0.png", color_image(0, 32, 24))
    save(tmp_path / "intrinsic_depth.txt", MATRIX)
    assert planes(tmp_path, "color")[0].shape == (24, 32, 4)
    assert planes(tmp_path, "depth")[0].shape == (12, 16)
    assert intrinsics(info(tmp_path)["color"]) == [41, 43, 15.5, 11]


def test_masks_become_a_plane(tmp_path):
    mask = np.where(depth_image() > 1300, 255, 0).astype(np.uint8)
    save(make_clip(tmp_path, 1) / "mask/0.png", mask)
    np.testing.assert_array_equal(planes(tmp_path, "mask"), [mask])


def test_unclear_folders_are_refused(tmp_path):
    assert "holds no depth images" in refusal("info", tmp_path)
    assert "absent: cannot be opened" in refusal("info", tmp_path / "absent")
    save(make_clip(tmp_path) / "depth/01.png", depth_image())
    assert "the same frame number" in refusal("info", tmp_path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("camera.json", json.dumps(OPEN3D)),
        ("camera.JSON", "\ufeff" + json.dumps(OPEN3D, indent=2).replace("\n", "\r\n")),
        ("intrinsics.json", '{"fx": 20.5, "fy": 21.5, "ppx": 7.5, "ppy": 5.25}'),
        ("camera.yaml", YAML),
        ("camera.yml", "\ufeff" + YAML.replace("\n", "\r\n")),
        ("opencv.yml", "%YAML:1.0\n---\n" + YAML.replace("matrix:", "matrix: !!opencv-matrix")),
        ("intrinsic/intrinsic_depth.txt", "20.5 0 7.5 0\n0 21.5 5.25 0\n0 0 1 0\n0 0 0 1\n"),
        ("K.txt", "[[2.05e+01, 0., 7.5],\n [0., 21.5, 5.25],\n [0., 0., 1.]]"),
        *[("camera-intrinsics.txt", saved(MATRIX)) for saved in SAVED_AS.values()],
    ],
)
def test_intrinsics_beside_the_images(tmp_path, name, text):
    save(make_clip(tmp_path, 1) / name, text)
    assert intrinsics(info(tmp_path)["depth"]) == LENS


def test_ros_distortion_is_kept(tmp_path):
    save(make_clip(tmp_path, 1) / "camera.yaml", YAML)
    assert info(tmp_path)["depth"]["distortion"] == [0.1, 0.2, 0.01, 0.02, 0.3, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("intrinsics.txt", "20.5 21.5 7.5", "holds 3 numbers"),
        ("intrinsics.txt", MATRIX.encode("utf-16"), "UTF-16"),
        ("camera.yaml", YAML.replace("plumb_bob", "equidistant"), "fisheye"),
        ("camera.json", json.dumps(OPEN3D)[:-1], "not valid JSON"),
    ],
)
def test_unusable_intrinsics_say_why(tmp_path, name, text, cause):
    save(make_clip(tmp_path, 1) / name, text)
    assert info(tmp_path)["depth"]["intrinsics"] is None
    assert cause in warnings(tmp_path)


def make_tum(folder, header="", saved=str):
    for number in range(3):
        save(folder / f"depth/{number}.png", depth_image(number))
        save(folder / f"rgb/{number}.png", color_image(number))
    depth = "".join(f"1305031229.{500 + 33 * n}784 depth/{n}.png\n" for n in range(3))
    color = "".join(f"1305031229.{525 + 33 * n}001 rgb/{n}.png\n" for n in range(3))
    save(folder / "depth.txt", saved(header + depth))
    save(folder / "rgb.txt", saved(header + color))
    return folder


@pytest.mark.parametrize("way", SAVED_AS)
def test_tum_lists_as_people_save_them(tmp_path, way):
    make_tum(tmp_path, "# timestamp filename\n", SAVED_AS[way])
    assert info(tmp_path)["fps"] == 30.303
    assert color_numbers(tmp_path) == [0, 0, 1]


def test_tum_unit_is_trusted_only_for_freiburg(tmp_path):
    assert "taken as 1/5000 m" in warnings(make_tum(tmp_path))
    facts = info(make_tum(tmp_path, "# file: 'rgbd_dataset_freiburg3_long_office.bag'\n"))
    assert (facts["depth"]["scale"], facts["warnings"]) == (0.0002, [])
    assert intrinsics(facts["depth"])[:2] == pytest.approx(
        [535.4 / 40, 539.2 / 40]
    )  # scaled from 640x480


def test_tum_skips_absent_files_with_one_warning(tmp_path):
    (make_tum(tmp_path) / "depth/1.png").unlink()
    (tmp_path / "rgb/2.png").unlink()
    assert warnings(tmp_path).count("2 files listed but absent") == 1
    assert depth_numbers(tmp_path) == [0, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.5 depth/0.png\nsoon depth/1.png\n", "line 2"),
        ("# nothing\n", "lists no file"),
    ],
)
def test_bad_tum_lists(tmp_path, text, cause):
    save(make_tum(tmp_path) / "depth.txt", text)
    assert cause in refusal("info", tmp_path)


@pytest.mark.parametrize(
    "times",
    [
        ["1.31E+09"] * 3,
        ["0.058", "0.070", "0.015"],
        ["1403636579763555584", "1403636579813555456", "1403636579863555584"],
        ["nan"] * 3,
        [""] * 3,
    ],
)
def test_a_list_with_useless_times_keeps_its_order(tmp_path, times):
    make_tum(tmp_path)
    for order in ([0, 1, 2], [2, 0, 1]) if times[0] != "0.058" else ([0, 1, 2],):
        for kind in ("depth", "rgb"):
            lines = [f"{time} {kind}/{n}.png\n" for time, n in zip(times, order, strict=True)]
            save(tmp_path / f"{kind}.txt", "".join(lines))
        assert depth_numbers(tmp_path) == color_numbers(tmp_path) == order
        assert "taken in the list's order" in warnings(tmp_path)


def test_a_shuffled_list_is_ordered_by_time(tmp_path):
    lines = (make_tum(tmp_path, "# freiburg1\n") / "depth.txt").read_text().splitlines(True)
    save(tmp_path / "depth.txt", "".join(lines[n] for n in (0, 3, 1, 2)))
    assert (depth_numbers(tmp_path), warnings(tmp_path)) == ([0, 1, 2], "")


def test_one_repeated_time_does_not_cost_the_others(tmp_path):
    make_clip(tmp_path, 25)
    for name, folder in (("depth", "depth"), ("rgb", "color")):
        lines = [f"{(n - (n == 9)) / 10} ./{folder}/{n}.png\n" for n in range(25)]
        save(tmp_path / f"{name}.txt", "".join(lines))
    assert (info(tmp_path)["fps"], color_numbers(tmp_path)) == (10, list(range(25)))
    assert "have the same time" in warnings(tmp_path)
    assert "leaves out" not in warnings(tmp_path)


def test_an_image_that_no_list_names_gets_a_word(tmp_path):
    save(make_tum(tmp_path) / "depth/7.png", depth_image())
    assert "leaves out 1 file (depth/7.png)" in warnings(tmp_path)


def test_a_region_of_interest_moves_the_centre(tmp_path):
    text = YAML.replace("16", "32").replace("12", "24").replace("7.5,", "15.5,")
    text += "roi: {x_offset: 8, y_offset: 0, width: 16, height: 12}\n"
    save(make_clip(tmp_path, 1) / "camera.yaml", text)
    assert intrinsics(info(tmp_path)["depth"]) == LENS


@pytest.mark.parametrize("model", ["distortion.brown_conrady", 4, "Kannala Brandt4", 5])
def test_librealsense_coefficients_are_read_only_for_a_known_model(tmp_path, model):
    lens = {"fx": 20, "fy": 20, "ppx": 8, "ppy": 6, "coeffs": [0.2, -0.5, 0, 0, 0.4]}
    save(make_clip(tmp_path, 1) / "intrinsics.json", json.dumps(lens | {"model": model}))
    if model in ("Kannala Brandt4", 5):
        assert "not supported" in warnings(tmp_path)
    else:
        assert info(tmp_path)["depth"]["distortion"][:5] == lens["coeffs"]


def test_a_dim_16_bit_mask_draws_a_warning(tmp_path):
    save(make_clip(tmp_path, 1) / "mask/0.png", np.full((12, 16), 255, np.uint16))
    assert "first mask reaches only" in warnings(tmp_path)


def test_netpbm_states_what_white_is_but_not_what_depth_is(tmp_path):
    save(tmp_path / "depth/0.pgm", b"P2 1 1 1023 1000\n")
    save(tmp_path / "color/0.ppm", b"P3 1 1 1023 1023 341 0\n")
    save(tmp_path / "mask/0.pgm", b"P2 1 1 1 1\n")
    assert planes(tmp_path, "color")[0][0, 0, :3].tolist() == [255, 85, 0]
    assert (planes(tmp_path, "mask")[0][0, 0], planes(tmp_path, "depth")[0][0, 0]) == (255, 1)
