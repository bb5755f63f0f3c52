"""The network pass, against NumPy and OpenCV, on models that are made here."""

import json
import os
import subprocess

import cv2
import numpy as np
import pytest
from onnx_models import (
    constant,
    dawdler,
    field,
    graph,
    identity,
    node,
    port,
    runtime_problem,
    write_model,
)
from program import PROGRAM, ROOT, planes, real_data, refusal, run, save

RGB = np.random.default_rng(1).integers(0, 256, (30, 42, 3), np.uint8)
SHARES = RGB / np.float32(255)
MILLIMETRES = np.random.default_rng(2).integers(500, 4000, (30, 42), np.uint16)
METRES = MILLIMETRES * np.float32(0.001)


@pytest.fixture(scope="module")
def runtime():
    if problem := runtime_problem(PROGRAM):
        pytest.skip(problem)


@pytest.fixture
def file(tmp_path, runtime):
    return tmp_path / "m.onnx"


def job(model, depth=MILLIMETRES, before="", **settings):
    """The source, and the options that run the model on it."""
    clip = model.parent / "clip"
    save(clip / "depth/0.png", depth)
    save(clip / "color/0.png", RGB)
    settings = {"model": str(model), "gives": "field", "out": "answer", **settings}
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    preset = save(model.parent / "p.toml", f'{before}\n[[pass]]\ntype = "network"\n{keys}')
    return clip, "--preset", preset, "--depth-scale", 0.001


def answer(model, **settings):
    clip, *options = job(model, **settings)
    return planes(clip, "answer", *options)[0]


def complaint(model, env=None, **settings):
    out = model.parent / "out"
    sentence = refusal("process", *job(model, **settings), "--planes", "answer", "-o", out, env=env)
    assert not out.exists()
    return sentence


def through(image, size=(20, 12), change=lambda small: small):
    return cv2.resize(change(cv2.resize(image, size)), (42, 30))


def expect(got, wanted, within=1e-4):
    assert got.shape == wanted.shape
    assert np.abs(got.astype(float) - wanted).max() <= within


@pytest.mark.parametrize("shape", [[1, 3, 12, 20], [1, 12, 20, 3], [3, 12, 20], ["n", 12, 20, 3]])
def test_colour_goes_there_and_back_in_any_layout(file, shape):
    identity(file, shape)
    expect(answer(file, channel=2), through(SHARES)[..., 2])
    expect(answer(file, gives="mask"), 255 * through(SHARES)[..., 0], 0.501)
    expect(answer(file, gives="color", order="bgr")[..., :3], 255 * through(SHARES), 0.501)


@pytest.mark.parametrize("shape", [[12, 20], ["n", 12, 20], [1, 1, 12, 20], [1, 12, 20, 1]])
def test_one_channel_gets_grey_or_depth(file, shape):
    identity(file, shape)
    expect(answer(file), through(cv2.cvtColor(SHARES, cv2.COLOR_RGB2GRAY)))
    scaled = {"in": "depth", "depth_scale": 2, "depth_mean": 1}
    expect(answer(file, **scaled), 2 * through(METRES) - 1)
    expect(answer(file, **scaled, gives="depth", output_range=[-1, 1]), through(METRES))


def test_scale_mean_deviation_and_order(file):
    identity(file, [1, 3, 50, 64])
    got = answer(file, scale=255, mean=[10, 20, 30], deviation=[50, 60, 70], order="bgr")
    expect(got, (255 * through(SHARES, (64, 50))[..., 2] - 30) / 70)


def test_a_model_of_any_size_gets_the_pictures_or_the_one_asked_for(file):
    identity(file, ["n", "c", "h", "w"])
    expect(answer(file), SHARES[..., 0])
    expect(answer(file, width=20, height=12, layout="nhwc", channel=1), through(SHARES)[..., 1])
    expect(answer(file, width=21), through(SHARES, (21, 15))[..., 0])


def test_other_element_types(file):
    identity(file, [1, 3, 30, 42], "float16")
    wanted = (SHARES[..., 0] - np.float32(0.5)).astype(np.float16)
    expect(answer(file, mean=[0.5, 0.5, 0.5]), wanted, 2e-7)
    identity(file, [1, 30, 42, 3], "uint8")
    expect(answer(file, gives="color")[..., :3], RGB, 0)
    identity(file, [1, 30, 42], "uint16")
    expect(answer(file, **{"in": "depth"}, depth_scale=1000), MILLIMETRES, 0)


def test_a_letterbox_has_bars_that_are_cut_off_again(file):
    nodes = [node("Identity", "x", "y"), node("ReduceMean", "x", "m"), node("Add", "xm", "z")]
    shape = [1, 3, 21, 21]
    write_model(file, nodes, [port("x", shape)], [port("y", shape), port("z", shape)])
    wanted = through(SHARES, (21, 15))[..., 0]
    expect(answer(file, fit="letterbox"), wanted)
    mean = (15 * cv2.resize(SHARES, (21, 15)).mean() + 6 * 0.2) / 21
    expect(answer(file, fit="letterbox", pad=51, output=1), wanted + mean)


def test_it_takes_the_letterbox_passes_tensor(file):
    identity(file, [1, 16, 16, 3])
    before = '[[pass]]\ntype = "letterbox"\nwidth = 16\nheight = 16'
    clip, *options = job(file, before=before, channel=1, **{"in": "tensor"})
    expect(planes(clip, "answer", *options)[0], planes(clip, "tensor", *options)[0][1])


def test_colour_and_depth_as_one_input_or_as_two(file):
    identity(file, [1, 4, 12, 20])
    expect(answer(file, channel=1), through(SHARES)[..., 1])
    expect(answer(file, channel=3), through(METRES))
    inputs = [port("d", [1, 1, 12, 20]), port("c", [1, 3, 12, 20])]
    write_model(file, [node("Sub", "dc", "y")], inputs, [port("y", None)])
    expect(answer(file, channel=2), through(METRES - SHARES[..., 2]))
    assert "needs colour as well as depth" in complaint(file, **{"in": "depth"})


def test_depth_is_never_blended_with_a_hole(file):
    identity(file, [1, 1, 12, 20])
    holed = np.where(MILLIMETRES > 1500, 2000, 0).astype(np.uint16)
    assert set(np.unique(answer(file, depth=holed, gives="depth", **{"in": "depth"}))) == {0, 2}


def test_activations_act_before_the_resizing(file):
    def softmax(scores):
        return np.exp(scores[..., 1]) / np.exp(scores).sum(axis=2)

    def stretched(scores):
        return (scores[..., 1] - scores[..., 1].min()) / np.ptp(scores[..., 1])

    identity(file, [1, 3, 12, 20])
    for name, change in {
        "sigmoid": lambda scores: 1 / (1 + np.exp(-scores[..., 1])),
        "softmax": softmax,
        "class": lambda scores: np.float32(scores.argmax(axis=2) == 1),
        "min_max": stretched,
    }.items():
        got = answer(file, scale=4, channel=1, activation=name)
        expect(got, through(4 * SHARES, change=change))


def test_an_output_of_classes_and_one_that_is_smaller(file):
    nodes = [
        node("ArgMax", "x", "y", axis=1, keepdims=0),
        node("AveragePool", "x", "z", kernel_shape=[2, 2], strides=[2, 2]),
    ]
    write_model(
        file, nodes, [port("x", [1, 3, 30, 42])], [port("y", None, "int64"), port("z", None)]
    )
    expect(answer(file, activation="class", channel=2), RGB.argmax(axis=2) == 2)
    expect(answer(file, output=1), through(SHARES, (21, 15))[..., 0])


def test_what_is_not_finite_becomes_zero(file):
    write_model(file, [node("Log", "x", "y")], [port("x", [1, 3, 30, 42])], [port("y", None)])
    got = answer(file, mean=[0.5, 0.5, 0.5])
    assert ((got == 0) == (RGB[..., 0] < 128)).all()


@pytest.mark.parametrize(
    ("shape", "settings", "words"),
    [
        ([1, 7, 12, 20], {}, "not 7"),
        ([2, 3, 12, 20], {}, "in a batch of one"),
        ([100], {}, "name a model that takes those"),
        ([1, 3, 12, 20], {"width": 64}, "its size is fixed"),
        ([1, 3, 12, 20], {"channel": 3}, "end at 2, not 3"),
        ([1, 3, 12, 20], {"channel": 1, "gives": "color"}, "end at 2, not 3"),
        ([1, 3, 12, 20], {"output": 1}, "no output 1"),
        ([1, 1, 12, 20], {"activation": "softmax"}, "use sigmoid"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_with_its_shapes(file, shape, settings, words):
    sentence = complaint(identity(file, shape), **settings)
    assert f"m.onnx: the model takes 'x' {shape} and gives 'y' {shape}" in sentence
    assert words in sentence


def test_what_only_running_shows_is_found_before_anything_is_written(file):
    inputs, outputs = [port("x", [1, 3, "h", "w"])], [port("y", None)]
    write_model(file, [node("GlobalAveragePool", "x", "y")], inputs, outputs)
    assert "'y' [1, 3, 1, 1] is not a picture" in complaint(file)
    shape = constant("s", np.array([1, 3, 8, 8]))
    write_model(file, [node("Reshape", "xs", "y")], inputs, outputs, [shape])
    sentence = complaint(file)
    assert "takes 'x' [1, 3, ?, ?]" in sentence
    assert "fails on 'x' [1, 3, 30, 42]" in sentence
    expect(answer(file, width=8, height=8), through(SHARES, (8, 8))[..., 0])


def test_a_missing_or_damaged_file(file):
    assert "m.onnx: there is no such file" in complaint(file)
    os.mkfifo(file)
    assert "m.onnx: this is not a file" in complaint(file)
    file.unlink()
    whole = identity(file, [1, 3, 12, 20]).read_bytes()
    for damaged in (b"", b"<html>Not found</html>", whole[:40]):
        assert "m.onnx: this is not an ONNX model" in complaint(save(file, damaged))
    assert "the .ort format is not read" in complaint(save(file, b"\x14\0\0\0ORTM" + bytes(40)))


def test_seeded_damage_is_run_or_refused_in_a_sentence(file):
    whole = dawdler(file, 2).read_bytes()
    command = [PROGRAM, "process", *map(str, job(file)), "--planes", "answer", "--format", "npy"]
    random = np.random.default_rng(3)
    for trial in range(40):
        damaged = bytearray(whole)
        damaged[random.integers(len(whole))] ^= 1 << random.integers(8)
        file.write_bytes(damaged)
        out = file.parent / str(trial)
        done = subprocess.run([*command, "-o", out], capture_output=True, check=False)
        assert (done.returncode, out.exists()) in ((0, True), (1, False)), trial
        assert all(line.startswith(b"depthscope: ") for line in done.stderr.splitlines()), trial


def test_a_model_reaches_no_other_file_and_no_custom_operator(file):
    ports = [port("x", [12, 20])], [port("y", [12, 20])]
    save(file.parent / "weights.bin", bytes(4))
    where = field(13, field(1, "location") + field(2, "weights.bin")) + field(14, 1)
    outside = field(1, 1) + field(2, 1) + field(8, "w") + where
    write_model(file, [node("Add", "xw", "y")], *ports, [outside])
    assert "keeps weights in other files" in complaint(file)
    branch = graph([node("Add", "xw", "z")], [], [port("z", None)], [outside])
    nodes = [node("If", "t", "y", then_branch=branch, else_branch=branch)]
    write_model(file, nodes, *ports, [constant("t", np.array(True))])
    assert "keeps weights in other files" in complaint(file)
    opset = field(8, field(1, "mine") + field(2, 1))
    write_model(file, [node("Mystery", "x", "y", domain="mine")], *ports, more=opset)
    assert "Mystery" in complaint(file)


def test_options_in_a_models_metadata_are_not_obeyed(file):
    options = json.dumps({"session_options": {"enable_profiling": 1}})
    identity(file, [12, 20], more=field(14, field(1, "ort_config") + field(2, options)))
    env = {**os.environ, "ORT_LOAD_CONFIG_FROM_MODEL": "1"}
    run(
        "process",
        *job(file),
        "--planes",
        "answer",
        "--format",
        "npy",
        "-o",
        "out",
        env=env,
        cwd=file.parent,
    )
    assert not list(file.parent.glob("*.json"))


@pytest.mark.parametrize(
    ("library", "words"),
    [("absent.so", "install ONNX Runtime"), ("libm.so.6", "is not ONNX Runtime")],
)
def test_without_the_runtime_only_the_pass_is_lost(tmp_path, library, words):
    env = {**os.environ, "DEPTHSCOPE_ONNXRUNTIME": library}
    assert words in complaint(identity(tmp_path / "m.onnx", [12, 20]), env)
    assert words in run("doctor", env=env).stdout
    run("process", "demo:32x24", "--frames", "0:1", "-o", tmp_path / "plain", env=env)


def test_a_real_model_finds_the_person(runtime, tmp_path):
    preset = save(tmp_path / "p.toml", 'pass = [{type = "network"}]')
    model = f"network.model={real_data('models/selfie_segmentation.onnx')}"
    mask = planes(real_data("sofa"), "mask", "--preset", preset, "--set", model, "--frames", "0:1")[
        0
    ]
    assert mask[100:180, 250:290].mean() > 240  # the chest
    assert mask[:, 480:].mean() < 5


def test_the_manuals_preset_marks_just_what_it_fills(file):
    manual = (ROOT / "docs/networks.md").read_text()
    preset = save(file.parent / "fill.toml", manual.split("```toml")[1].split("```")[0])
    holed = np.where(RGB[..., 0] > 100, MILLIMETRES, 0).astype(np.uint16)
    clip = job(identity(file, [12, 20]), depth=holed)[0]
    options = "--preset", preset, "--set", f"network.model={file}"
    is_filled = (planes(clip, "depth", *options)[0] > 0) & (holed == 0)
    assert is_filled.any()
    assert (planes(clip, "estimated", *options)[0] == 255 * is_filled).all()
