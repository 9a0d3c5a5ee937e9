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


def base_seeds(name):
    return recipes(name)[config["introspective"]["experiment"]].seeds


def inferences(wildcards, names=None):
    """Of every detector; or of those named, with the first seed alone."""
    rows, seeds = settings(wildcards.data)["introspective"]["detectors"], base_seeds(wildcards.data)
    return [
        f"{INFERENCE}/{table}.csv".format(
            **wildcards, seed=seed, detector=name, shard=f"{n + 1}of{rows[name]['shards']}"
        )
        for name in names or rows
        for seed in (seeds if rows[name]["every_seed"] and not names else seeds[:1])
        for n in range(rows[name]["shards"])
        for table in ("detections", "windows", "seconds")
    ]


def scanned_models(wildcards):
    names = {row["scan"] for row in settings(wildcards.data)["introspective"]["detectors"].values()}
    return expand(map(model_file, sorted(names)), **wildcards, seed=base_seeds(wildcards.data)[0])


def labelled_detectors(wildcards):
    """As JSON without a `<`, since Snakemake's report prints a figure's params inside a script."""
    rows = settings(wildcards.data)["introspective"]["detectors"].items()
    shown = {name: {key: row[key] for key in ("label", "corrections")} for name, row in rows}
    return json.dumps(shown, sort_keys=True).replace("<", r"\u003c")


INTROSPECTIVE_PARTS = {
    "table1": lambda name: tables(name, "introspective", "table1", "seeds", "models"),
    **{f"fig{n}": lambda name, n=n: figures(name, "introspective", f"fig{n}") for n in range(1, 7)},
    "claims": lambda name: tables(name, "introspective", "claims"),
}
TARGETS |= {f"introspective_{part}": results for part, results in INTROSPECTIVE_PARTS.items()}
TARGETS["introspective"] = lambda name: sum((of(name) for of in INTROSPECTIVE_PARTS.values()), [])
