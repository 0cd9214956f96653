"""Paddle's half of interpreter.py: `MODEL THREADS`. It prints a line after one run, then a time."""

import sys
import time
from pathlib import Path

import numpy as np
import paddle

LOD = "@lod"
SECONDS = 0.15


def main(model: Path, threads: int) -> None:
    weights = model.with_suffix(".pdiparams")
    has_weights = weights.exists() and weights.stat().st_size > 0
    config = paddle.inference.Config(str(model), str(weights) if has_weights else "")
    config.set_cpu_math_library_num_threads(threads)
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    feeds = dict(np.load(model.with_name("feeds.npz")))

    def run() -> float:
        start = time.perf_counter()
        for name in predictor.get_input_names():
            handle = predictor.get_input_handle(name)
            handle.copy_from_cpu(feeds[name])
            if name + LOD in feeds:
                handle.set_lod([feeds[name + LOD].tolist()])
        predictor.run()
        for name in predictor.get_output_names():
            predictor.get_output_handle(name).copy_to_cpu()
        return time.perf_counter() - start

    run()
    print("ran", flush=True)
    times: list[float] = []
    while len(times) < 2 or sum(times) < SECONDS:
        times.append(run())
    print(min(times) * 1e3, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
