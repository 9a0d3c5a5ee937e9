import json
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from pedlab.reporting.provenance import file_hashes, read_provenance, write_provenance

ROOT = Path(__file__).resolve().parents[1]
SCRIPT = runpy.run_path(ROOT / "docs/refresh.py")
changes, refresh, marked_table = (SCRIPT[name] for name in ("changes", "refresh", "marked_table"))
every_page = pytest.mark.parametrize(
    "page", SCRIPT["pages"](ROOT), ids=lambda page: str(page.relative_to(ROOT))
)
RESULTS = [
    *(path.parent for path in ROOT.glob("results/published/**/provenance.json")),
    *ROOT.glob("src/pedlab/models/*.h5"),
]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^\s)]+)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_table_is_as_its_csv_and_its_pins_say():
    stale = [str(path.relative_to(ROOT)) for path in changes(ROOT)]
    assert stale == [], "run `./run python docs/refresh.py`, then read the prose round each table"


@pytest.mark.parametrize("result", sorted(RESULTS), ids=lambda path: path.name)
def test_results_are_the_files_that_their_provenance_describes(result):
    assert file_hashes(result) == read_provenance(result)["files"]


@every_page
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `A` b-c...\n[.](#a-b-c) [.](page.md) [.](page.md#d) ![.](absent.png)")
    assert list(broken_links(page)) == ["page.md#d", "absent.png"]


@pytest.fixture
def project(tmp_path):
    """Two targets, the models and their cards, all just published."""
    for folder in ("results/published/acf", "results/published/best", "tests/pins/values"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    ignore = shutil.ignore_patterns("hog.*")
    shutil.copytree(ROOT / "src/pedlab/models", tmp_path / "src/pedlab/models", ignore=ignore)
    (tmp_path / "page.md").write_text("Above.\n<!-- table: best/table -->\n<!-- end -->\nBelow.\n")
    record = {"commit": "abc123", "cpu": "any", "versions": {}}
    for result in [*tmp_path.glob("results/published/*"), *tmp_path.glob("src/**/*.h5")]:
        write_provenance(result, [record], tmp_path / "tests/pins/values")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    refresh(tmp_path)
    return tmp_path


def test_a_moved_pin_marks_the_tables_that_rest_on_it(project):
    path = project / "tests/pins/values/best.json"
    before = path.read_bytes()
    pins = json.loads(before)
    pins[min(pins)][0] += 1
    path.write_text(json.dumps(pins))

    stale = {path.relative_to(project).as_posix() for path in changes(project)}
    assert stale == {
        *(f"results/published/best/{n}.{s}" for n in ("table", "ablations") for s in ("md", "tex")),
        *("page.md", "src/pedlab/models/best.md"),
    }
    refresh(project)
    assert changes(project) == {}
    for name in stale:
        assert "stage best changed after commit abc123" in (project / name).read_text()

    path.write_bytes(before)
    refresh(project)
    assert not any("Out of date" in (project / name).read_text() for name in stale)


def test_an_edit_that_moves_no_pin_leaves_nothing_to_do(project):
    (project / "src/pedlab/renamed.py").write_text("def _other_name(): ...\n")
    path = project / "tests/pins/values/best.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"a new: pin": [1.0]}, indent=2))
    assert changes(project) == {}


def test_an_edited_figure_is_put_right_and_the_prose_is_left_alone(project):
    page = project / "page.md"
    right = page.read_text()
    assert right.startswith("Above.\n") and right.endswith("<!-- end -->\nBelow.\n")
    page.write_text(right.replace(" to ", "9 to "))
    assert changes(project) == {page: right}


def test_a_marker_left_open_does_not_swallow_the_prose(project):
    page = project / "page.md"
    page.write_text("# Page\n<!-- table: acf/table -->\n" + page.read_text())
    with pytest.raises(ValueError, match="without its"):
        refresh(project)
    assert "Above." in page.read_text()


def test_a_marker_chooses_rows_and_refuses_one_that_is_absent():
    table = marked_table(ROOT, "acf/table seed=0,1 metric=brier")
    assert "Seed 1" in table and "Seed 2" not in table and "LAMR" not in table
    with pytest.raises(ValueError, match="no row with seed=9"):
        marked_table(ROOT, "acf/table seed=0,9")
