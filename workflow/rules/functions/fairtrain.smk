# A path spells out the choices so far, so rows share the steps that they have in common.

SEEDED = Path("results/{data}/fairtrain/seed{seed}")
POOL = SEEDED / "{features}-{pool}"
STAGES = POOL / "{size}-{cascade}"
FINAL = STAGES / "after{rejectors}"
ROW = Path("results/{data}/fairtrain/{row}/seed{seed}")
FEATURES = setting("fairtrain.features.{features}")
SELECTION = setting("fairtrain.pools.{pool}.selection")


wildcard_constraints:
    **dict.fromkeys(["features", "pool", "optimiser", "learner"], r"\w+"),
    **dict.fromkeys(["size", "rejectors"], r"\d+"),


def lent_people(wildcards):
    pool = settings(wildcards.data)["fairtrain"]["pools"][wildcards.pool]
    lenders = [sibling(wildcards.data, pool["more_people"])] if "more_people" in pool else []
    return expand(SEEDED / "{features}_people.h5", **{**wildcards, "data": lenders})


def same_selection(wildcards):
    """A pool that only adds people to another starts from that one."""
    pools = settings(wildcards.data)["fairtrain"]["pools"]
    plain = {"selection": pools[wildcards.pool]["selection"]}
    names = [name for name in sorted(pools) if pools[name] == plain != pools[wildcards.pool]]
    return expand(POOL / "pool.h5", **{**wildcards, "pool": names[:1]})


def pool_shards(file):
    return lambda wildcards: [] if same_selection(wildcards) else shards_of(POOL / file)(wildcards)


def sets_after(wildcards, rejectors):
    if rejectors:
        return expand(STAGES / f"rejector{rejectors}.h5", **wildcards)
    cascade = settings(wildcards.data)["fairtrain"]["cascades"][wildcards.cascade]
    balance = "balanced" if cascade.get("balanced", True) else "unbalanced"
    return expand(POOL / "sets-{size}-{balance}.h5", balance=balance, **wildcards)


def of_row(pattern):
    """An input: the step at this pattern that the job's row takes."""

    def paths(wildcards):
        row = recipe(wildcards, "fairtrain/{row}").row
        final = "-".join(filter(None, [row["optimiser"], row.get("learner")]))
        numbers = range(1, row["rejectors"] + 1) if "{number}" in str(pattern) else 0
        return expand(
            pattern, **wildcards, **row, size=row["validation_size"], final=final, number=numbers
        )

    return paths


def assembly_settings(wildcards):
    keys = "features edge_filter threshold by_vote mean_score suppression calibrated".split()
    return {key: of_recipe(key, "fairtrain/{row}")(wildcards) for key in keys}
