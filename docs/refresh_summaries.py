"""The tables in the docs that gather figures from several CSVs, or from the benchmarks.

Each gives its sheet, and the published folders and shipped models that it rests on.
"""

from pathlib import Path

import pandas as pd

from pedlab.reporting.cells import as_text, bracketed, label, metric_label, pivot
from pedlab.reporting.layouts import INTERVALS
from pedlab.reporting.provenance import read_provenance
from pedlab.reporting.sheets import Panel, Sheet
from pedlab.reporting.tidy import caveat_of, read_tidy

Summary = tuple[Sheet, list[Path]]

SHIPPED = {  # where each model was scored
    "best": ("best/table", "seed == '0'"),
    "acf": ("acf/table", "experiment == 'acf' and seed == '0'"),
    "hog": ("fairtrain/seeds", "row == 'repaired_hog' and seed == '0'"),
}
TIMED = {"best": "best from 100 px"}  # as it is scored
HEADLINES = {
    "FairTrain's baseline, LAMR (%)": ("fairtrain/table1", "run == '1'"),
    "Its plain cascade, LAMR (%)": ("fairtrain/table1", "run == '2'"),
    "FairTrain in full, LAMR (%)": ("fairtrain/table1", "run == '11' and objective == 'recall'"),
    "The same with HOG+LBP and one seed, LAMR (%)": (
        "fairtrain/table2",
        "data_set == 'INRIA' and metric == 'LAMR' and method == 'FairTrain, HOG+LBP'",
    ),
    **{
        f"FairTrain repaired, with {name}, LAMR (%)": ("fairtrain/ablations", f"row == '{row}'")
        for name, row in (("HOG", "repaired_hog"), ("HOG+LBP", "repaired_hog_lbp"))
    },
    "Introspective Classification's MSE, ACF with Platt scaling": (
        "introspective/table1",
        "detector == 'adaboost' and correction == 'platt' and metric == 'introspective_mse'",
    ),
    "The same for our best detector": (
        "best/table",
        "metric == 'introspective_mse' and seed == '0'",
    ),
}
QUANTITIES = {
    "ms_per_frame": "ms a frame",
    "frames_per_second": "Frames a second",
    "times_opencv": "Times OpenCV's speed",
    "times_yolox": "Times YOLOX-nano's speed",
    "times_peer": "Times its peer's speed",
    "times_pedlabs_time": "Times pedlab's time",
    "peak_gb": "Peak memory (GB)",
    "cpu_seconds": "CPU seconds",
    "first_cpu_seconds": "CPU seconds, first frame",
    "speed_up": "Speed-up",
    "fit_seconds": "Fit (s)",
    "scoring_ms": "Scoring (ms)",
    "error_percent": "Error (%)",
    "error_range": "Its range (points)",
    "mean_error_ppm": "Largest error in a mean (millionths)",
    "p_error_ppm": "Largest error in a probability (millionths)",
}


def headlines(root: Path) -> Summary:
    """The papers' main figures beside ours."""
    rows = []
    for heading, source in HEADLINES.items():
        (row,) = as_text(_rows(root, *source)).itertuples()
        rows.append((heading, row.paper, row.measured))
    cells = pd.DataFrame(rows, columns=["Result", "Paper", "Measured"])
    return Sheet([Panel(cells)]), [_csv(root, name).parent for name, _ in HEADLINES.values()]


def shipped(root: Path) -> Summary:
    """Each model's miss rate and speed."""
    speeds = _timings(root, "timings", "quantity in ['frames_per_second', 'times_yolox']")
    cells = pivot(speeds, {"task": "Model"}, speeds["quantity"], speeds["measured"])
    cells = cells.set_index("Model").loc[[TIMED.get(model, model) for model in SHIPPED]]
    lamrs = [as_text(_scores(root, model).query("metric == 'lamr'")) for model in SHIPPED]
    cells.insert(0, "LAMR (%)", [lamr["measured"].item() for lamr in lamrs])
    sources = [source for model in SHIPPED for source in _sources(root, model)]
    return Sheet([Panel(cells.reset_index())]), sources


def card(root: Path, model: str) -> Summary:
    """One model's metrics, and the commit that made it."""
    scores, sources = _scores(root, model), _sources(root, model)
    text = as_text(scores)
    measured = bracketed(text["measured"], text["low_to_high"])
    cells = pd.DataFrame({"Metric": text["metric"].map(metric_label), "Measured": measured})
    commit = read_provenance(sources[0])["commit"]
    notes = [f"{INTERVALS} Measured on {caveat_of(scores)}.", f"The model is of commit {commit}."]
    return Sheet([Panel(cells)], notes), sources


def benchmark(
    root: Path, name: str, rows: str, across: str, query: str = "measured >= 0"
) -> Summary:
    """A benchmark's CSV, with the columns `rows` down the side and `across` along the top."""
    text = _timings(root, name, query)
    keys = {key: label(key) for key in rows.split(",")}
    return Sheet([Panel(pivot(text, keys, text[across], text["measured"]))]), []


def _csv(root: Path, name: str) -> Path:
    return root / f"results/published/{name}.csv"


def _rows(root: Path, name: str, query: str) -> pd.DataFrame:
    rows = read_tidy(_csv(root, name)).query(query)
    if rows.empty:
        raise ValueError(f"{name}.csv has no row where {query}")
    return rows


def _scores(root: Path, model: str) -> pd.DataFrame:
    rows = _rows(root, *SHIPPED[model])
    return rows.assign(metric=rows.get("metric", "lamr")).query("metric != 'frames_per_second'")


def _sources(root: Path, model: str) -> list[Path]:
    return [root / f"src/pedlab/models/{model}.h5", _csv(root, SHIPPED[model][0]).parent]


def _timings(root: Path, name: str, query: str) -> pd.DataFrame:
    rows = _rows(root, f"benchmarks/{name}", query)
    return rows.assign(
        quantity=rows["quantity"].map(lambda quantity: QUANTITIES.get(quantity) or label(quantity)),
        measured=rows["measured"].map(
            lambda value: format(value, ".0f" if value >= 100 else ".3g")
        ),
    )


SUMMARIES = {summary.__name__: summary for summary in (headlines, shipped, card, benchmark)}
