"""Filling holes from an estimate, which comes here as the source's confidence stream."""

import numpy as np
import pytest
from program import planes, save

Y, X = np.mgrid[:60, :80]
# A wall, and a box that the hole hides altogether.
TRUTH = np.where(np.hypot(X - 40, Y - 30) < 6, 1.2, 2 + 0.01 * X + 0.02 * Y).astype(np.float32)
HOLE = np.hypot(X - 40, Y - 30) < 15
HOLED = np.where(HOLE, np.float32(0), TRUTH)


@pytest.fixture
def filled(tmp_path):
    def fill(estimate, depth=HOLED, settings=""):
        save(tmp_path / "clip/depth/0.npy", depth)
        save(tmp_path / "clip/confidence/0.npy", np.float32(estimate))
        preset = f'[[pass]]\ntype = "fit_depth"\nestimate = "confidence"\n{settings}'
        options = "--preset", save(tmp_path / "p.toml", preset), "--depth-scale", 1
        result = planes(tmp_path / "clip", "depth", *options)[0]
        assert (result == depth)[depth > 0].all()
        return result

    return fill


def test_scale_and_shift_are_found(filled):
    assert np.abs(filled(70 / TRUTH + 5) - TRUTH).max() < 1e-3
    assert np.abs(filled(3 * TRUTH - 9, settings="inverse = false") - TRUTH).max() < 1e-3


def test_a_quarter_of_the_estimate_may_be_wrong(filled):
    assert np.abs(filled(np.where(X < 20, 60 + Y % 7, 70 / TRUTH)) - TRUTH)[HOLE].max() < 0.01


def test_the_filling_meets_the_rim_where_the_estimate_is_off(filled):
    bulge = 0.03 * np.exp(-((X - 40) ** 2 + (Y - 30) ** 2) / 800)  # 10 cm at the rim
    rim = HOLE & (np.hypot(X - 40, Y - 30) > 14)
    assert np.abs(filled(1 / TRUTH + bulge) - TRUTH)[rim].max() < 0.02


def test_holes_stay_without_a_fit_or_beyond_far(filled):
    assert (filled(np.ones_like(TRUTH)) == HOLED).all()
    assert not filled(1 / TRUTH, np.zeros_like(TRUTH)).any()
    assert ((filled(1 / TRUTH, settings="far = 2") > 0) == (TRUTH < 2))[HOLE].all()
