INTROSPECTIVE = "results/{data}/introspective"
FITTED_CORRECTIONS = ["platt", "isotonic", "plain_platt", "plain_isotonic", "driftless_sigmoid"]
INTROSPECTIVE_PARTS = {
    "table1": ["table1.csv", "table1.md", "table1.tex", "seeds.csv", "models.csv"],
    **{f"fig{number}": [f"fig{number}.png"] for number in range(1, 7)},
    "claims": ["claims.csv", "claims.md", "claims.tex"],
}
EXAMPLE_DETECTORS = {"1": ["adaboost"], "2": ["adaboost", "adaboost_se_gp"]}


wildcard_constraints:
    model=r"\w+",
    detector=r"\w+",
    shard=r"\d+",
    shards=r"\d+",


def introspective_settings(wildcards):
    return stop_on_error(settings_of, config, wildcards.data)["introspective"]


def of_base_experiment(file):
    def path(wildcards):
        experiment = introspective_settings(wildcards)["experiment"]
        return f"results/{wildcards.data}/{experiment}/seed{wildcards.seed}/{file}"

    return path


def introspective_model(name):
    if name not in ("adaboost", *config["introspective"]["models"]):
        sys.exit(f"introspective.detectors: {name!r} is not among the models")
    if name == "adaboost":
        experiment = config["introspective"]["experiment"]
        return f"results/{{data}}/{experiment}/seed{{seed}}/full/uncalibrated.h5"
    return f"{INTROSPECTIVE}/seed{{seed}}/models/{name}.h5"


def survey_inputs(wildcards):
    row = introspective_settings(wildcards)["detectors"][wildcards.detector]
    fitted = [name for name in row["corrections"] if name in FITTED_CORRECTIONS]
    paths = {
        "detector": [introspective_model(row["scan"])],
        "judge": [introspective_model(row["judge"])] if "judge" in row else [],
        "fitted": [rules.fit_corrections.output[name] for name in fitted],
    }
    return {role: expand(files, **wildcards) for role, files in paths.items()}


def recipe_with_wildcards(script, *keys, **options):
    def of_job(wildcards):
        names = {**wildcards, "experiment": introspective_settings(wildcards)["experiment"]}
        return recipe(script, *(key.format(**names) for key in keys), **options)(names)

    return of_job


def introspective_seeds(wildcards):
    settings = stop_on_error(settings_of, config, wildcards.data)
    return settings["runs"][settings["introspective"]["experiment"]]


def surveys(wildcards, names=None):
    """Of every detector; or of those named, with the first seed alone."""
    detectors, seeds = introspective_settings(wildcards)["detectors"], introspective_seeds(
        wildcards
    )
    return [
        path
        for name in names or detectors
        for path in expand(
            rules.survey_scenes.output,
            data=wildcards.data,
            seed=seeds if detectors[name].get("every_seed") and not names else seeds[0],
            detector=name,
            shard=range(1, 1 + detectors[name].get("shards", 1)),
            shards=detectors[name].get("shards", 1),
        )
    ]


def scanned_models(wildcards):
    names = {row["scan"] for row in introspective_settings(wildcards)["detectors"].values()}
    paths = map(introspective_model, sorted(names))
    return expand(list(paths), data=wildcards.data, seed=introspective_seeds(wildcards)[0])


def introspective_results(name, parts=INTROSPECTIVE_PARTS):
    files = [file for part in parts for file in INTROSPECTIVE_PARTS[part]]
    return [f"results/{name}/introspective/{file}" for file in files]


rule introspective:
    input:
        lambda wildcards: introspective_results(results_name(config)),


for part in INTROSPECTIVE_PARTS:

    rule:
        name:
            f"introspective_{part}"
        input:
            lambda wildcards, part=part: introspective_results(results_name(config), [part]),


rule train_introspective_model:
    input:
        data=drawn_data,
        windows=of_base_experiment("full/mined_windows.h5"),
    output:
        detector=INTROSPECTIVE + "/seed{seed}/models/{model}.h5",
    log:
        INTROSPECTIVE + "/seed{seed}/logs/train_{model}.log",
    benchmark:
        INTROSPECTIVE + "/seed{seed}/benchmarks/train_{model}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
    params:
        recipe=recipe_with_wildcards(
            "introspective/train_model",
            ".features",
            ".suppression",
            "introspective.models.{model}",
            splits=["train"],
        ),
    script:
        "../scripts/entry.py"


rule fit_corrections:
    """On training scenes that the twin never saw."""
    input:
        data=drawn_data,
        holdout=of_base_experiment("holdout.json"),
        twin=of_base_experiment("twin/uncalibrated.h5"),
    output:
        **{
            name: f"{INTROSPECTIVE}/seed{{seed}}/corrections/{name}.h5"
            for name in FITTED_CORRECTIONS
        },
    log:
        INTROSPECTIVE + "/seed{seed}/logs/fit_corrections.log",
    benchmark:
        INTROSPECTIVE + "/seed{seed}/benchmarks/fit_corrections.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=1000,
    params:
        recipe=recipe("introspective/fit_corrections", splits=["train"]),
    script:
        "../scripts/entry.py"


rule survey_scenes:
    """One scan of a share of the test scenes serves the table and every figure."""
    input:
        unpack(survey_inputs),
        data=drawn_data,
    output:
        detections=INTROSPECTIVE + "/seed{seed}/{detector}/{shard}of{shards}/detections.csv",
        windows=INTROSPECTIVE + "/seed{seed}/{detector}/{shard}of{shards}/windows.csv",
        seconds=INTROSPECTIVE + "/seed{seed}/{detector}/{shard}of{shards}/seconds.csv",
    log:
        INTROSPECTIVE + "/seed{seed}/logs/survey_{detector}_{shard}of{shards}.log",
    benchmark:
        INTROSPECTIVE + "/seed{seed}/benchmarks/survey_{detector}_{shard}of{shards}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2500,
    params:
        recipe=recipe_with_wildcards(
            "introspective/survey_scenes",
            "introspective.detectors.{detector}.corrections",
            "introspective.detectors.{detector}.sampled_share",
            splits=["test"],
        ),
    script:
        "../scripts/entry.py"


rule measure_introspective_rows:
    input:
        data=drawn_data,
        surveys=surveys,
        models=scanned_models,
    output:
        **{
            name: f"{INTROSPECTIVE}/{name}.csv"
            for name in ("table1", "seeds", "claims", "models", "fig3", "fig4", "fig5", "fig6")
        },
    log:
        INTROSPECTIVE + "/logs/measure_rows.log",
    benchmark:
        INTROSPECTIVE + "/benchmarks/measure_rows.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        recipe=recipe(
            "introspective/measure_rows",
            "introspective.detectors",
            "scale",
            splits=["train", "test"],
            files=[PAPERS],
        ),
    script:
        "../scripts/entry.py"


rule plot_introspective_examples:
    input:
        data=drawn_data,
        surveys=lambda wildcards: surveys(wildcards, EXAMPLE_DETECTORS[wildcards.figure]),
    output:
        figure=report(
            INTROSPECTIVE + "/fig{figure}.png",
            caption="../report/introspective_examples.rst",
            category="Introspective Classification",
        ),
    log:
        INTROSPECTIVE + "/logs/plot_fig{figure}.log",
    benchmark:
        INTROSPECTIVE + "/benchmarks/plot_fig{figure}.tsv"
    wildcard_constraints:
        figure="[12]",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        recipe=recipe(
            "introspective/plot_examples",
            "introspective.detectors",
            "scale",
            splits=["train", "test"],
        ),
    script:
        "../scripts/entry.py"


rule plot_introspective_curves:
    input:
        curves=INTROSPECTIVE + "/fig{figure}.csv",
    output:
        figure=report(
            INTROSPECTIVE + "/fig{figure}.png",
            caption="../report/introspective_curves.rst",
            category="Introspective Classification",
        ),
    log:
        INTROSPECTIVE + "/logs/plot_fig{figure}.log",
    benchmark:
        INTROSPECTIVE + "/benchmarks/plot_fig{figure}.tsv"
    wildcard_constraints:
        figure="[3-6]",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("introspective/plot_curves"),
    script:
        "../scripts/entry.py"
