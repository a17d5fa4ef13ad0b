"""The tests run against the installed wheel, each in an empty folder."""

import subprocess
import sysconfig
from pathlib import Path

import pivot_paraphrase as pivot
import pytest

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "fixtures" / "sample"
COMMAND = Path(sysconfig.get_path("scripts"), "pivot")

SENTENCES = [
    "We must solve this problem quickly.",
    "The situation is under control.",
    "We bought a big car.",
]


def sample(language):
    return (SAMPLE / f"sample.{language}").read_text(encoding="utf-8").splitlines()


def command(*words, **options):
    return subprocess.run(
        [COMMAND, *words], capture_output=True, text=True, check=False, **options
    )


def texts(paraphrases):
    return [it.text for it in paraphrases]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "sample.index"
    return pivot.build(SAMPLE, src="en", pivots=["de", "fr"], index=path)
