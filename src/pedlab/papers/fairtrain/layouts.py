"""FairTrain's tables with the paper's rows and columns."""

import pandas as pd

from pedlab.reporting.cells import bracketed, headed, label, pivot
from pedlab.reporting.layouts import INTERVALS, Layout
from pedlab.reporting.sheets import Panel, Sheet

_FINAL_CLASSIFIERS = {
    "adaboost": "AdaBoost",
    "forest": "Random forest",
    "EM, adaboost": "EM (AdaBoost)",
    "EM, forest": "EM (random forest)",
}
_HOG, _LBP, _BOTH = (f"FairTrain, {features}" for features in ("HOG", "LBP", "HOG+LBP"))
_INRIA_ORDER = [
    *("HOG", "HOG-LBP", "MultiFeatures", "FeatSynth", "MultiFeatures+CSS", "Channel Features"),
    *("FPDW", "DPM", "RF local experts", "PCA-CNN", _HOG, "VeryFast", "WordChannels"),
    *("Crosstalk cascades", _LBP, _BOTH),
]
_CALTECH_ORDER = [
    *("HOG", "DPM", "FeatSynth", "MultiFeatures+CSS", "FPDW", "Channel Features", "Roerei", "MOCO"),
    *("JointDeep", "InformedHaar", "Katamari-v1", "Crosstalk cascades", _LBP, _HOG, _BOTH),
    "WordChannels",
]
_QUOTED = "not run: quoted from the paper"


def table1(text: pd.DataFrame) -> Sheet:
    """A row for each run. As in the paper, a cell holds both objectives' figures."""
    text = text.assign(
        validation_size=text["validation_size"].str.replace(r"000$", "K", regex=True),
        final_classifier=text["final_classifier"].replace(_FINAL_CLASSIFIERS),
        objective=text["objective"].map(label),
    )
    keys = ["run", "validation_size", "rejectors", "final_classifier"]
    figures = ["objective", "paper", "measured", "low_to_high", "seed_range"]
    runs = text.groupby(keys, sort=False).agg(dict.fromkeys(figures, _both) | {"note": _distinct})
    cells = headed(
        runs.reset_index(),
        [*keys, *figures, "note"],
        validation_size="Validation set size",
        objective="Optimisation",
        paper="LAMR (%), paper",
        measured="LAMR (%), measured",
    )
    return Sheet([Panel(cells)])


def table2(text: pd.DataFrame) -> Sheet:
    """A panel for each data set, with the methods in the paper's order and then our own."""
    panels, notes = [], []
    for dataset, rows in text.groupby("data_set", sort=False):
        lamrs, speeds = (
            rows[rows["metric"] == metric].set_index("method")
            for metric in ("LAMR", "frames a second")
        )
        printed = _CALTECH_ORDER if dataset == "Caltech" else _INRIA_ORDER
        order = [
            method for method in dict.fromkeys([*printed, *lamrs.index]) if method in lamrs.index
        ]
        columns = {
            "LAMR (%), paper": lamrs["paper"],
            "LAMR (%), measured": bracketed(lamrs["measured"], lamrs["low_to_high"]),
            "Range over seeds": lamrs["seed_range"],
            "Frames a second, paper": speeds["paper"],
            "Frames a second, measured": speeds["measured"],
        }
        cells = pd.DataFrame(columns).reindex(order).fillna("")
        cells = cells[cells.ne("").any(axis="columns")]
        panels.append(Panel(cells.reset_index(names="Method"), dataset))
        notes += [
            f"{dataset}: {note}." for note in rows["note"].unique() if note not in ("", _QUOTED)
        ]
    quotes = (
        "The other methods are quoted from the paper and were not run. "
        "Its speeds are those on a CPU, where it gives one number."
    )
    return Sheet(panels, [f"{INTERVALS} {quotes}", *notes])


def training(text: pd.DataFrame) -> Sheet:
    """A panel for each step of training and each seed, with a row for each run."""
    parts = text["quantity"].str.extract(r"(?:(?P<step>[^:]+): )?(?P<quantity>.*)").fillna("")
    of_rejector = parts["step"].str.startswith("rejector")
    steps = parts["step"].replace({"": "samples", "final": "final classifier"})
    titles = steps.mask(of_rejector, "Rejectors: " + parts["quantity"]).map(label)
    titles += ", seed " + text["seed"]
    across = parts["quantity"].mask(of_rejector, parts["step"]).map(label)
    text = text.assign(row=text["row"].map(label))
    return Sheet(
        [
            Panel(pivot(rows, {"row": "Row"}, across[rows.index], rows["measured"]), title)
            for title, rows in text.groupby(titles, sort=False)
        ]
    )


def seeds(text: pd.DataFrame) -> Sheet:
    """A column for each seed."""
    text = text.assign(row=text["row"].map(label))
    cells = pivot(text, {"row": "Row"}, "LAMR (%), seed " + text["seed"], text["measured"])
    return Sheet([Panel(cells)])


def best_readings(text: pd.DataFrame) -> Sheet:
    """A column for each chosen reading, whose changes are listed below."""
    cells = bracketed(text["measured"], text["low_to_high"])
    table = pivot(text, {"quantity": "Quantity", "paper": "Paper"}, text["chosen"], cells)
    readings = text.drop_duplicates("chosen").iloc[1:]  # the first is the plainest
    changes = [f"{row.chosen}: {_words(row.reading)}." for row in readings.itertuples()]
    return Sheet([Panel(table)], [INTERVALS, *changes])


def effects(text: pd.DataFrame) -> Sheet:
    """A panel for each kind of scenes, with a row for each choice and a column for each run."""
    keys = {"choice": "Choice", "kind": "Kind"}
    cells, runs = bracketed(text["measured"], text["low_to_high"]), text["run"].map(label)
    panels = [
        Panel(pivot(rows, keys, runs[rows.index], cells[rows.index]), f"Change in {scenes} LAMR")
        for scenes, rows in text.groupby("scenes", sort=False)
    ]
    confounded = text[text["confounded_with"] != ""].drop_duplicates("choice").itertuples()
    notes = [f"{row.choice}: confounded with {_words(row.confounded_with)}." for row in confounded]
    return Sheet(panels, [INTERVALS, *notes])


def verdicts(text: pd.DataFrame) -> Sheet:
    """Under how many readings each claim holds, is inconclusive or fails."""
    keys = {"claim": "Claim", "kind": "Readings"}
    return Sheet([Panel(pivot(text, keys, text["verdict"].map(label), text["measured"]))])


def control(text: pd.DataFrame) -> Sheet:
    return Sheet([Panel(pivot(text, {"learner": "Learner"}, text["quantity"], text["measured"]))])


def _words(names: str) -> str:
    return names.replace("_", " ")


def _both(cells: pd.Series) -> str:
    return " / ".join(cell or "-" for cell in cells) if any(cells) else ""


def _distinct(notes: pd.Series) -> str:
    return "; ".join(filter(None, notes.unique()))


LAYOUTS: dict[tuple[str, ...], Layout] = {
    ("run", "validation_size", "rejectors", "final_classifier", "objective"): table1,
    ("data_set", "metric", "method"): table2,
    ("row", "seed"): seeds,
    ("row", "seed", "quantity"): training,
    ("chosen", "reading", "quantity"): best_readings,
    ("choice", "kind", "confounded_with", "run", "scenes"): effects,
    ("claim", "kind", "verdict"): verdicts,
    ("learner", "quantity"): control,
}
