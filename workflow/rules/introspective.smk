INTROSPECTIVE = "results/{data}/introspective"
FITTED_CORRECTIONS = ["platt", "isotonic", "plain_platt", "plain_isotonic", "driftless_sigmoid"]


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


def introspective_results(name):
    return []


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
