"""Run every benchmark, or those named, and print each figure beside its target."""

import argparse
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from benchmarks import classroom, core, costs, figure, marking, pages, replicas, soak
from benchmarks.report import Options, Rows

PARTS: dict[str, Callable[[Options], Rows]] = {
    f"{module.__name__.rpartition('.')[2]}.{part.__name__}": part
    for module in (core, marking, figure, costs, pages, classroom, replicas, soak)
    for part in module.PARTS
}


def run(name: str, options: Options) -> bool:
    """Whether the part ran to its end and met every target."""
    print(f"\n{name}: {PARTS[name].__doc__}")
    began, met = time.monotonic(), True
    try:
        for row in PARTS[name](options):
            print(row)
            met &= not row.missed
    except Exception:  # the other parts are still worth having
        traceback.print_exc()
        met = False
    print(f"  ({time.monotonic() - began:.0f} s)")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=f"Parts: {', '.join(PARTS)}."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as core, or core.rewind")
    parser.add_argument("--students", type=int, help="the size of a simulated class")
    parser.add_argument("--seconds", type=float, help="how long each stretch of play lasts")
    parser.add_argument("--repeats", type=int, default=Options.repeats, help="timings per median")
    parser.add_argument("--playground", type=Path, help="a built TensorFlow Playground's folder")
    given = vars(parser.parse_args())
    chosen: list[str] = []
    for name in given.pop("names") or PARTS:
        found = [part for part in PARTS if name in (part, part.partition(".")[0])]
        if not found:
            parser.error(f"There is no benchmark {name!r}. Parts: {', '.join(PARTS)}.")
        chosen += found
    if any(isinstance(value, int | float) and value <= 0 for value in given.values()):
        parser.error("--students, --seconds and --repeats must be above 0.")

    sys.stdout.reconfigure(line_buffering=True)
    failed = [name for name in chosen if not run(name, Options(**given))]
    print(f"\nMissed or failed: {', '.join(failed)}" if failed else "\nEvery target was met.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
