import json
import sys
from functools import cache, reduce
from operator import getitem
from pathlib import Path

HERE = Path(str(workflow.current_basedir)).resolve().parent
STANDALONE = Path(workflow.basedir).resolve() in (HERE, HERE.parent)


@cache
def script_path(name):
    """A workflow that is deployed from a repository is not on disk, and is fetched file by file."""
    path = HERE / f"scripts/{name}.py"
    return path if path.exists() else Path(workflow.source_path(f"../scripts/{name}.py"))


script_path("checkout")
sys.path.insert(0, str(HERE.parent / "src"))

from pedlab_jobs import hashes, resources
from pedlab_recipes import SettingsError, load_config, recipes_of, settings_of
from pedlab_recipes.config import defaults
from pedlab_recipes.files import read_yaml, visible_files
from pedlab_recipes.names import DEMO, dataset_of, is_demo, results_name, sibling
from pedlab_recipes.papers import paper_figures
from pedlab_recipes.schemas import parts_in

try:
    for path in workflow.configfiles:
        read_yaml(Path(path))
    # A host Snakefile may have keys of its own.
    config = load_config({k: v for k, v in config.items() if STANDALONE or k in defaults()})
except SettingsError as error:
    sys.exit(str(error))  # Snakemake would bury the message in a traceback

NAME = results_name(config)
ENVIRONMENT = "../../envs/pedlab.yaml"
TRAIN, TEST = "results/{data}/train.json", "results/{data}/test.json"
MODEL = Path("results/{data}/{model}/seed{seed}")
TARGETS = {}  # by name, a function from a folder of `results/` to the files that the target needs


wildcard_constraints:
    **dict.fromkeys(["row", "target", "table", "cascade", "review", "detector"], r"\w+"),
    data="|".join([rf"(demo-)?{name}(-scale[\d.e-]+)?" for name in config["datasets"]])
    + r"|demo|redrawn(-\w+)?",
    model=r"\w+(/\w+)?",
    seed=r"\d+",
    shard=r"(-\d+of\d+)?",


settings = cache(lambda name: settings_of(config, name))
recipes = cache(lambda name: recipes_of(config, name))


def recipe(wildcards, name="{model}"):
    return recipes(wildcards.data)[name.format(**wildcards)]


def ordered(value):
    """Snakemake compares params as text, and the order of a mapping's keys means nothing."""
    return json.loads(json.dumps(value, sort_keys=True))


def setting(key):
    """A param: the setting at this dotted path, which may hold wildcards."""
    return lambda wildcards: ordered(
        reduce(getitem, key.format(**wildcards).split("."), settings(wildcards.data))
    )


def of_recipe(key, name="{model}"):
    """A param: one of the settings of the job's model."""
    return lambda wildcards: ordered(recipe(wildcards, name).settings[key])


def code_of(name):
    """A param: a hash of the rule's script, and of the library code that it and its parts run."""

    def code(wildcards):
        others = [item for key, item in getattr(rules, name).params.items() if key != "code"]
        parts = parts_in([item(wildcards) if callable(item) else item for item in others])
        kinds = {part[key] for _, part in parts for key in ("kind", "location") if key in part}
        today = f"{name} {hashes.code_hash(script_path(name), kinds)}"
        return working.vouched.get(today, today)

    return code


def printed(paper):
    """A param: a paper's figures, which stand only beside results on its own data set."""
    is_inria = lambda name: settings(name)["dataset"]["reader"]["kind"] == "inria"
    return lambda wildcards: paper_figures(paper) if is_inria(wildcards.data) else {}


def shards_of(pattern):
    """An input: every shard of a file, or none if there is to be only one."""

    def paths(wildcards):
        count = settings(wildcards.data)["dataset"]["shards"]
        shards = [f"-{number + 1}of{count}" for number in range(count) if count > 1]
        return expand(pattern, **{**wildcards, "shard": shards})

    return paths


@cache
def data_size(name):
    folder = settings(name)["dataset"]["folder"]
    files = visible_files(folder) if folder.is_dir() else []  # not yet drawn or fetched
    return resources.megabytes(folder / file for file in files) / resources.INRIA_MB


def on_scenes(peak_mb, seconds):
    """Scenes are read one at a time, so a larger data set adds only its people to the memory."""

    def growth(wildcards, input):
        size = data_size(wildcards.get("data", DEMO))
        return min(size, 3), size / int(wildcards.get("shard", "").partition("of")[2] or 1)

    return resources.request(peak_mb, seconds, growth)


def on_pool(peak_mb, seconds):
    growth = lambda wildcards, input: 2 * [resources.megabytes(input) / resources.POOL_MB]
    return resources.request(peak_mb, seconds, growth)


def tables(name, target, *stems):
    return expand(f"results/{name}/{target}/{{stem}}.{{to}}", stem=stems, to=["csv", "md", "tex"])


def figures(name, target, *stems):
    return [f"results/{name}/{target}/{stem}.png" for stem in stems]


def paper_results(name):
    return TARGETS["fairtrain"](name) + TARGETS["introspective"](name)


def demo_results():
    targets = [TARGETS["acf"], TARGETS["best"], paper_results, TARGETS["costs"]]
    return [path for results in targets for path in results(DEMO)]
