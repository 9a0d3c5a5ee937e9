FAIRTRAIN = Path("results/{data}/fairtrain")
FULL_METHOD = ["fairtrain/run11_recall"]
TABLE1 = [f"fairtrain/run{run}" for run in range(1, 6)]
TABLE1 += [f"fairtrain/run{run}_{aim}" for run in range(6, 13) for aim in ("lamr", "recall")]
TABLE2_LABELS = {
    "run11_recall": "FairTrain, HOG",
    "lbp": "FairTrain, LBP",
    "hog_lbp": "FairTrain, HOG+LBP",
    "repaired_hog": "Repaired, HOG",
    "repaired_lbp": "Repaired, LBP",
    "repaired_hog_lbp": "Repaired, HOG+LBP",
}
FIG4_LABELS = {"run6_lamr": "AdaBoost", "run8_lamr": "EM-trained forest"}
TABLE2, FIG4 = ([f"fairtrain/{row}" for row in rows] for rows in (TABLE2_LABELS, FIG4_LABELS))


def starting(prefix):
    return lambda settings, wildcards: [
        f"fairtrain/{row}" for row in settings["fairtrain"]["rows"] if row.startswith(prefix)
    ]


def needed(file, names, seeds=slice(None)):
    """An input of a figure, which cannot say that a row was not run."""
    message = (
        f"This figure needs {' or '.join(names)}, which `runs` or `fairtrain.only` leaves out."
    )
    return lambda wildcards: of_models(file, names, seeds)(wildcards) or sys.exit(message)


def fairtrain_results(name):
    if config["runs"]:
        return tables(name, "fairtrain", "table1", "ablations", "training")
    return [path for part in FAIRTRAIN_PARTS for path in TARGETS[f"fairtrain_{part}"](name)]


FAIRTRAIN_PARTS = "table1 table2 claims ablations seeds training fig1 fig2 fig3 fig4".split()
TARGETS["fairtrain"] = fairtrain_results
for part in FAIRTRAIN_PARTS:
    kind = figures if part.startswith("fig") else tables
    TARGETS[f"fairtrain_{part}"] = lambda name, kind=kind, part=part: kind(name, "fairtrain", part)
