"""The Python in the README and the docs runs as it is written."""

import re
import shutil
from pathlib import Path

import pivot_paraphrase as pivot
import pytest
from conftest import ROOT, SAMPLE

PAGES = ["README.md", "docs/python.md", "docs/howto/augmentation.md"]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, capsys):
    shutil.copytree(SAMPLE, "corpus")
    Path("train.csv").write_text("text,label\nWe must solve this problem quickly.,big\nXyzzy.,none\n")
    blocks = re.findall(
        r"^```python\n(.*?)^```",
        (ROOT / page).read_text("utf-8"),
        re.DOTALL | re.MULTILINE,
    )
    exec("\n".join(blocks), {})  # noqa: S102
    assert capsys.readouterr().out


def test_the_reference_names_every_option_and_export():
    reference = (ROOT / "docs/python.md").read_text("utf-8")
    kinds = [getattr(pivot, name) for name in pivot.__all__]
    options = [
        it
        for kind in kinds
        if "Options" in kind.__name__
        for it in kind.__annotations__
    ]
    errors = [
        it.__name__
        for it in kinds
        if isinstance(it, type) and issubclass(it, Exception)
    ]
    assert [name for name in options + errors if f"`{name}`" not in reference] == []
    assert all(kind.__doc__ for kind in kinds)
