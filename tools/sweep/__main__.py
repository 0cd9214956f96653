"""Builds legacy programs, asks Paddle to translate them, and compares pirkit with its answers."""

import argparse
import os
import sys
from pathlib import Path

# Run as a folder, Python puts the package itself on the path, not its parent.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

# Paddle fills some operand lists from Python sets, and a thread pool does not survive a fork.
PADDLE_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "GLOG_minloglevel": "2"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sweep", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, folder: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument("folder", type=Path, metavar=folder)
        sub.add_argument("--filter", default="*", metavar="GLOB", help="only matching names")
        return sub

    sub = command("build", "OUT", "write programs through the API of Paddle 2.6.2")
    sub.add_argument("--seed", type=int, default=0, help="picks shapes, dtypes and attributes")

    sub = command("assemble", "OUT", "write one-op programs from the op registry of Paddle 2.6.2")
    sub.add_argument("--seed", type=int, default=0, help="picks attribute values")
    sub.add_argument(
        "--ops",
        type=Path,
        metavar="TSV",
        help="table with the columns legacy_op and pir_op_exists (default: every registered op)",
    )
    sub.add_argument(
        "--skip-covered", type=Path, metavar="DIR", help="leave out the op types used in DIR"
    )

    sub = command("cut", "OUT", "cut single ops out of programs, as the inputs of golden cases")
    sub.add_argument("sources", type=Path, nargs="+", metavar="DIR", help="the preferred first")
    sub.add_argument("--pirkit", type=Path, required=True, metavar="PATH")

    sub = command("answer", "DIR", "record how the installed Paddle translates each program")
    sub.add_argument("--out", type=Path, help="parent of the release's folder (default: DIR)")

    sub = command("compare", "DIR", "compare pirkit with the recorded answers")
    sub.add_argument("--pirkit", type=Path, required=True, metavar="PATH")
    sub.add_argument("--target", default="3.3", help="release to compare with (default: 3.3)")
    sub.add_argument("--answers", type=Path, metavar="DIR", help="the --out of `answer`")
    sub.add_argument("--min-exact", type=float, default=0, metavar="PCT")
    sub.add_argument("--min-translated", type=float, default=0, metavar="PCT")
    sub.add_argument("--groups", type=int, default=40, metavar="N", help="causes to show; 0: all")
    sub.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N")
    return parser.parse_args()


def run(args: argparse.Namespace) -> int:
    # Each command is imported on demand, because `compare` must work without Paddle.
    if args.command == "compare":
        from sweep.compare import compare

        return compare(args)

    if any(os.environ.get(key) != value for key, value in PADDLE_ENVIRONMENT.items()):
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | PADDLE_ENVIRONMENT)
    if args.command == "build":
        from sweep.build import build

        return build(args.folder, args.seed, args.filter)
    if args.command == "assemble":
        from sweep.assemble import assemble

        return assemble(args.folder, args.seed, args.filter, args.ops, args.skip_covered)
    if args.command == "cut":
        from sweep.cut import cut

        return cut(args.folder, args.sources, args.filter, args.pirkit)
    from sweep.answer import answer

    return answer(args.folder, args.out or args.folder, args.filter)


def main() -> int:
    from sweep.corpus import SweepError

    try:
        return run(parse_arguments())
    except (SweepError, OSError, ModuleNotFoundError) as error:
        print(f"sweep: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
