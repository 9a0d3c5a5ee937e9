# These rules have no inputs, so they never train, and no outputs, which a failure would delete.


def stale_results(wildcards):
    return {str(path): why for path in working_results() if (why := freshness.why_stale(path))}


def shipped_models(wildcards):
    models = {"acf": "acf", "best": "best", "hog": "fairtrain/" + config["fairtrain"]["shipped"]}
    seeds = {
        model: 0 if model == "acf" else recipes(NAME)[model].seeds[0] for model in models.values()
    }
    return {
        name: f"{RESULTS}/{NAME}/{model}/seed{seeds[model]}/detector.h5"
        for name, model in models.items()
    }


rule publish:
    """Copy finished tables, curves and plots to results/published/."""
    log:
        "results/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        results=lambda wildcards: str(RESULTS / NAME),
        stale=stale_results,
    script:
        "../scripts/publish.py"


rule ship:
    """Copy the models of the first seed into the package."""
    log:
        "results/logs/ship.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        models=shipped_models,
        stale=stale_results,
    script:
        "../scripts/ship.py"


rule vouch:
    """Declare that the edits to the code since the working results were made change none of them."""
    log:
        "results/logs/vouch.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        edits=lambda wildcards: vouched() | freshness.code_edits(working_results()),
        file=lambda wildcards: str(RESULTS / "vouched.json"),
    script:
        "../scripts/vouch.py"
