"""Asks installed releases of Paddle about their ops: drafts entries, and checks pirkit's."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

# Run as a folder, Python puts the package itself on the path, not its parent.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from probe import draft  # noqa: E402
from probe.check import disagreements  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="probe", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    paddles = argparse.ArgumentParser(add_help=False)
    paddles.add_argument(
        "--paddle",
        action="append",
        metavar="PYTHON",
        help="an interpreter that has Paddle; repeat it, oldest first (default: this one)",
    )
    sub = commands.add_parser("facts", help="write what this interpreter's Paddle defines")
    sub.add_argument("out", type=Path, metavar="JSON")
    sub = commands.add_parser("draft", parents=[paddles], help="print the entries for some ops")
    sub.add_argument("names", nargs="+", metavar="NAME", help="a legacy op type or a PIR op")
    sub = commands.add_parser("check", parents=[paddles], help="list where the specs disagree")
    sub.add_argument("--pirkit", required=True, metavar="PATH")
    sub.add_argument("--target", help="the specs to compare with (default: Paddle's own release)")
    return parser.parse_args()


def ask(python: str) -> draft.Facts:
    """Each release is asked in a process of its own, whose standard output Paddle may write to."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "facts.json"
        run = subprocess.run(
            [python, str(Path(__file__).parent), "facts", out], capture_output=True, text=True
        )
        if run.returncode != 0:
            sys.exit(f"probe: cannot ask {python}:\n{run.stderr.strip()}")
        return dict(json.loads(out.read_text()))


def print_drafts(releases: list[draft.Facts], names: list[str]) -> int:
    specs, rules = {}, {}
    for name in names:
        mapped = releases[-1]["names"]["ops"].get(name, name)
        known = {op for facts in releases for op in facts["ops"]}
        op = next((op for op in (mapped, mapped + "_") if op in known), None)
        if op is None:
            print(f"probe: Paddle has no PIR op for {name}", file=sys.stderr)
            return 1
        specs[op] = draft.to_yaml(op, [draft.spec_entry(releases, op)])
        if any(name in facts["legacy"] for facts in releases):
            entry = draft.rule_entry(name, op, draft.bindings(releases, name, op))
            rules[name] = draft.to_yaml(name, [entry])
    print("ops:\n" + "".join(specs.values()) + "rules:\n" + "".join(rules.values()), end="")
    return 0


def main() -> int:
    args = parse_arguments()
    if args.command == "facts":
        from probe.wheel import facts

        args.out.write_text(json.dumps(facts(), default=str))
        return 0
    releases = [ask(python) for python in args.paddle or [sys.executable]]
    if args.command == "draft":
        return print_drafts(releases, args.names)

    failed = False
    for release in releases:
        command = [args.pirkit, "ops", "--json", "--target", args.target or release["release"]]
        found = disagreements(release, json.loads(subprocess.check_output(command))["ops"])
        count = len(release["ops"])
        print(*found, f"Paddle {release['release']}: {count} ops, {len(found)} differ", sep="\n")
        failed = failed or bool(found)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError, ModuleNotFoundError) as error:
        sys.exit(f"probe: {error}")
