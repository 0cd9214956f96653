"""Runs FOLDER/model.pdmodel on FOLDER/feeds.npz in Paddle 1.8.5, which needs Python 3.7."""

import sys
from pathlib import Path

import numpy as np
from paddle import fluid

LOD = "@lod"


def main(folder: Path) -> None:
    place = fluid.CPUPlace()
    executor = fluid.Executor(place)
    params = "model.pdiparams" if (folder / "model.pdiparams").stat().st_size else None
    program, names, targets = fluid.io.load_inference_model(
        str(folder), executor, "model.pdmodel", params
    )
    arrays = np.load(folder / "feeds.npz")
    feed = {name: arrays[name] for name in names}
    for name in names:
        if name + LOD in arrays:
            lengths = [np.diff(arrays[name + LOD]).tolist()]
            feed[name] = fluid.create_lod_tensor(feed[name], lengths, place)
    outputs = executor.run(program, feed=feed, fetch_list=targets, return_numpy=False)
    np.savez(folder / "outputs.npz", *map(np.array, outputs))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
