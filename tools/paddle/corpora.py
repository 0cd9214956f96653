"""The sets of models that are judged. Each original is made once, and kept in the work folder."""

import csv
import shutil
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from tools.paddle.environments import LEGACY, NEWEST, PADDLE_1, is_available
from tools.paddle.routes import Control, model_name, release_of
from tools.paddle.workers import JobError, call

RECIPE_DRAWS = 4


@dataclass
class Original:
    """A model with its feeds and its recorded outputs beside it."""

    model: Path
    control: Control | None = None


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def _is_recorded(model: Path) -> bool:
    return model.with_name("expected.npz").exists()


def copied(source: Path, folder: Path) -> Path:
    shutil.copytree(source, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    folder.chmod(0o755)
    return next(path for path in folder.glob("model.*") if path.suffix in (".json", ".pdmodel"))


def stored(source: Path, work: Path) -> Original | None:
    """A folder that holds a model and `feeds.npz`, which a `.pdmodel` may lack."""
    model = copied(source, work / source.name)
    if model.suffix == ".pdmodel" and not (source / "feeds.npz").exists():
        return bare_program(model)
    if not _is_recorded(model):
        call(release_of(model), "outputs.record", model)
    return Original(model)


def real_model_names(shared: Path) -> list[str]:
    """Those that run, and that their own Paddle computes rightly."""
    rows = rows_of(shared / "tools/runnable.tsv")
    return [row["model"] for row in rows if row["runs"] == "yes" and "no oracle" not in row["note"]]


def real_model(name: str, shared: Path, work: Path) -> Original:
    model = copied(shared / "models" / name, work / name)
    if not _is_recorded(model):
        call(release_of(model), "seeding.seed_real_model", model, shared)
    return Original(model)


def network(name: str, release: str, work: Path) -> Original:
    def export(by: str) -> Path:
        model = work / f"{name}-{by}" / model_name(by)
        if not _is_recorded(model):
            call(by, "exporting.network", model, name)
            call(by, "outputs.record", model)
        return model

    def control(by: str) -> Path | None:
        try:
            return export(by)
        except JobError:
            return None

    return Original(export(release), control)


def application(name: str, work: Path) -> Original:
    model = work / name / model_name(NEWEST)
    if not _is_recorded(model):
        call(NEWEST, "applications.export.export", model, name)
    return Original(model)


def fixed_network(name: str, release: str, work: Path) -> Original:
    model = work / f"fixed-{name}-{release}" / model_name(release)
    if not _is_recorded(model):
        call(release, "fixed_networks.export", model, name)
    return Original(model)


def _export_recipe(name: str, seed: int, draw: int, work: Path, release: str) -> Path | None:
    """Two draws share a network, and the second has gentle feeds."""
    model = work / f"{name}-{seed}-{draw}-{release}" / model_name(release)
    skipped = model.with_name("skipped")
    if not skipped.exists() and not _is_recorded(model):
        try:
            call(release, "exporting.recipe", model, name, f"{name} {seed} {draw // 2}", draw % 2)
        except JobError as error:
            model.parent.mkdir(parents=True, exist_ok=True)
            skipped.write_text(str(error))
    return None if skipped.exists() else model


def recipe(name: str, release: str, seed: int, work: Path) -> Original | None:
    """None if no draw of the recipe gives a model with repeatable, finite outputs."""
    for draw in range(RECIPE_DRAWS):
        export = partial(_export_recipe, name, seed, draw, work)
        if model := export(release):
            return Original(model, export)
    return None


def bare_program(model: Path) -> Original | None:
    """Completes a legacy program in its own folder. None if it needs Paddle 1, which is absent."""
    is_old, sizes = call(LEGACY, "completing.close", model)
    release, loader = (PADDLE_1, "fluid") if is_old else (LEGACY, "executor")
    if not is_available(release):
        return None
    errors = []
    for size, positive in product(sizes, (False, True)):
        try:
            call(LEGACY, "completing.seed", model, size, positive)
            call(release, "outputs.record", model, loader, True)
            return Original(model)
        except JobError as error:
            errors.append(error)
    raise errors[0]


def quantised(name: str, work: Path) -> Original:
    model = work / name / "model.pdmodel"
    if not _is_recorded(model):
        call(release_of(model), "quantising.make", model, name)
        call(release_of(model), "outputs.record", model)
    return Original(model)
