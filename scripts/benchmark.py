#!/usr/bin/env python3
"""Time pivot beside the usual tools, in one run on one machine.

DATA holds French-English Europarl, each file plain or as FILE.xz:

  europarl/europarl.fr-en.{fr,en}       raw text
  aligned/europarl.fr-en.{fr,en,align}  its first 100,000 pairs, tokenised and in
                                        lower case, with links (French index first)

The --peers folder holds any of these, or links to them:

  Moses       tokenizer.perl, extract-lex, extract, score, consolidate
  fast_align  fast_align, atools
  eflomal     eflomal-align
  KenLM       lmplz, build_binary
  Parex       meteor-1.5.jar, with java on the PATH

Inputs are unpacked under $TMPDIR before any timing; Moses needs about 5 GB there.
Times are wall time. Memory is the peak resident size of the largest process, mapped
files included. The exit status is 1 if a job could not run, not if it missed a target.
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from benchmark_jobs import BUILD_JOBS, INDEX_JOBS, JOBS, Bench
from benchmark_measure import BenchmarkError

PAIRS = 100_000


def parse_arguments() -> argparse.Namespace:
    jobs = "\n".join(f"  {name:9}{job.__doc__}" for name, job in JOBS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"jobs:\n{jobs}\n\nquery to serve, and model, need --index."
        "\nfull and model run only if named.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("pivot", metavar="PIVOT", help="a release build of pivot")
    add("data", metavar="DATA", type=Path, help="the data folder")
    add("--peers", metavar="DIR", type=Path, help="where the peers are installed")
    add("--index", type=Path, help="an English index with French among its pivots")
    add("--only", metavar="JOB,...", help="run only these jobs")
    add("--pairs", metavar="N", type=int, default=PAIRS, help="use the first N pairs")
    args = parser.parse_args()

    if args.only:
        args.jobs = list(dict.fromkeys(args.only.split(",")))
    else:
        usual = BUILD_JOBS + INDEX_JOBS if args.index else BUILD_JOBS
        args.jobs = [job.__name__ for job in usual]
    for name in args.jobs:
        if name not in JOBS:
            parser.error(f"no job {name!r}: choose from {', '.join(JOBS)}")
        if (JOBS[name] in INDEX_JOBS or name == "model") and not args.index:
            parser.error(f"the job {name} needs --index")
    if not shutil.which(args.pivot):
        parser.error(f"{args.pivot} is not a program")
    for path in (args.data, args.peers, args.index):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    if args.pairs < 1:
        parser.error("--pairs must be 1 or more")
    return args


def main() -> int:
    args = parse_arguments()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{args.pairs:,} French-English pairs; {machine}")
    if args.pairs != PAIRS:
        print(f"The targets are meant for {PAIRS:,} pairs.")

    failed = False
    with tempfile.TemporaryDirectory(prefix="pivot-benchmark-") as work:
        # Absolute, or a file in the current folder would be looked for on the PATH.
        pivot = Path(shutil.which(args.pivot) or args.pivot).absolute()
        tools = args.peers.absolute() if args.peers else None
        bench = Bench(pivot, args.data, tools, args.index, args.pairs, Path(work))
        for name in args.jobs:
            print(f"\n{name}: {JOBS[name].__doc__}", flush=True)
            try:
                JOBS[name](bench)
            except (BenchmarkError, OSError) as error:
                print(f"  failed: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
