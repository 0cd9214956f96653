"""Times a resize in Paddle's predictor, as exported and as pirkit steers it round oneDNN's fault.

Run it in a Python that has Paddle 3.3. It prints a table of docs/results.md.
"""

import argparse
import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np
import paddle

SHAPE = (1, 24, 80, 80)
RESIZES = (
    ("Nearest, by 2", "nearest", 2.0),
    ("Nearest, by 2.5, on float64", "nearest", 2.5),
    ("Bilinear, by 2, on float64", "bilinear", 2.0),
)


def export(mode: str, factor: float, stem: Path) -> None:
    network = paddle.nn.Sequential(
        paddle.nn.Conv2D(SHAPE[1], SHAPE[1], 1),
        paddle.nn.Upsample(scale_factor=factor, mode=mode),
        paddle.nn.Conv2D(SHAPE[1], SHAPE[1], 1),
    )
    paddle.jit.save(network, str(stem), [paddle.static.InputSpec(SHAPE)])


def milliseconds(stem: Path, *, onednn: bool) -> float:
    config = paddle.inference.Config(f"{stem}.json", f"{stem}.pdiparams")
    config.set_cpu_math_library_num_threads(1)
    config.disable_glog_info()
    if not onednn:
        config.disable_onednn()
    predictor = paddle.inference.create_predictor(config)
    image = np.random.default_rng(0).random(SHAPE, dtype=np.float32)

    def run() -> None:
        predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(image)
        predictor.run()

    return min(timeit.repeat(run, number=1, repeat=100)) * 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pirkit", type=Path, help="the program")
    pirkit = parser.parse_args().pirkit
    print("| Resize | Unchanged, with oneDNN off | With the workaround and oneDNN |")
    print("|---|---|---|")
    for name, mode, factor in RESIZES:
        with tempfile.TemporaryDirectory() as folder:
            before, after = Path(folder, "before"), Path(folder, "after")
            export(mode, factor, before)
            command = [pirkit, "convert", f"{before}.json", "-o", f"{after}.json"]
            subprocess.run([*command, "--target", "3.3"], check=True, capture_output=True)
            times = milliseconds(before, onednn=False), milliseconds(after, onednn=True)
        print(f"| {name} | {times[0]:.1f} ms | {times[1]:.1f} ms |")


if __name__ == "__main__":
    main()
