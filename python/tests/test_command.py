"""The wheel's `pivot` command behaves as the binary does."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pivot_paraphrase as pivot
import pytest
from conftest import COMMAND, command

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a shell")


def test_exit_status(index):
    assert command("--version").stdout == f"pivot {pivot.__version__}\n"
    for words, status in [
        (["buy"], 0),
        (["xyzzy"], 1),
        (["buy", "--top", "0"], 2),
        (["--no"], 2),
    ]:
        assert command("query", "-i", index.path, *words).returncode == status


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_kills_a_command_that_waits(index, number):
    with subprocess.Popen(
        [COMMAND, "query", "-i", index.path, "--batch", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as child:
        os.write(child.stdin.fileno(), b"buy\n")
        assert child.stdout.readline()
        child.send_signal(number)
        assert (child.wait(timeout=300), child.stderr.read()) == (-number, b"")


@posix
def test_a_reader_may_leave(index):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [COMMAND, "query", "-i", index.path, "buy"], stdout=writer, check=False
    )
    os.close(writer)
    assert done.returncode == 0


@pytest.mark.skipif(
    sys.platform != "linux", reason="needs a file name that is not UTF-8"
)
def test_closed_streams_and_odd_names_do_no_harm():
    script = '"$0" build --src en --pivot de -i "$1" >&- 2>&-'
    subprocess.run(["sh", "-c", script, COMMAND, b"\xff.index"], check=True)
    assert pivot.Index(Path(os.fsdecode(b"\xff.index"))).query("under control")
