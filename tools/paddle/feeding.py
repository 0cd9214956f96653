"""Jobs that give an edited model its feeds, and the original's outputs to match."""

import shutil
from pathlib import Path

import numpy as np

from python.pirkit_adapters.loaders import LOD, Feeds, executor


def _feeds(original: str) -> Feeds:
    return dict(np.load(Path(original, "feeds.npz")))


def _save(feeds: Feeds, original: str, folder: str) -> None:
    np.savez(Path(folder, "feeds.npz"), **feeds)
    shutil.copy(Path(original, "expected.npz"), folder)


def shapes(original: str) -> dict[str, tuple[int, ...]]:
    return {name: feed.shape for name, feed in _feeds(original).items()}


def rename(original: str, folder: str, names: dict[str, str]) -> None:
    names |= {old + LOD: new + LOD for old, new in names.items()}
    _save({names[old]: feed for old, feed in _feeds(original).items()}, original, folder)


def continue_from(head: str, original: str, folder: str, inputs: list[str]) -> None:
    """The first of `inputs` is what `head` computes, and the others are the original's."""
    feeds = _feeds(original)
    between = feeds[inputs[0]] = executor(Path(head), feeds)[0]
    # A value with a row for each step of a sequence has that sequence's offsets.
    for offsets in [feed for name, feed in feeds.items() if name.endswith(LOD)]:
        if between.shape[:1] == (offsets[-1],):
            feeds.setdefault(inputs[0] + LOD, offsets)
    names = [key for name in inputs for key in (name, name + LOD) if key in feeds]
    _save({name: feeds[name] for name in names}, original, folder)


def three_runs(model: str, folder: str) -> None:
    """Feeds of three batches in one, and the outputs of three runs put end to end."""
    first = _feeds(str(Path(model).parent))
    batches = [
        {name: np.roll(feed, turn, -1) if feed.ndim > 2 else feed for name, feed in first.items()}
        for turn in range(3)
    ]
    runs = [executor(Path(model), feeds) for feeds in batches]
    Path(folder).mkdir(exist_ok=True)
    joined: Feeds = {name: np.concatenate([feeds[name] for feeds in batches]) for name in first}
    np.savez(Path(folder, "feeds.npz"), **joined)
    np.savez(Path(folder, "expected.npz"), *map(np.concatenate, zip(*runs, strict=True)))
