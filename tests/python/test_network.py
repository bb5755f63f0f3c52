import multiprocessing

import depthscope as ds
import numpy as np
import pytest
from common import PROGRAM, RGB, frame, same
from onnx_models import node, port, runtime_problem, write_model

shared = []


@pytest.fixture
def preset(tmp_path):
    if problem := runtime_problem(PROGRAM):
        pytest.skip(problem)
    shape = [1, 3, "h", "w"]
    write_model(
        tmp_path / "m.onnx", [node("Tanh", "x", "y")], [port("x", shape)], [port("y", shape)]
    )
    file = tmp_path / "p.toml"
    file.write_text("pass = [{type = 'network', model = 'm.onnx', gives = 'field'}]")
    return file


def run_shared(_):
    return shared[0](frame(color=RGB))["field"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_network_runs_here_and_in_forked_workers(preset):
    shared[:] = [ds.Pipeline(preset, planes=["field"], backend="cpu")]
    assert np.abs(run_shared(0) - np.tanh(RGB[..., 0] / 255)).max() < 1e-5
    shared[0].set("network.width", 640)  # enough work for the runtime's threads
    here = run_shared(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(same(there, here) for there in pool.map_async(run_shared, range(4)).get(120))
