"""TIFF, NumPy's types, and files of many frames."""

import cv2
import numpy as np
import pytest
import tifffile
from program import (
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    metres,
    planes,
    refusal,
    run,
    save,
    warnings,
)
from videos import X264, film, film_numbers, write_video

ALL = list(range(6))
DEPTHS = np.stack([depth_image(n, 40, 20) for n in ALL])
COLORS = np.stack([color_image(n, 40, 20) for n in ALL])
K = np.array([[20, 0, 7], [0, 21, 5], [0, 0, 1.0]])
TYPES = ["u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]


@pytest.mark.parametrize("kind", [order + kind for kind in TYPES for order in "<>"])
def test_every_number_type_in_either_order(tmp_path, kind):
    stored = (DEPTHS / (1000 if "f" in kind else 1)).astype(kind)
    wanted = metres(stored, 1 if "f" in kind else 0.001)
    save(tmp_path / "depth/0.npy", stored[0])
    save(tmp_path / "depth/1.npy", np.asfortranarray(stored[1]))
    np.savez(tmp_path / "depth/2.npz", stored[2])
    np.savez_compressed(tmp_path / "depth/3.npz", depth=stored[3], other=stored[0])
    tifffile.imwrite(tmp_path / "depth/4.tif", stored[4], byteorder=kind[0], rowsperstrip=7)
    tifffile.imwrite(tmp_path / "depth/5.tiff", stored[5], tile=(16, 16), compression="zlib")
    np.testing.assert_array_equal(planes(tmp_path, "depth"), wanted)


def test_values_at_the_ends_of_a_type(tmp_path):
    halves = np.array([[np.nan, np.inf, -1, 6e-8, 65504]], "f2")
    [got] = planes(save(tmp_path / "a.npy", halves), "depth")
    np.testing.assert_array_equal(got, [[0, 0, 0, halves[0, 3], 65504]])
    [got] = planes(save(tmp_path / "b.npy", np.array([[2**32 - 1, 70000]], "u4")), "depth")
    np.testing.assert_allclose(got, [[0, 70]], rtol=1e-6)
    assert "2147483647" in refusal("info", save(tmp_path / "c.npy", np.array([[2**40, 1]])))
    assert "'c8' is not read" in refusal("info", save(tmp_path / "d.npy", np.ones((2, 2), "c8")))


def test_tiff_colour_and_masks(tmp_path):
    for n in range(3):
        save(tmp_path / f"depth/{n}.tiff", DEPTHS[n])
        (tmp_path / "mask").mkdir(exist_ok=True)
        tifffile.imwrite(tmp_path / f"mask/{n}.tif", DEPTHS[n] > 1500, photometric="minisblack")
    save(tmp_path / "color/0.tif", COLORS[0])
    planar = COLORS[1].transpose(2, 0, 1)
    tifffile.imwrite(tmp_path / "color/1.tif", planar, photometric="rgb", planarconfig="separate")
    colors, levels = np.unique(COLORS[2, :6].reshape(-1, 3), axis=0, return_inverse=True)
    palette = np.resize(colors, (256, 3)).T.astype("u2") * 257
    tifffile.imwrite(tmp_path / "color/2.tif", levels.reshape(6, 40).astype("u1"), colormap=palette)
    for got, wanted in zip(planes(tmp_path, "color", "--frames", ":2"), COLORS[:2], strict=True):
        np.testing.assert_array_equal(got[..., :3], wanted)
    [got] = planes(tmp_path, "color", "--frames", "2:")
    np.testing.assert_array_equal(got[..., :3], COLORS[2, :6])
    np.testing.assert_array_equal(np.array(planes(tmp_path, "mask")) > 0, DEPTHS[:3] > 1500)


def test_a_turned_tiff_is_refused(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", DEPTHS[0], extratags=[(274, "H", 1, 3, True)])
    assert "turned or mirrored" in refusal("info", tmp_path / "a.tif")


WRITERS = {
    "a.npy": lambda path: np.save(path, DEPTHS),
    "fortran.npy": lambda path: np.save(path, np.asfortranarray(DEPTHS)),
    "last.npy": lambda path: np.save(path, DEPTHS[..., None]),
    "first.npy": lambda path: np.save(path, DEPTHS[:, None].astype(">i4")),
    "a.npz": lambda path: np.savez_compressed(path, DEPTHS),
    "each.npz": lambda path: np.savez(path, **{f"depth_{2 * n}": DEPTHS[n] for n in ALL[::-1]}),
    "a.tif": lambda path: cv2.imwritemulti(str(path), list(DEPTHS)),
    "big.tif": lambda path: tifffile.imwrite(path, DEPTHS, bigtiff=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_one_file_of_many_frames(tmp_path, name):
    WRITERS[name](tmp_path / name)
    np.testing.assert_array_equal(planes(tmp_path / name, "depth"), metres(DEPTHS))
    assert depth_numbers(tmp_path, "--frames", "4:") == [4, 5]


@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_a_large_array_is_unpacked_as_it_is_read(tmp_path, write):
    frames = depth_image(0, 512, 256) + np.arange(160, dtype="u2")[:, None, None]
    write(tmp_path / "a.npz", depth=frames)
    got = planes(tmp_path / "a.npz", "depth", "--frames", "79:", "--every", 20)
    assert len(got) >= 4
    for one in got:
        np.testing.assert_array_equal(one, metres(frames[round(one[0, 0] * 1000) - 1000]))
    assert depth_numbers(tmp_path / "a.npz", "--frames", "155:") == list(range(155, 160))


@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
def test_a_cut_gives_the_whole_frames(tmp_path, name):
    WRITERS[name](tmp_path / name)
    cut = save(tmp_path / name, (tmp_path / name).read_bytes()[:-100])
    assert "cut off; it has 5 whole frames" in warnings(cut)
    assert depth_numbers(cut) == ALL[:5]


def test_frames_on_the_last_axis_draw_a_warning(tmp_path):
    assert "last axis" in warnings(save(tmp_path / "a.npy", np.full((120, 160, 9), 1000, "u2")))


def test_many_frames_are_not_one_image_of_a_sequence(tmp_path):
    for n in range(2):
        save(tmp_path / f"depth/{n}.npy", DEPTHS)
    assert "open that file by itself" in refusal("info", tmp_path)


def test_an_npz_names_its_streams_and_its_lens(tmp_path):
    np.savez(tmp_path / "a.npz", images=COLORS, depths=DEPTHS, K=K, poses=np.zeros((6, 4, 4)))
    (tmp_path / "each").mkdir()
    for n in ALL:
        np.savez(tmp_path / f"each/{n}.npz", rgb=COLORS[n], depth=DEPTHS[n], K=K, poses=np.eye(4))
    for source in (tmp_path / "a.npz", tmp_path / "each"):
        assert depth_numbers(source) == color_numbers(source) == ALL
        assert intrinsics(info(source)["depth"]) == [20, 21, 7, 5]
        assert "leaves out the arrays poses" in warnings(source)
    np.savez(tmp_path / "b.npz", left=DEPTHS, right=DEPTHS)
    assert "does not say which array is the depth" in refusal("info", tmp_path / "b.npz")


def test_clips_beside_the_depth_are_its_other_streams(tmp_path):
    depth = save(tmp_path / "take_depth.npy", DEPTHS)
    save(tmp_path / "take_RGB.npy", COLORS.transpose(0, 3, 1, 2))
    save(tmp_path / "take_mask.npy", DEPTHS > 1500)
    save(tmp_path / "other_color.npy", COLORS[::-1])
    assert color_numbers(depth) == ALL
    np.testing.assert_array_equal(np.array(planes(depth, "mask")) > 0, DEPTHS > 1500)
    save(tmp_path / "take_RGB.npy", COLORS[:4])
    assert "4 frames, and the depth has 6" in warnings(depth)
    assert depth_numbers(depth, "--skip-unpaired") == ALL[:4]


def test_colour_video_beside_depth_video(tmp_path):
    depth = write_video(tmp_path / "depth.mkv", list(DEPTHS), ["ffv1"], "gray16le")
    write_video(tmp_path / "color.mp4", film(6), X264, "yuv420p", rate=25)
    assert film_numbers(depth) == ALL
    write_video(tmp_path / "color.mp4", film(12), X264, "yuv420p", rate=60)
    assert film_numbers(depth) == [2 * n for n in ALL]
    assert "paired by time" in warnings(depth)
    assert (
        "color.mp4"
        in run("process", depth, "-o", tmp_path / "color.mp4", "--force", status=1).stderr
    )


def test_a_description_mixes_clips_and_images(tmp_path):
    write_video(tmp_path / "film.mp4", film(6), X264, "yuv420p")
    save(tmp_path / "all.npy", DEPTHS)
    save(tmp_path / "t.csv", "frame,stamp_ns\n" + "".join(f"{n},{n * 10**8}\n" for n in ALL))
    for n in ALL:
        save(tmp_path / f"d/{5 * n}.png", DEPTHS[n])
        save(tmp_path / f"c/{5 * n}.png", COLORS[n])
    described = save(tmp_path / "a.toml", '[[camera]]\ndepth = "d"\ncolor = "film.mp4"')
    assert film_numbers(described) == ALL
    save(described, '[[camera]]\ndepth = "all.npy"\ncolor = "c"\nstamps = "t.csv"')
    assert (color_numbers(described), info(described)["fps"]) == (ALL, 10)


@pytest.mark.parametrize("scale", [0.000125, 8000, np.float32([0.000125])])
def test_an_npz_gives_its_unit(tmp_path, scale):
    np.savez(tmp_path / "a.npz", depth=DEPTHS * 8, depth_scale=scale)
    (tmp_path / "each").mkdir()
    for n in ALL:
        np.savez(tmp_path / f"each/{n}.npz", depth=DEPTHS[n] * 8, depth_scale=scale)
    for source in (tmp_path / "a.npz", tmp_path / "each"):
        np.testing.assert_allclose(planes(source, "depth"), metres(DEPTHS), rtol=1e-6)
        assert "leaves out" not in warnings(source)


@pytest.mark.parametrize("scale", [0, np.nan, [0.001, 0.002], "mm"])
def test_an_npz_unit_that_is_not_one_number_is_named(tmp_path, scale):
    np.savez(tmp_path / "a.npz", depth=DEPTHS, depth_scale=scale)
    assert "leaves out the arrays depth_scale" in warnings(tmp_path / "a.npz")


@pytest.mark.parametrize("pattern", ["rgb/{}.png", "color_{}.jpg", "mask/{}.png"])
def test_images_beside_a_clip_are_mentioned(tmp_path, pattern):
    clip = save(tmp_path / "depth.npy", DEPTHS)
    save(tmp_path / "plot.png", COLORS[0])
    assert "leaves out" not in warnings(clip)
    for n in ALL:
        save(tmp_path / pattern.format(n), COLORS[n])
    assert "leaves out 6 images beside it" in warnings(clip)


def test_depth_that_an_option_scrambles_is_blamed_on_the_option(tmp_path):
    clip = save(tmp_path / "depth.npy", DEPTHS)
    assert "leave out --swap-bytes" in warnings(clip, "--swap-bytes")
