BEST = Path("results/{data}/best/seed{seed}")
BEST_ROW = Path("results/{data}/best/{row}/seed{seed}")


def stage(kind, scenes, name):
    """An input: the trained cascade or review of a row. Rows that name the same one share it."""

    def path(wildcards):
        row = recipe(wildcards, name).row
        file = {"cascade": "{cascade}.h5", "review": "{cascade}-{review}.h5"}[kind].format(**row)
        return expand(f"{BEST}/{scenes}/{file}", **wildcards) if row[kind] else []

    return path


def shipped_row(wildcards):
    return expand(BEST_ROW / "detector.h5", row=config["best"]["shipped"], **wildcards)


TARGETS["best"] = lambda name: (
    tables(name, "best", "table", "ablations") + figures(name, "best", "miss_rate", "reliability")
)
