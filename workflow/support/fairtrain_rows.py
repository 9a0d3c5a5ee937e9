"""Which of FairTrain's rows each table and figure shows, and which rows can run."""

from typing import Any

from support.settings import SettingsError, dataset_of, has_data, settings_of, sibling

OBJECTIVES = ("lamr", "recall")
FULL_METHOD = "run11_recall"
TABLE1_ROWS = [
    *(f"run{run}" for run in range(1, 6)),
    *(f"run{run}_{objective}" for run in range(6, 13) for objective in OBJECTIVES),
]
TABLE2_ROWS = {
    FULL_METHOD: "FairTrain, HOG",
    "lbp": "FairTrain, LBP",
    "hog_lbp": "FairTrain, HOG+LBP",
    "mined_hog": "Mined pool and deep trees, HOG",
    "mined_hog_lbp": "Mined pool and deep trees, HOG+LBP",
}
FIG4_ROWS = {"run6_lamr": "AdaBoost", "run8_lamr": "EM-trained forest"}

_NAMED = {
    "features": ("features", ()),
    "pool": ("pools", ()),
    "cascade": ("cascades", ()),
    "optimiser": ("optimisers", ("bootstrapped",)),
    "learner": ("learners", (None,)),
}


def fig2_rows(settings: dict[str, Any]) -> list[str]:
    return [name for name in settings["rows"] if name.startswith("fig2_")]


def ablation_rows(settings: dict[str, Any]) -> list[str]:
    return [name for name, row in settings["rows"].items() if "about" in row]


def row_of(settings: dict[str, Any], name: str) -> dict[str, Any]:
    if name not in settings["rows"]:
        raise SettingsError(f"fairtrain.rows has no row {name}")
    row = settings["rows"][name]
    for key, (section, others) in _NAMED.items():
        if row.get(key) not in (*settings[section], *others):
            raise SettingsError(f"fairtrain.rows.{name}: fairtrain.{section} has no {row[key]}")
    return row


def obstacle(config: dict[str, Any], name: str, row: str) -> str:
    """Why a row is not run for `results/NAME`; empty if it is."""
    settings = settings_of(config, name)["fairtrain"]
    selectors = {
        each: {each, each.partition("_")[0].removeprefix("run")} for each in settings["rows"]
    }
    wanted = {str(run) for run in config["runs"]}
    if unknown := wanted.difference(*selectors.values()):
        raise SettingsError(f"runs: there is no run or row {', '.join(sorted(unknown))}")
    if wanted and not wanted & selectors[row]:
        return "left out by `runs`"
    if row not in settings["only"].get(dataset_of(name), settings["rows"]):
        return "left out by `fairtrain.only`"
    lender = settings["pools"][row_of(settings, row)["pool"]].get("more_people")
    # The chosen data set must be there; only its companions may be absent.
    needed = {lender, dataset_of(name)} - {None, config["dataset"]}
    absent = sorted(each for each in needed if not has_data(config, sibling(name, each)))
    return f"no {absent[0]} frames in the data folder" if absent else ""
