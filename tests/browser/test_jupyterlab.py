"""Both animations, and a page that has not been run, in a real JupyterLab with a real kernel."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from prml_core import datasets
from prml_core.site.outputs import METADATA
from prml_core.widgets import alpha_pruning, em_gamma_xi
from tests.book_steps import BOOK

START_SECONDS = 120
IMPORTS = "from prml_core import datasets\nfrom prml_core.widgets import alpha_pruning, em_gamma_xi\n"
# Each animation's cell, the same player made here, and a value of its first control that is not a preset.
CASES = {
    "alpha-pruning": ("alpha_pruning(*datasets.motorcycle())", lambda: alpha_pruning(*datasets.motorcycle()), 10),
    "em-gamma-xi": ("em_gamma_xi(datasets.old_faithful())", lambda: em_gamma_xi(datasets.old_faithful()), 1),
}


@pytest.fixture(scope="module")
def address_of(tmp_path_factory):
    """Serve one notebook for each animation, with none of the user's own settings."""
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    for name, (source, _, _) in CASES.items():
        notebook = new_notebook(cells=[new_code_cell(IMPORTS + source)], metadata=METADATA)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    shutil.copy(BOOK / "rvm/hyperpriors.ipynb", folder)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=os.environ | homes) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            # The server writes this page just after the file that holds its address.
            while not list(folder.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            url = json.loads(next(folder.glob("RUNTIME/jpserver-*.json")).read_text())["url"]
            yield lambda name: f"{url}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.mark.parametrize("name", CASES)
def test_animation_refits_steps_and_plays(page, address_of, name):
    _, make, value = CASES[name]
    twin = make()
    page.goto(address_of(name))
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Control+Enter")

    player = page.locator(f".prml-{name}")
    expect(player).to_contain_text(twin.run().captions[-1])
    expect(player.get_by_role("img")).to_have_count(4)

    readout = player.get_by_role("textbox").first
    readout.fill("1000")
    readout.press("Enter")
    expect(player).to_contain_text("must be a")
    expect(player.get_by_role("img")).to_have_count(0)
    readout.fill(str(value))
    readout.press("Enter")
    refitted = twin.run(**{next(iter(twin.controls)): value})
    expect(player).to_contain_text(refitted.captions[-1])
    answer = player.get_by_role("img").first.inner_html()

    player.get_by_role("slider").last.press("Home")
    expect(player).to_contain_text(refitted.captions[0])
    assert player.get_by_role("img").first.inner_html() != answer

    player.locator(".widget-play button").first.click()
    expect(player).to_contain_text(refitted.captions[-1])
    assert player.get_by_role("img").first.inner_html() == answer


def test_a_fresh_notebook_folds_its_solutions(page, address_of):
    page.set_viewport_size({"width": 1280, "height": 12_000})  # JupyterLab draws only the cells that are in view
    page.goto(address_of("hyperpriors"))
    solutions = page.locator(".jp-OutputArea details")
    expect(solutions).to_have_count(2)
    solution = solutions.first
    expect(solution.locator("summary")).to_have_text("Solution")
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("p").first).to_be_visible()
    expect(solution.locator("mjx-math").first).to_be_attached()
    expect(solution.locator("mjx-merror")).to_have_count(0)
