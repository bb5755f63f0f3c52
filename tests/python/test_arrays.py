import gc
import pickle

import depthscope as ds
import numpy as np
import pytest
from common import LENS, RGB, SLOPE, frame, plane, same

METRES = SLOPE.astype(np.float32) * np.float32(0.001)


class OnlyDlpack:
    """Claims to be on a device, and gives a capsule of host memory."""

    def __init__(self, array, device):
        self.array, self.device, self.streams = array, device, []
        self.shape, self.dtype = array.shape, array.dtype

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, stream=None, **_):
        self.streams.append(stream)
        return self.array.__dlpack__()


@pytest.mark.parametrize("kind", "u2 >u2 i2 i4 u4 i8 u8 f2 f4 >f4 f8 g".split())
def test_any_type(kind):
    assert np.allclose(plane(frame(SLOPE.astype(kind))), METRES, rtol=1e-6, atol=0)


@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        lambda a: a[::-1].copy()[::-1],
        lambda a: a[..., ::-1].copy()[..., ::-1],
        lambda a: a.repeat(2, 0)[::2],
        lambda a: a.repeat(2, 1)[:, ::2],
        lambda a: np.hstack([a, a])[:, 16:],
        lambda a: np.frombuffer(b"." + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
        lambda a: OnlyDlpack(a, 1),
    ],
)
def test_any_strides(arrange):
    result = ds.Pipeline()(frame(arrange(SLOPE), color=arrange(RGB)))
    assert same(result["depth"], METRES) and np.array_equal(result["color"][..., :3], RGB)


def test_other_images():
    assert np.array_equal(plane(frame(np.broadcast_to(SLOPE[0], (12, 16))))[5], METRES[0])
    assert np.array_equal(plane(frame(np.ma.masked_less(SLOPE, 1200))) > 0, SLOPE >= 1200)
    assert np.array_equal(plane(frame(mask=SLOPE > 1200), "mask"), 255 * (SLOPE > 1200))
    assert np.array_equal(plane(frame(infrared=SLOPE), "infrared"), SLOPE)
    blue_first = frame(color=RGB[..., ::-1], channels="bgr").replace(stamp_ns=5)
    assert np.array_equal(plane(blue_first, "color")[..., :3], RGB)
    assert np.array_equal(blue_first.color, RGB)
    assert np.shares_memory(frame().depth, SLOPE)


def test_a_tensor_is_borrowed_for_each_run_on_the_default_stream():
    tensor = OnlyDlpack(np.hstack([SLOPE, SLOPE])[:, :16], 2)
    given = frame(tensor)
    tensor.streams.clear()
    assert same(plane(given), METRES) and same(plane(given), METRES)
    assert tensor.streams == [1, 1]
    with pytest.raises(ds.Error, match="depth: .* make it contiguous"):
        frame(OnlyDlpack(np.asfortranarray(SLOPE), 2))
    with pytest.raises(ds.Error, match="depth: its type"):
        frame(OnlyDlpack(SLOPE.astype("f2"), 2))


def test_a_networks_output():
    torch = pytest.importorskip("torch")
    depth = torch.full((16, 12), 1.5, requires_grad=True).to(torch.bfloat16).T
    color = torch.from_numpy(RGB).permute(2, 0, 1).contiguous().permute(1, 2, 0)
    result = ds.Pipeline()(frame(depth, color=color, depth_scale=1))
    assert (result["depth"] == 1.5).all() and np.array_equal(result["color"][..., :3], RGB)
    assert torch.from_dlpack(result["depth"]).data_ptr() == result["depth"].ctypes.data


def test_results_are_shared_and_stay_valid():
    pipeline = ds.Pipeline.from_toml('version = 1\n[[pass]]\ntype = "temporal"')
    result = pipeline(frame())
    shared = np.from_dlpack(result["depth"])
    assert np.shares_memory(shared, np.asarray(result["depth"]))
    with pytest.raises(ValueError, match="read-only"):
        result["depth"][0] = 0
    assert type(result["depth"] * 2) is np.ndarray and type(result["depth"].max()) is np.float32
    del result
    for step in range(1, 9):
        pipeline(frame(SLOPE + step))
    del pipeline
    gc.collect()
    assert same(shared, METRES)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"depth_scale": None}, "depth_scale: give the metres"),
        ({"depth_scale": float("nan")}, "depth_scale"),
        ({"intrinsics": None}, "intrinsics="),
        ({"intrinsics": (0, 0, 1, 1)}, "intrinsics"),
        ({"intrinsics": np.ones((3, 3))}, "no skew"),
        ({"depth": None}, "depth: its shape"),
        ({"depth": SLOPE[None]}, r"depth: its shape is \[1, 12, 16\]"),
        ({"depth": SLOPE[:0]}, "depth: its shape"),
        ({"depth": SLOPE > 0}, "depth: its type is bool"),
        ({"depth": np.zeros((1, 16385))}, "16384"),
        ({"color": RGB.transpose(2, 0, 1)}, "color: its shape"),
        ({"color": RGB / 255}, "color: its type is float64"),
        ({"color": RGB[:6]}, "color: it is 16x6, and depth is 16x12"),
        ({"mask": SLOPE}, "mask: its type"),
        ({"cameras": {"colour": ds.Camera(16, 12, LENS)}}, "colour"),
        ({"pose": 2 * np.eye(4)}, "not a rigid motion"),
        ({"channels": "BGRA"}, "channels"),
    ],
)
def test_what_would_be_a_guess_is_refused(options, cause):
    with pytest.raises(ds.Error, match=cause):
        frame(**options)


def test_new_depth_needs_its_unit():
    with pytest.raises(ds.Error, match="depth_scale"):
        frame().replace(depth=METRES)
    assert same(plane(frame(color=RGB).replace(depth=METRES, depth_scale=1)), METRES)


def test_likely_mistakes_draw_a_warning_at_the_callers_line():
    with pytest.warns(ds.DepthscopeWarning, match="depth_scale=0.001") as heard:
        ds.Pipeline()(frame(depth_scale=1))
    assert heard[0].filename == __file__
    with pytest.warns(ds.DepthscopeWarning, match="only 0 and 1"):
        frame(mask=np.ones((12, 16), np.uint8))


def test_a_refused_setting_changes_nothing():
    pipeline = ds.Pipeline("clean")
    pipeline(frame())
    before = pipeline.to_toml()
    for key, value, cause in [("steady.frames", -1, "whole number"), ("stedy.frames", 2, "steady")]:
        with pytest.raises(ds.Error, match=cause):
            pipeline.set(key, value)
    assert pipeline.to_toml() == before
    for key, value in pipeline.settings.items():
        pipeline.set(key, value)
    assert pipeline.to_toml() == before
    assert ds.passes()["steady"].settings["frames"].default > 1 and "clean" in ds.presets()
    with pytest.raises(KeyError, match="add it to `planes`"):
        pipeline(frame())["mask"]
    with pytest.raises(TypeError, match="Frame"):
        pipeline(SLOPE)


def test_everything_pickles():
    camera = ds.Camera(8, 6, (10, 10, 3.5, 2.5), (0.1, 0, 0, 0))
    given = frame(color=RGB[:6, :8], cameras={"color": camera}, pose=np.eye(4), stamp_ns=7)
    pipeline = ds.Pipeline("clean", settings={"steady.frames": 3})
    other_frame, other_pipeline = pickle.loads(pickle.dumps((given, pipeline)))
    result, other = pipeline(given), pickle.loads(pickle.dumps(other_pipeline(other_frame)))
    assert other_pipeline.settings["steady.frames"] == 3
    assert (other.cameras, other.stamp_ns) == (result.cameras, 7)
    assert all(map(same, other.cloud(world=True), result.cloud()))
