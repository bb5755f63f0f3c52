"""`stats`, against NumPy."""

import csv
import json

import numpy as np
import pytest
from program import planes, refusal, run, save

CAMERA = ("--intrinsics", "50,55,20,14", "--depth-scale", 0.001, "--backend", "cpu")
ROI = ("--roi", "4,6,30,20")


@pytest.fixture
def wall(tmp_path):
    random = np.random.default_rng(3)
    for frame in range(8):
        depth = 2000 + 9 * np.arange(40) + random.normal(0, 6, (30, 40))
        depth[random.random(depth.shape) < 0.1] = 0
        save(tmp_path / f"wall/depth/{frame}.png", depth.astype(np.uint16))
    return tmp_path / "wall"


def readings(source, *options):
    """Of the rectangle, with NaN for holes."""
    depth = np.array(planes(source, "depth", *CAMERA[:4], *options), float)[:, 6:26, 4:34]
    return np.where(depth > 0, depth, np.nan)


def plane_rms(depth):
    y, x = np.mgrid[6:26, 4:34]
    points = np.dstack([(x - 20) / 50 * depth, (y - 14) / 55 * depth, depth])[depth > 0]
    return np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[2] / np.sqrt(len(points))


def stats(source, *options):
    return json.loads(run("stats", source, "--json", *CAMERA, *options).stdout)


def test_raw_and_filtered_figures_equal_numpys(wall, tmp_path):
    chain = (
        "--preset",
        save(tmp_path / "p.toml", '[[pass]]\ntype = "temporal"\n'),
        "--frames",
        "2:",
    )
    found = stats(wall, *ROI, *chain)
    assert (found["first_frame"], found["frames"]) == (2, 6)
    for name, depth in [("raw", readings(wall)[2:]), ("filtered", readings(wall, *chain))]:
        variance, counts = np.nanvar(depth, axis=0, ddof=1), (depth > 0).sum(axis=0)
        assert found[name].pop("roi") == {"x": 4, "y": 6, "width": 30, "height": 20}
        assert found[name].pop("temporal_noise_median_m") == pytest.approx(
            np.median(variance) ** 0.5, rel=0.01
        )
        expected = {
            "fill_rate": (depth > 0).mean(),
            "mean_depth_m": np.nanmean(depth),
            "plane_rms_m": np.mean([plane_rms(frame) for frame in depth]),
            "temporal_noise_m": np.average(variance, weights=counts - 1) ** 0.5,
        }
        assert found[name] == pytest.approx(expected, rel=1e-4)
    assert found["filtered"]["temporal_noise_m"] < found["raw"]["temporal_noise_m"]


def test_csv_has_a_row_for_each_frame(wall, tmp_path):
    text = run("stats", wall, *CAMERA, *ROI, "--csv", "-").stdout
    rows, depth = list(csv.DictReader(text.splitlines())), readings(wall)
    assert [row["frame"] for row in rows] == list("01234567")
    assert rows[0]["raw_change_rms_m"] == ""
    assert {key: float(value) for key, value in rows[3].items()} == pytest.approx(
        {
            "frame": 3,
            "time_s": 0.1,
            "raw_fill_rate": (depth[3] > 0).mean(),
            "raw_mean_depth_m": np.nanmean(depth[3]),
            "raw_plane_rms_m": plane_rms(depth[3]),
            "raw_change_rms_m": np.nanmean((depth[3] - depth[2]) ** 2) ** 0.5,
        },
        rel=1e-4,
    )
    table = run("stats", wall, *CAMERA, *ROI, "--csv", tmp_path / "rows.csv").stdout
    assert (tmp_path / "rows.csv").read_text() == text
    assert f"{100 * (depth > 0).mean():.2f}" in table
    assert "--force" in refusal("stats", wall, "--csv", tmp_path / "rows.csv")


def test_the_rectangle_follows_a_pass_that_resizes(wall, tmp_path):
    found = stats(
        wall,
        *ROI,
        "--preset",
        save(tmp_path / "p.toml", '[[pass]]\ntype = "decimate"\nfactor = 2\n'),
    )
    assert found["filtered"]["roi"] == {"x": 2, "y": 3, "width": 15, "height": 10}


def test_what_cannot_be_measured_is_null(tmp_path):
    save(tmp_path / "depth/0.png", np.zeros((12, 16), np.uint16))
    found = stats(tmp_path)
    assert found["filtered"] is None
    assert [found["raw"][key] for key in ("fill_rate", "plane_rms_m", "temporal_noise_m")] == [
        0,
        None,
        None,
    ]


def test_a_bad_rectangle_is_refused(wall):
    assert "40x30" in refusal("stats", wall, "--roi", "20,0,21,5")
    assert "X,Y,W,H" in refusal("stats", wall, "--roi", "1,2,3", status=2)
