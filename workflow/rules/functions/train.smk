# `all` is trained on every training scene, and `fold` without the hold-out.
CASCADE = MODEL / "{scenes,all|fold}/{cascade}.h5"
HOLDOUT = MODEL / "holdout.json"


def holdout_of_fold(wildcards):
    return expand(HOLDOUT, **wildcards) if wildcards.scenes == "fold" else []


def holdout_shares(wildcards):
    name = f"fairtrain/{config['fairtrain']['shipped']}"
    return of_recipe("holdout", name if wildcards.model == "fairtrain" else "{model}")(wildcards)


def cascade_settings(wildcards):
    named = wildcards.model == "best"
    return (setting("best.cascades.{cascade}") if named else of_recipe("cascade"))(wildcards)
