"""Converts models with pirkit, runs them in real runtimes, and compares the outputs.

Run it from the repository's root, as `python3 -m tools.paddle`. docs/runtimes.md explains it.
"""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from tools.paddle import applications, corpora, fields, findings, repairs
from tools.paddle.command import Pirkit
from tools.paddle.differential import Tester
from tools.paddle.edits import JUDGES
from tools.paddle.environments import LEGACY, NEWEST, PACKAGES, is_available, python_of
from tools.paddle.fitting import Fitter
from tools.paddle.routes import Judge, Result, Runtime, Verdict, fault, table
from tools.paddle.workers import JobError, call, in_parallel

Task = Callable[[], list[Result]]
EVERY_PADDLE_LOADER = f"{NEWEST}:all,3.0.0:all,{LEGACY}:all"
INFERENCE_RECIPES = "math manipulation functional layers linalg creation control vision incubate"
UNDEFINED_RECIPES = "creation.empty"  # They give whatever the memory held.


def chosen(args: argparse.Namespace, names: list[str]) -> list[str]:
    names = [name for name in names if any(fnmatchcase(name, glob) for glob in args.only)]
    return names[args.seed % args.every :: args.every]


def judged(
    args: argparse.Namespace,
    name: str,
    make: Callable[[], corpora.Original | None],
    to: Sequence[Runtime] = (),
) -> list[Result]:
    try:
        original = make()
    except JobError as error:
        return [fault(name, str(error))]
    if original is None:
        return []
    is_export = original.control is not None and original.model.suffix == ".json"
    results = []
    for edit in args.edit:
        # A release's own export needs no conversion for that release.
        spared = NEWEST if is_export and edit == "none" else None
        runtimes = [each for each in to or args.to if each.release != spared]
        results += judge_of(args, edit).follow(name, original.model, runtimes, original.control)
    return results


def judge_of(args: argparse.Namespace, edit: str = "none") -> Judge:
    if args.fitted:
        return Fitter(Pirkit(args.pirkit), args.flag, args.runs, args.work)
    return JUDGES[edit](Pirkit(args.pirkit), args.flag, args.runs)


def real_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The real models of the shared folder."""
    for name in chosen(args, corpora.real_model_names(args.shared)):
        yield partial(judged, args, name, partial(corpora.real_model, name, args.shared, args.work))


def folder_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Models of your own: each --folder holds model.pdmodel or model.json, and feeds.npz."""
    for folder in args.folder:
        yield partial(judged, args, folder.name, partial(corpora.stored, folder, args.work))


def fault_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The shared folder's small models, each in the runtime where it once went wrong."""
    faults = args.shared / "faults"
    rows = {f"runs/{row['name']}": row for row in corpora.rows_of(faults / "runs/index.tsv")}
    if args.fitted:
        rows = {path: row for path, row in rows.items() if row["runtime"] in map(str, args.to)}
        for runtime in map(str, args.to):  # A folder of its name holds what only --for mends.
            for folder in sorted(faults.glob(f"{runtime}/*/")):
                rows[f"{runtime}/{folder.name}"] = {"runtime": runtime, "also_acceptable": ""}
    paths = {Path(path).name: path for path in rows}

    def follow(name: str) -> list[Result]:
        runtimes = Runtime.parse(rows[paths[name]]["runtime"])
        if not is_available(runtimes[0].environment):
            print(f"{name}: skipped, as {runtimes[0]} needs micromamba")
            return []
        make = partial(corpora.stored, faults / paths[name], args.work)
        other = {"warning": Verdict.WARNED, "refusal": Verdict.REFUSED}
        also = other.get(rows[paths[name]]["also_acceptable"])
        if also and args.fitted:
            also = Verdict.ANNOUNCED
        return [result.demanding(also) for result in judged(args, name, make, runtimes)]

    return (partial(follow, name) for name in chosen(args, list(paths)))


def network_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Whole networks, among them all of paddle.vision.models."""
    for release in args.by:
        for name in chosen(args, call(release, "exporting.network_names")):
            yield partial(judged, args, name, partial(corpora.network, name, release, args.work))


def application_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Small networks as users write them, from vision to loops, exported by Paddle 3.3.1."""
    for name in chosen(args, applications.names()):
        yield partial(judged, args, name, partial(corpora.application, name, args.work))


def fixed_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Networks exported with fixed sizes, for --edit any."""
    for release in args.by:
        for name in chosen(args, call(release, "fixed_networks.names")):
            make = partial(corpora.fixed_network, name, release, args.work)
            yield partial(judged, args, name, make)


def recipe_names(args: argparse.Namespace) -> list[str]:
    names = call(NEWEST, "exporting.recipe_names")
    names = [name for name in names if name.split(".")[0] in INFERENCE_RECIPES.split()]
    return chosen(args, [name for name in names if not name.startswith(UNDEFINED_RECIPES)])


def sweep_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The inference recipes of the API sweep: ordinary networks of one or a few ops."""
    for name in recipe_names(args):
        for release in args.by:
            make = partial(corpora.recipe, name, release, args.seed, args.work)
            yield partial(judged, args, name, make)


def quantised_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Networks that Paddle 2.6.2's quantisers have been through."""
    for name in chosen(args, call(LEGACY, "quantising.names")):
        yield partial(judged, args, name, partial(corpora.quantised, name, args.work))


def random_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """Random models with edge values. The releases of --by take turns to export one."""
    shrunk = [verdict for verdict in Verdict if verdict.name.lower() in args.shrink]
    tester = Tester(judge_of(args), args.work, args.steps, not args.plain, args.match, shrunk)
    for number in range(args.count):
        release = args.by[number % len(args.by)]
        runtimes = [each for each in args.to if not release == each.release == NEWEST]
        yield partial(tester.test, f"{args.seed}.{number}", release, runtimes)


def case_tasks(args: argparse.Namespace, topic: str) -> list[Task]:
    shutil.rmtree(args.work / topic, ignore_errors=True)
    judge, names = judge_of(args), chosen(args, repairs.case_names(topic))
    models = [repairs.write_input(judge, name, args.work / topic) for name in names]
    return [partial(repairs.follow, judge, model, args.to) for model in models]


def upgrade_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The golden case of each upgrade, which Paddle 3 refuses."""
    if tasks := case_tasks(args, "upgrade"):
        accepted = repairs.accepted_by_paddle(args.work / "upgrade")  # The tasks change the files.
        yield lambda: accepted
        yield from tasks


def correction_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The golden case of each correction, which is wrong with --like-paddle."""
    yield from case_tasks(args, "correction")


def kept_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The .pdmodel of each --folder, edited as such. Nothing else in the file may change."""

    def check(name: str, edit: str, job: str, *arguments: object) -> list[Result]:
        result = partial(Result, name, f"pdmodel {edit}", Runtime(LEGACY, "protobuf"))
        try:
            return [result(Verdict.RIGHT)] if call(LEGACY, job, args.pirkit, *arguments) else []
        except JobError as error:
            return [result(Verdict.BROKEN, str(error))]

    for folder in args.folder:
        for model in [*folder.glob("*.pdmodel"), *folder.glob("__model__")]:
            for edit in ("renamed", "sized", "cut"):
                yield partial(check, folder.name, edit, "keeping.check", model, edit)
    model = corpora.network("two_ports", LEGACY, args.work).model
    yield partial(check, "two_ports", "ports", "keeping.check_ports", model)


def finding_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The program of each --folder has no verifier error, and Paddle bears out each warning."""
    for folder in args.folder:
        yield partial(findings.of_folder, Pirkit(args.pirkit), folder, args.flag)


def verifier_case_tasks(args: argparse.Namespace) -> Iterator[Task]:
    """The verifier's golden cases of types, whose verdicts Paddle bears out."""
    for name in chosen(args, findings.case_names()):
        yield partial(findings.of_case, Pirkit(args.pirkit), name)


def compare_fields(args: argparse.Namespace) -> int:
    """Compares the sweep, as pirkit converts it, with the export of each release of --to."""

    def both(release: str, name: str) -> tuple[list[fields.Op], list[fields.Op]]:
        source = NEWEST if release == LEGACY else LEGACY
        original = corpora.recipe(name, source, args.seed, args.work)
        own = original.control(release) if original and original.control else None
        if original is None or own is None:
            return [], []
        return fields.both_exports(judge_of(args), original.model, own, release)

    status = 0
    for release in sorted({runtime.release for runtime in args.to}):
        pairs = list(in_parallel(partial(both, release), recipe_names(args), args.jobs))
        ours, theirs = ([op for pair in pairs for op in pair[side]] for side in (0, 1))
        found = list(fields.differences(ours, theirs))
        new = fields.unexplained("pdmodel" if release == LEGACY else "json", found)
        print(f"{release}: {len(ours)} ops, {len(found)} differences, {len(new)} unexplained")
        print(*new, sep="\n", end="\n" * bool(new))
        status |= bool(new) or not ours
    return status


SETS = {
    "real": real_tasks,
    "folders": folder_tasks,
    "faults": fault_tasks,
    "networks": network_tasks,
    "applications": application_tasks,
    "fixed": fixed_tasks,
    "sweep": sweep_tasks,
    "quantised": quantised_tasks,
    "random": random_tasks,
    "upgrades": upgrade_tasks,
    "corrections": correction_tasks,
    "kept": kept_tasks,
    "findings": finding_tasks,
    "verifier": verifier_case_tasks,
}


def parse_arguments() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    sets = "\n".join(f"  {name:12} {tasks.__doc__}" for name, tasks in SETS.items())
    parser = argparse.ArgumentParser(
        prog="python3 -m tools.paddle",
        description=__doc__,
        epilog=f"sets:\n{sets}\n\nother work:\n  fields       {compare_fields.__doc__}\n"
        "  install      Installs every runtime.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sets", nargs="+", choices=[*SETS, "fields", "install"], metavar="SET")
    add("--pirkit", type=Path, default="build/release/bin/pirkit", help="the program")
    add("--flag", action="append", default=[], help="one for pirkit, as --flag=--like-paddle")
    add("--work", type=Path, default="build/runs", help="keeps the originals")
    add("--shared", type=Path, default="../shared", help="holds models/, faults/ and tools/")
    add("--folder", type=Path, action="extend", nargs="+", default=[], help="of a model")
    add("--edit", nargs="+", choices=JUDGES, default=["none"], help="to make while converting")
    add("--to", type=Runtime.parse, default=EVERY_PADDLE_LOADER, help="as 3.3.1:jit,2.6.2:all,lite")
    add("--for", dest="fitted", type=Runtime.parse, metavar="TO", help="--to, with convert --for")
    add("--by", type=words, default=[LEGACY, NEWEST], help="the releases that export")
    add("--only", nargs="+", default=["*"], metavar="GLOB", help="the models to take")
    add("--every", type=int, default=1, metavar="N", help="take one model in N, by the seed")
    add("--seed", type=int, default=0)
    add("--runs", type=int, default=1, help="of each model, to show a race")
    add("--jobs", type=int, default=2)
    add("--show", type=words, default=["broken"], help="the verdicts to list, as broken,warned")
    add("--min-right", type=float, default=0, metavar="PCT", help="fail below this share")
    add("--known", nargs="+", default=[], metavar="NAME", help="models that may break the promise")
    group = parser.add_argument_group("random models").add_argument
    group("--count", type=int, default=100)
    group("--steps", type=int, default=5, help="in each model")
    group("--plain", action="store_true", help="no NaN, ties, empty tensors or negative indices")
    group("--match", default="", metavar="REGEX", help="take only these lines of steps.txt")
    group("--shrink", type=words, default=["broken"], help="the verdicts whose models to shrink")
    args = parser.parse_args()
    if len(args.sets) > 1 and not SETS.keys() >= set(args.sets):
        parser.error("fields and install go alone")
    if missing := [folder for folder in args.folder if not folder.is_dir()]:
        parser.error(f"{missing[0]} is no folder")
    if args.fitted:
        if args.edit != ["none"] or not all(runtime.is_foreign for runtime in args.fitted):
            parser.error("--for takes openvino, lite or paddle2onnx, and no --edit")
        args.to = args.fitted
    args.work, args.shared = args.work.resolve(), args.shared.resolve()
    return args


def run_set(args: argparse.Namespace, name: str) -> list[Result]:
    results: list[Result] = []
    for found in in_parallel(lambda task: task(), SETS[name](args), args.jobs):
        results += found
        for result in found:
            misses_minimum = args.min_right == 100 and not result.is_right
            if misses_minimum or result.verdict.name.lower() in args.show:
                print(result, flush=True)
    if not results:
        print(f"{name}: nothing was run")
    return results


def main() -> int:
    args = parse_arguments()
    if args.sets == ["install"]:
        for name in PACKAGES:
            if is_available(name):
                python_of(name)
            else:
                print(f"{name} is left out, as micromamba is not installed")
        return 0
    if args.sets == ["fields"]:
        return compare_fields(args)
    of_sets = [run_set(args, name) for name in args.sets]
    results = [result for of_set in of_sets for result in of_set]
    print(table(results))
    right = sum(result.is_right for result in results)
    broken = [result.name for result in results if result.verdict == Verdict.BROKEN]
    print(f"of {len(results)} runs, {right} are right and {len(broken)} break the promise")
    is_known = set(broken) <= set(args.known)
    is_enough = all(of_sets) and 100 * right >= args.min_right * len(results)
    return 0 if is_known and is_enough else 1


if __name__ == "__main__":
    sys.exit(main())
