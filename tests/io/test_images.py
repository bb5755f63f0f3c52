"""Each image format, and the ways that depth images go wrong."""

import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from program import (
    cap_memory,
    color_image,
    depth_image,
    info,
    metres,
    planes,
    refusal,
    save,
    warnings,
)

STORED = depth_image()
METRES = metres(STORED)


def depth_of(file, *options):
    [depth] = planes(file, "depth", *options)
    return depth


def noisy_wall():
    return (depth_image(0, 64, 48) + np.random.default_rng(1).integers(0, 9, (48, 64))).astype(
        np.uint16
    )


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("a.png", STORED),
        ("A.PNG", STORED),
        ("grey_three_times.png", np.dstack([STORED] * 3)),
        ("a.pgm", STORED),
        ("a.pfm", METRES),
        ("grey_three_times.pfm", np.dstack([METRES] * 3)),
        ("a.exr", METRES),
        ("grey_three_times.exr", np.dstack([METRES] * 3)),
        ("u16.npy", STORED),
        ("big_endian.npy", STORED.astype(">u2")),
        ("i32.npy", STORED.astype(np.int32)),
        ("f32.npy", METRES),
        ("f64.npy", METRES.astype(">f8")),
        ("fortran.npy", np.asfortranarray(METRES)),
        ("channel_last.npy", METRES[..., None]),
        ("channel_first.npy", METRES[None]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_depth_is_upright_and_exact(tmp_path, name, pixels):
    np.testing.assert_array_equal(depth_of(save(tmp_path / name, pixels)), METRES)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize(("color_type", "channels"), [(0, 1), (2, 3), (4, 2), (6, 4)])
def test_every_png_filter_reads_as_in_libpng(tmp_path, bits, color_type, channels):
    random = np.random.default_rng(bits + color_type)
    rows = random.choice(
        np.array([0, 1, 2, 127, 128, 254, 255], np.uint8), (40, 1 + 37 * channels * bits // 8)
    )
    rows[:, 0] = (4 + np.arange(40) * 3) % 5
    packed = zlib.compress(rows.tobytes())
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 37, 40, bits, color_type, 0, 0, 0))
    body = png_chunk(b"IDAT", packed[:99]) + png_chunk(b"IDAT", packed[99:])
    file = save(
        tmp_path / "color/0.png", b"\x89PNG\r\n\x1a\n" + header + body + png_chunk(b"IEND", b"")
    )
    save(tmp_path / "depth/0.png", STORED)
    wanted = cv2.imread(str(file), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)[..., ::-1] // (
        257 if bits == 16 else 1
    )
    np.testing.assert_array_equal(planes(tmp_path, "color")[0][..., :3], wanted)


def test_netpbm_as_people_write_it(tmp_path):
    plain = cv2.imencode(".pgm", STORED, [cv2.IMWRITE_PXM_BINARY, 0])[1].tobytes()
    commented = b"P5\r\n# from a scanner\r\n16 12\r\n65535\r\n" + STORED.astype(">u2").tobytes()
    big_endian = b"Pf\n16 12\n1.0\n" + METRES[::-1].astype(">f4").tobytes()
    close = b"P5#raw\r16#wide\r12#high\n65535#white\n" + STORED.astype(">u2").tobytes()
    files = {"a.pgm": plain, "b.pgm": commented, "c.pfm": big_endian, "d.pgm": close}
    for name, data in files.items():
        np.testing.assert_array_equal(depth_of(save(tmp_path / name, data)), METRES)


def test_exr_takes_the_channel_z(tmp_path):
    half = [cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF]
    file = cv2.imencode(".exr", np.dstack([METRES * 3, METRES * 2, METRES]), half)[1].tobytes()
    assert "false colour" in refusal("info", save(tmp_path / "a.exr", file))
    with_z = save(tmp_path / "b.exr", file.replace(b"R\0\1\0\0\0", b"Z\0\1\0\0\0", 1))
    np.testing.assert_array_equal(depth_of(with_z), METRES.astype(np.float16))
    assert "name that one Z" in refusal(
        "info", save(tmp_path / "c.exr", file.replace(b"R\0\1", b"U\0\1", 1))
    )


def exr_with_window(name, *box):
    file, attribute = cv2.imencode(".exr", METRES)[1].tobytes(), name + b"\0box2i\0\x10\0\0\0"
    start = file.index(attribute) + len(attribute)
    return file[:start] + struct.pack("<4i", *box) + file[start + 16 :]


def test_exr_region_lands_in_its_picture(tmp_path):
    depth = depth_of(save(tmp_path / "a.exr", exr_with_window(b"displayWindow", -2, 1, 19, 12)))
    np.testing.assert_array_equal(depth, np.pad(METRES[1:], ((0, 1), (2, 4))))


@pytest.mark.parametrize(
    ("name", "pixels", "wanted"),
    [
        ("a.png", color_image(9), color_image(9)),
        ("a.ppm", color_image(9), color_image(9)),
        ("a.npy", color_image(9), color_image(9)),
        ("a.png", color_image(9).astype(np.uint16) * 257, color_image(9)),
        ("a.png", color_image()[..., 1], color_image()[..., [1, 1, 1]]),
    ],
)
def test_colour_formats(tmp_path, name, pixels, wanted):
    save(tmp_path / "depth/a.png", STORED)
    save(tmp_path / "color" / name, pixels)
    np.testing.assert_array_equal(planes(tmp_path, "color")[0][..., :3], wanted)


@pytest.mark.parametrize("scale", [1 / 5000, 1 / 256, 0.00025])
def test_a_stated_unit_is_used_and_a_missing_one_is_warned_of(tmp_path, scale):
    file = save(tmp_path / "a.png", STORED)
    assert "taken as millimetres" in warnings(file)
    assert "unit" not in warnings(file, "--depth-scale", scale)
    np.testing.assert_array_equal(depth_of(file, "--depth-scale", scale), metres(STORED, scale))


def test_floats_are_taken_as_metres_with_a_warning(tmp_path):
    assert "taken as metres" in warnings(save(tmp_path / "a.npy", METRES))


def test_what_is_no_reading(tmp_path):
    whole = save(tmp_path / "a.png", np.array([[65535, 0, 65534]], np.uint16))
    np.testing.assert_array_equal(depth_of(whole), metres(np.array([[0, 0, 65534]])))
    floats = save(tmp_path / "b.npy", np.array([[np.nan, np.inf, -np.inf, -1, 65535]], np.float32))
    np.testing.assert_array_equal(depth_of(floats), [[0, 0, 0, 0, 65535]])
    for kind in (np.float32, np.float64):
        sky = save(tmp_path / "c.npy", np.array([[np.finfo(np.float32).max, 2e9, 1e9, 3]], kind))
        np.testing.assert_array_equal(depth_of(sky), [[0, 0, 1e9, 3]])


@pytest.mark.parametrize(
    ("scramble", "remedy"),
    [
        (np.ndarray.byteswap, "--swap-bytes"),
        (lambda d: d << 3 | d >> 13, "--depth-encoding sunrgbd"),
    ],
)
def test_scrambled_depth_names_the_setting_that_mends_it(tmp_path, scramble, remedy):
    assert "scrambled" not in warnings(save(tmp_path / "clean.png", noisy_wall()))
    file = save(tmp_path / "a.png", scramble(noisy_wall()))
    assert f"try {remedy}" in warnings(file)
    assert "scrambled" not in warnings(file, *remedy.split())
    np.testing.assert_array_equal(depth_of(file, *remedy.split()), metres(noisy_wall()))


def test_pictures_of_depth_are_not_metric(tmp_path):
    levels = (STORED // 8).astype(np.uint8)
    grey = save(tmp_path / "grey.png", levels)
    assert "grey.png: is 8-bit" in refusal("info", grey)
    np.testing.assert_array_equal(depth_of(grey, "--depth-scale", 0.02), metres(levels, 0.02))
    jet = save(tmp_path / "jet.png", cv2.applyColorMap(levels, cv2.COLORMAP_JET))
    assert "false colour" in refusal("info", jet, "--depth-scale", 0.02)


def test_ray_length_becomes_z(tmp_path):
    y, x = np.mgrid[:12, :16]
    wall = save(tmp_path / "a.npy", 2 * np.sqrt(1 + ((x - 7) / 10) ** 2 + ((y - 5) / 11) ** 2))
    np.testing.assert_allclose(
        depth_of(wall, "--depth-encoding", "ray", "--intrinsics", "10,11,7,5"), 2, rtol=1e-6
    )


def png_claiming(width, height):
    file = cv2.imencode(".png", STORED)[1].tobytes()
    return (
        file[:8] + png_chunk(b"IHDR", struct.pack(">II", width, height) + file[24:29]) + file[33:]
    )


def jpeg_claiming(width, height):
    file = cv2.imencode(".jpg", color_image())[1].tobytes()
    start = file.index(b"\xff\xc0") + 5
    return file[:start] + struct.pack(">HH", height, width) + file[start + 4 :]


def npy_claiming(width, height):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": True, "shape": (height, width, 4)}
    )
    return file.getvalue()


CLAIMS = {
    "a.png": png_claiming,
    "a.jpg": jpeg_claiming,
    "a.npy": npy_claiming,
    "a.pgm": lambda width, height: f"P2 {width} {height} 65535 1 2 3 ",
    "a.pfm": lambda width, height: f"PF {width} {height} -1 1234",
    "a.exr": lambda width, height: exr_with_window(b"dataWindow", 0, 0, width - 1, height - 1),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_absurd_sizes_are_refused_before_allocation(tmp_path, name):
    past_limit = refusal(
        "info", save(tmp_path / name, CLAIMS[name](60000, 60000)), preexec_fn=cap_memory
    )
    assert name in past_limit
    assert "16384" in past_limit
    at_limit = refusal(
        "info", save(tmp_path / name, CLAIMS[name](16384, 16384)), preexec_fn=cap_memory
    )
    assert f"{name}: damaged or cut short" in at_limit


def test_the_longest_side_opens(tmp_path):
    assert info(save(tmp_path / "a.png", np.ones((1, 16384), np.uint16)))["depth"]["width"] == 16384
