"""Load `pivot serve` with wrk on loopback. It reads Linux's /proc."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote_plus

from benchmark_data import write_lines
from benchmark_measure import MB, BenchmarkError, at_least, at_most, row

CONNECTIONS = 32
WARM_UP_SECONDS = 5
SECONDS = 20

# Asks for each path of a file in turn, and ends with a line of figures.
SCRIPT = """
local requests, at = {}, 0
function init(args)
  for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
function done(summary, latency)
  local e = summary.errors
  local failures = e.connect + e.read + e.write + e.status + e.timeout
  print(summary.requests, summary.duration, latency:percentile(99), failures)
end
"""


def load(serve: Sequence[str | Path], phrases: Iterator[str], work: Path) -> None:
    """Start the command `serve`, look `phrases` up, and print the figures."""
    script, paths = work / "load.lua", work / "paths"
    script.write_text(SCRIPT)
    write_lines((f"/api/query?phrase={quote_plus(it)}" for it in phrases), paths)

    def wrk(url: str, seconds: int) -> list[float]:
        flags = ("-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", script)
        done = subprocess.run(
            ["wrk", *flags, url, "--", paths], capture_output=True, check=False
        )
        if done.returncode != 0:
            raise BenchmarkError(f"wrk failed: {done.stderr.decode()}")
        return [float(figure) for figure in done.stdout.splitlines()[-1].split()]

    with subprocess.Popen(
        [*serve, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stdout is not None
            if not (url := server.stdout.readline().decode().strip()):
                raise BenchmarkError("pivot serve did not start")
            wrk(url, WARM_UP_SECONDS)
            warm_heap, warm_cpu = heap(server.pid), cpu_seconds(server.pid)
            requests, microseconds, p99, failures = wrk(url, SECONDS)
            last_heap, cpu = heap(server.pid), cpu_seconds(server.pid) - warm_cpu
        finally:
            server.terminate()

    if failures:
        raise BenchmarkError(f"{failures:,.0f} of {requests:,.0f} requests failed")
    at_least("look-ups a second", 1e6 * requests / microseconds, 20_000, "")
    at_most(f"p99, {CONNECTIONS} connections", p99 / 1000, 10, " ms")
    row("the server's CPU time for each", f"{1e6 * cpu / requests:,.1f} µs")
    row("its heap", f"{last_heap / MB:,.1f} MB", f"{warm_heap / MB:,.1f} MB when warm")


def heap(pid: int) -> int:
    """Resident bytes, without those of mapped files."""
    _, rest = Path(f"/proc/{pid}/status").read_text().split("RssAnon:")
    return 1024 * int(rest.split()[0])


def cpu_seconds(pid: int) -> float:
    _, rest = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)
    user, system = rest.split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
