"""`doctor`, and the choice of backend, with any GPU hidden."""

import json
import os
import subprocess
import uuid

from program import PROGRAM, refusal, run

NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
NO_VULKAN = {**NO_GPU, "VK_ICD_FILENAMES": "/absent.json", "VK_DRIVER_FILES": "/absent.json"}


def report(environment):
    return json.loads(run("doctor", "--json", env=environment).stdout)


def test_it_says_why_the_cpu_runs_and_what_draws():
    found = report(NO_GPU)
    assert (found["backend"], found["screen"]["way"]) == ("cpu", "cpu")
    assert found["reason"] == found["screen"]["reason"] == found["cuda"]["problem"] is not None
    assert found["vulkan"]["problem"] is None
    device = found["vulkan"]["devices"][0]
    assert device["name"] == found["screen"]["device"]
    assert str(uuid.UUID(device["uuid"])) == device["uuid"]
    text = run("doctor", env=NO_GPU).stdout
    assert f"cpu, because {found['reason']}" in text
    assert device["uuid"] in text


def test_it_reports_a_missing_vulkan_driver_without_failing():
    found = report(NO_VULKAN)
    assert (found["screen"], found["vulkan"]["devices"]) == (None, [])
    assert "mesa-vulkan-drivers" in found["vulkan"]["problem"]
    assert found["vulkan"]["problem"] in run("doctor", env=NO_VULKAN).stdout


def test_asking_for_cuda_without_it_fails_for_the_same_reason(tmp_path):
    command = ("process", "demo:32x24", "--frames", "0:1", "-o", tmp_path / "out")
    reason = report(NO_GPU)["reason"]
    assert reason in refusal(*command, "--backend", "cuda", env=NO_GPU)
    assert not (tmp_path / "out").exists()
    assert f"using the cpu backend: {reason}" in run(*command, env=NO_GPU).stderr


def test_the_gpu_check_writes_one_report_and_fails_without_a_card(tmp_path):
    done = subprocess.run(
        [PROGRAM, "doctor", "--gpu"], cwd=tmp_path, env=NO_GPU, capture_output=True, text=True
    )
    written = (tmp_path / "gpu-check-report.txt").read_text()
    assert done.returncode == 1 and done.stdout.startswith(written)
    assert f"FAILED: {report(NO_GPU)['reason']}" in written


def test_the_gpu_check_replaces_only_a_report(tmp_path):
    path = tmp_path / "preset.toml"
    path.write_text("version = 1\n")
    assert "is not a report" in refusal("doctor", "--gpu", "-o", path, env=NO_GPU)
    assert path.read_text() == "version = 1\n"
    assert "cannot be written" in refusal("doctor", "--gpu", "-o", path / "a", env=NO_GPU)
    for _ in range(2):
        assert "a check has failed" in refusal("doctor", "--gpu", "-o", tmp_path / "a", env=NO_GPU)
