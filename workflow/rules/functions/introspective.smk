INTROSPECTIVE = Path("results/{data}/introspective")
BASE = Path("results/{data}", config["introspective"]["experiment"], "seed{seed}")
INFERENCE = INTROSPECTIVE / "seed{seed}/{detector}/{shard}"
EXAMPLES = {"1": ["adaboost"], "2": ["adaboost", "adaboost_se_gp"]}
DETECTOR = "introspective.detectors.{detector}"


def model_file(name):
    own = INTROSPECTIVE / name / "seed{seed}/detector.h5"
    return str(BASE / "all/cascade.h5" if name == "adaboost" else own)


def model_named_by(key):
    def paths(wildcards):
        name = setting(DETECTOR)(wildcards).get(key)
        return expand(model_file(name), **wildcards) if name else []

    return paths


def fitted_corrections(wildcards):
    fitted = set(setting(DETECTOR)(wildcards)["corrections"]) - {"none", "sigmoid"}
    return expand(INTROSPECTIVE / "seed{seed}/corrections.h5", **wildcards) if fitted else []


def scans(data, first_only=False):
    """Each detector's name, row and seeds."""
    seeds = recipes(data)[config["introspective"]["experiment"]].seeds
    for name, row in settings(data)["introspective"]["detectors"].items():
        yield name, row, seeds if row["every_seed"] and not first_only else seeds[:1]


def inferences(wildcards, names=None):
    """Of every detector; or of those named, with the first seed alone."""
    return [
        f"{INFERENCE}/{table}.csv".format(
            **wildcards, seed=seed, detector=name, shard=f"{n + 1}of{row['shards']}"
        )
        for name, row, seeds in scans(wildcards.data, first_only=names)
        if not names or name in names
        for seed in seeds
        for n in range(row["shards"])
        for table in ("detections", "windows", "seconds")
    ]


def scanned_models(wildcards):
    used = {(row["scan"], seed) for _, row, seeds in scans(wildcards.data) for seed in seeds}
    return [model_file(m).format(**wildcards, seed=n) for m, n in sorted(used) if m != "adaboost"]


def labelled_detectors(wildcards):
    """As JSON without a `<`, since Snakemake's report prints a figure's params inside a script."""
    keys = "label", "corrections", "variant"
    shown = {name: {key: row[key] for key in keys} for name, row, _ in scans(wildcards.data)}
    return json.dumps(shown, sort_keys=True).replace("<", r"\u003c")


INTROSPECTIVE_PARTS = {
    "table1": lambda name: tables(name, "introspective", "table1", "seeds", "models"),
    **{f"fig{n}": lambda name, n=n: figures(name, "introspective", f"fig{n}") for n in range(1, 7)},
    "claims": lambda name: tables(name, "introspective", "claims"),
}
TARGETS |= {f"introspective_{part}": results for part, results in INTROSPECTIVE_PARTS.items()}
TARGETS["introspective"] = lambda name: sum((of(name) for of in INTROSPECTIVE_PARTS.values()), [])
