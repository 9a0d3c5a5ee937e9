"""The workflow as a module of somebody else's."""

import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

HOST = """
configfile: "small.yaml"

config["samples"] = ["a", "b"]


rule all:
    input: "copied.csv"


module pedlab:
    snakefile: "{snakefile}"
    config: config
    {prefix_line}


use rule * from pedlab as pedlab_*


rule copy_table:
    input: "{prefix}results/inria/acf/table.csv"
    output: "copied.csv"
    shell: "cp {{input}} {{output}} && echo {{config[samples]}} >samples.txt"
"""


def host(project, folder, snakefile, prefix):
    line = f'prefix: "{prefix}"' if prefix else ""
    text = HOST.format(snakefile=snakefile, prefix=prefix, prefix_line=line)
    (folder / "Snakefile").write_text(text)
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
    arguments = project, tmp_path, project.root / "workflow/Snakefile", "people/"
    assert "rule pedlab_train_cascade" in host(*arguments)
    shutil.rmtree(tmp_path / ".snakemake")
    assert "Nothing to be done" in host(*arguments)


def test_it_runs_from_a_server_as_a_deployed_workflow_does(project, tmp_path):
    """Snakemake fetches single files, so the library is the installed one."""
    shutil.copytree(project.root / "resources", tmp_path / "resources")
    handler = partial(SimpleHTTPRequestHandler, directory=project.root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/workflow/Snakefile"
        log = host(project, tmp_path, address, "")
        assert "rule pedlab_train_cascade" in log
        shutil.rmtree(tmp_path / ".snakemake")  # as after a copy
        (tmp_path / "resources/INRIAPerson/Test/notes.md").write_text("The data has changed.")
        log = host(project, tmp_path, address, "")
        assert "rule pedlab_check_scenes" in log and "train_cascade" not in log
        server.shutdown()
