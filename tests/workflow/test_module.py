"""The workflow as a module of somebody else's."""

import shutil
import subprocess
import sys

import pytest

HOST = """
configfile: "small.yaml"

config["samples"] = ["a", "b"]


rule all:
    input: "copied.csv"


module pedlab:
    snakefile: {snakefile}
    config: config
    prefix: "{prefix}"


use rule * from pedlab as pedlab_*


rule copy_table:
    input: "{prefix}/results/inria/acf/table.csv"
    output: "copied.csv"
    shell: "cp {{input}} {{output}} && echo {{config[samples]}} >samples.txt"
"""


def host(project, folder, snakefile, prefix):
    (folder / "Snakefile").write_text(HOST.format(snakefile=snakefile, prefix=prefix))
    shutil.copy(project.root / "small.yaml", folder)
    command = [sys.executable, "-m", "snakemake", "--cores", "2"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (folder / "samples.txt").read_text() == "a b\n"
    table = project.root / "results/inria/acf/table.csv"
    assert (folder / "copied.csv").read_bytes() == table.read_bytes()
    return done.stderr


def test_a_host_with_keys_of_its_own_gets_the_same_table_under_its_prefix(project, tmp_path):
    (tmp_path / "resources").symlink_to(project.root / "resources")
    arguments = project, tmp_path, repr(str(project.root / "workflow/Snakefile")), "people"
    assert "rule pedlab_train_cascade" in host(*arguments)
    shutil.rmtree(tmp_path / ".snakemake")
    assert "Nothing to be done" in host(*arguments)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_runs_from_a_repository_as_snakedeploy_has_it(project, tmp_path):
    """Only the workflow is in the repository, so the library is the installed one."""
    repository = tmp_path / "repository"
    for folder in ("workflow", "envs"):
        shutil.copytree(project.root / folder, repository / folder)
    git = ["git", "-C", repository, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add"], ["tag", "v1"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    (tmp_path / "resources").symlink_to(project.root / "resources")
    source = f'gitfile("{repository}", path="workflow/Snakefile", tag="v1")'
    host(project, tmp_path, source, "deployed")
