from pedlab_jobs.report import category, labels
from pedlab_recipes.models import ablated


def in_report(path, caption):
    return report(path, caption=f"../report/{caption}.rst", category=category, labels=labels)


def tidy_csv(stem):
    """An input: the CSV beside a table or plot, or the published one if it is being redrawn."""

    def path(wildcards):
        kind, _, dataset = wildcards.data.partition("-")
        folder = Path("published", dataset) if kind == "redrawn" else wildcards.data
        return f"results/{folder}/{stem.format(**wildcards)}.csv"

    return path


def redrawn_results(wildcards):
    paths, published = [], RESULTS / "published"
    for path in sorted(published.glob("*/**/*")):
        if path.suffix in (".md", ".tex", ".png"):
            *dataset, target, file = path.relative_to(published).parts
            paths.append(f"results/{'-'.join(['redrawn', *dataset])}/{target}/{file}")
    return paths or sys.exit(f"There is nothing to redraw: {published} holds no table or plot.")


def chosen(wildcards, names, dataset):
    """`names` are models, or a function of the settings and the wildcards that gives them."""
    data = sibling(wildcards.data, dataset) if dataset else wildcards.data
    names = names(settings(data), wildcards) if callable(names) else names
    return data, [recipes(data)[name] for name in names]


def of_models(file, names, seeds=slice(None), dataset=None):
    """An input: that file of each seed of each of these models that is run."""

    def paths(wildcards):
        data, models = chosen(wildcards, names, dataset)
        runs = [(m.name, seed) for m in models if not m.skipped for seed in m.seeds[seeds]]
        return [f"results/{data}/{name}/seed{seed}/{file}" for name, seed in runs]

    return paths


def rows_of(names, dataset=None):
    """A param: what a table says of these models, beside their results."""
    return lambda wildcards: {
        Path(model.name).name: model.summary for model in chosen(wildcards, names, dataset)[1]
    }


def experiments(settings, wildcards=None):
    return ablated(settings, "acf")


def rows_of_target(settings, wildcards):
    return ablated(settings, wildcards.target)


def acf_results(name):
    stems = ["table", "ablations"] if len(experiments(settings(name))) > 1 else ["table"]
    return tables(name, "acf", *stems) + figures(name, "acf", "miss_rate", "reliability")


def scored_given(wildcards):
    names = sorted(given_detections(config, wildcards.data))
    return expand(MODEL / "scored.h5", data=wildcards.data, model=names, seed=0)


TARGETS["acf"] = acf_results
COSTED = {"costs": paper_results, "fairtrain_costs": lambda name: TARGETS["fairtrain"](name)}
for costs in COSTED:
    TARGETS[costs] = lambda name, costs=costs: tables(name, costs, "paper")
