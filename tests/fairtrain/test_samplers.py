import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pedlab.training.fairtrain import EmSampler, SpliceSampler, TomekSampler

X, y = make_classification(600, 8, n_informative=4, weights=[0.75], flip_y=0, random_state=0)
SAMPLERS = [
    TomekSampler(),
    SpliceSampler(random_state=0),
    EmSampler(GaussianNB(), iterations=12, upper=[0, 1], random_state=0),
]


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 0), (float, 0), (float, 1e8)])
def test_tomek_cleaning_equals_imbalanced_learns(dtype, offset):
    oracle, ours = TomekLinks(), TomekSampler()
    rows = (X + offset).astype(dtype)
    oracle.fit_resample(rows.astype(float) - offset, y)
    ours.fit_resample(rows, y)
    assert len(oracle.sample_indices_) < len(y)
    assert np.array_equal(ours.sample_indices_, oracle.sample_indices_)


def test_splicing_keeps_every_row_and_balances_with_new_ones():
    sampler = SpliceSampler(upper=[1, 5], random_state=0)
    rows, labels = sampler.fit_resample(X, y)
    assert np.array_equal(rows[:600], X) and labels[600:].all() and labels.mean() == 0.5
    assert len(np.unique(rows, axis=0)) == len(rows)
    assert np.array_equal(rows[:, [1, 5]], X[sampler.sample_indices_][:, [1, 5]])
    assert np.array_equal(rows[:, [0, 2, 7]], X[sampler.lower_indices_][:, [0, 2, 7]])
    assert np.array_equal(y[sampler.lower_indices_], labels)


@pytest.mark.parametrize(
    "estimator",
    [
        LinearSVC(),
        DecisionTreeClassifier(),
        KNeighborsClassifier(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
    ids=lambda each: type(each).__name__,
)
def test_em_keeps_a_balanced_draw_for_any_classifier(estimator):
    sampler = EmSampler(estimator, iterations=15, random_state=0)
    rows, labels = sampler.fit_resample(X, y)
    assert np.array_equal(rows, X[sampler.sample_indices_]) and labels.mean() == 0.5
    assert np.isnan(sampler.sample_weights_).mean() == pytest.approx(0.25, abs=0.01)
    assert not np.isnan(sampler.sample_weights_[sampler.sample_indices_]).any()
    assert np.array_equal(clone(sampler).fit_resample(X, y)[0], rows)


def test_em_finds_flipped_labels():
    rows, labels = make_classification(
        600, 8, n_clusters_per_class=1, class_sep=1.5, flip_y=0, random_state=0
    )
    flipped = np.arange(600) % 10 == 0
    sampler = EmSampler(GaussianNB(), iterations=60, random_state=0)
    sampler.fit_resample(rows, labels ^ flipped)
    weighed = ~np.isnan(sampler.sample_weights_)
    assert roc_auc_score(flipped[weighed], -sampler.sample_weights_[weighed]) > 0.9


class Counted(DecisionTreeClassifier):
    fits, limit = 0, np.inf

    def fit(self, X, y):
        if Counted.fits >= Counted.limit:
            raise KeyboardInterrupt
        Counted.fits += 1
        return super().fit(X, y)


def test_em_resumes_from_its_checkpoint_unless_the_classifier_changed(tmp_path):
    def run(limit=np.inf, depth=3, **saving):
        Counted.fits, Counted.limit = 0, limit
        sampler = EmSampler(Counted(max_depth=depth), iterations=20, random_state=0, **saving)
        return sampler.fit_resample(X, y)[0], sampler.sample_weights_

    saving = {"checkpoint": str(tmp_path / "em.h5"), "checkpoint_every": 5}
    unbroken = run()
    with pytest.raises(KeyboardInterrupt):
        run(limit=12, **saving)
    np.testing.assert_equal(run(limit=11, **saving), unbroken)
    run(depth=2, **saving)
    assert Counted.fits == 20


@pytest.mark.parametrize("sampler", SAMPLERS, ids=lambda each: type(each).__name__)
def test_tables_and_names_of_classes_stay_as_they_are(sampler):
    table = pd.DataFrame(X, columns=list("abcdefgh")).astype({"h": int})
    names = pd.Series(np.where(y, "rare", "usual"), name="kind")
    rows, labels = sampler.fit_resample(table, names)
    assert rows.dtypes.equals(table.dtypes) and labels.name == "kind"
    expected, numbers = clone(sampler).fit_resample(table.to_numpy(), y)
    assert np.array_equal(rows, expected) and np.array_equal(labels == "rare", numbers)


def test_all_three_can_be_searched_in_a_pipeline():
    pipeline = make_pipeline(*SAMPLERS, LogisticRegression())
    grid = {"emsampler__weighting": ["score", "out_of_bag"]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.7


@pytest.mark.parametrize(
    ("sampler", "rows", "labels", "message"),
    [
        (TomekSampler(), X, np.arange(600) % 3, "two classes"),
        (TomekSampler(), csr_array(X), y, "dense"),
        (TomekSampler(), X * np.nan, y, "NaN"),
        (SpliceSampler(), X[:, :1], y, "each half"),
        (SpliceSampler(upper=range(8)), X, y, "each half"),
        (EmSampler(GaussianNB(), validation_share=1), X, y, "validation_share"),
    ],
)
def test_what_cannot_be_resampled_is_refused(sampler, rows, labels, message):
    with pytest.raises(ValueError, match=message):
        sampler.fit_resample(rows, labels)


def test_the_example_in_the_docs_finds_the_wrong_labels(pytestconfig, tmp_path, monkeypatch):
    page = (pytestconfig.rootpath / "docs/samplers.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], example := {})
    assert np.mean(example["suspects"] < 100) > 0.5
    assert example["model"].score(example["X"][100:], example["y"][100:]) > 0.85
