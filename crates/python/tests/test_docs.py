"""Runs the examples of the README and the docs, each page in a folder with a copy of fixtures/.

In a page's order: a block whose opening line names a file (```json plan.json) is written to it,
`python` blocks run in one namespace, and the `nodelens` lines of shell blocks run.
"""

import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import dask
import pytest
from conftest import ROOT

BLOCK = re.compile(r"^ *```(\w*) *(\S*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(
    r"^(?:\$ )?(?:nodelens|cargo run --release(?: -p nodelens)? --) (.*)", re.MULTILINE
)
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, request):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, file, indented in BLOCK.findall(page.read_text()):
        code = textwrap.dedent(indented)
        if file:
            Path(file).write_text(code)
        elif language == "python":
            config = {}
            if "distributed" in code:
                # A plain `Client()` then joins this cluster, and starts none.
                client = request.getfixturevalue("cluster").client
                config["scheduler-address"] = client.scheduler.address
            with dask.config.set(config):
                exec(compile(code, page.name, "exec"), namespace)
        elif language in ("sh", "bash", "console"):
            for arguments in COMMAND.findall(code.replace("\\\n", " ")):
                subprocess.run(
                    ["bash", "-o", "pipefail", "-c", f"nodelens {arguments}"], check=True
                )
