import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import depthscope as ds
import pytest
from common import DEMO, command, same, script

inherited = []


def clean(job):
    index, *given = job
    recording, pipeline = given or inherited
    pipeline.reset()
    return pipeline(recording[index])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_give_the_same(tmp_path, monkeypatch, start):
    command("process", "demo:320x240", "--frames", ":4", "-o", tmp_path / "a.mcap")
    monkeypatch.chdir(tmp_path)
    inherited[:] = ds.open("a.mcap"), ds.Pipeline("clean", backend="cpu")
    monkeypatch.chdir("/")
    expected = [clean([index]) for index in range(4)]  # which starts the threads
    jobs = [[index] + (inherited if start == "spawn" else []) for index in range(4)]
    # As if another thread were in the middle of a frame.
    with inherited[1]._lock, multiprocessing.get_context(start).Pool(2) as pool:
        found = pool.map_async(clean, jobs).get(120)
    assert all(same(a["depth"], b["depth"]) for a, b in zip(found, expected, strict=True))


def test_threads_share_a_recording_and_a_pipeline():
    recording, pipeline = ds.open(DEMO)[:24], ds.Pipeline()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda index: pipeline(recording[index]), range(24)))
    assert all(
        same(a["depth"], pipeline(b)["depth"]) for a, b in zip(found, recording, strict=True)
    )


def test_another_thread_runs_during_a_call():
    frame, pipeline, may_run, ran = ds.open(DEMO)[0], ds.Pipeline("clean"), threading.Event(), []
    pipeline(frame)
    other = threading.Thread(target=lambda: ran.append(may_run.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so the GIL is never taken away
    try:
        may_run.set()
        assert any(pipeline(frame) and ran for _ in range(20000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_ctrl_c_interrupts():
    text = f"""
import itertools, signal, depthscope as ds
signal.signal(signal.SIGINT, signal.default_int_handler)
frames = itertools.repeat(ds.open("{DEMO}")[0])
try:
    print(flush=True)
    ds.fuse(frames, voxel=0.1)
except KeyboardInterrupt:
    print("interrupted")
"""
    with script(text, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=120)[0] == "interrupted\n"
