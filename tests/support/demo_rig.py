"""The demo's rig, with its places forgotten."""

import numpy as np
import tomllib

IDENTITY = np.eye(4).ravel().tolist()


def places(description):
    cameras = tomllib.loads(description.read_text())["camera"]
    return np.array([np.reshape(camera["pose"], (4, 4)) for camera in cameras])


def forget_places(folder):
    """Of a take that `process` wrote: a description without poses, and the true ones."""
    tables, truth = "", []
    for name in sorted(path.name for path in folder.glob("camera*")):
        camera = tomllib.loads((folder / name / "source.toml").read_text())["camera"][0]
        truth.append(np.reshape(camera.get("pose", np.eye(4)), (4, 4)))
        tables += f'[[camera]]\nsource = "."\ncamera = "{name}"\npose = {IDENTITY}\n'
    (folder / "unposed.toml").write_text(tables)
    return folder / "unposed.toml", np.array(truth)
