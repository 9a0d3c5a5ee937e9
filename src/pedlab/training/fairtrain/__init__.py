"""FairTrain's steps (Trichet and Bremond 2017), and three of them as imbalanced-learn samplers."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.training.fairtrain.bootstrapping import Bootstrapping
    from pedlab.training.fairtrain.cascade import Cascade
    from pedlab.training.fairtrain.em import Em
    from pedlab.training.fairtrain.objectives import BalancedAccuracy, Recall, WindowLamr
    from pedlab.training.fairtrain.pool import Pool
    from pedlab.training.fairtrain.samplers import EmSampler, SpliceSampler, TomekSampler
    from pedlab.training.fairtrain.samples import Samples, SampleSpace, Sets
    from pedlab.training.fairtrain.selection import Extraction, InstanceSelection
    from pedlab.training.fairtrain.splicing import balance, splice
    from pedlab.training.fairtrain.tomek import tomek_negatives

__all__ = [
    "BalancedAccuracy",
    "Bootstrapping",
    "Cascade",
    "Em",
    "EmSampler",
    "Extraction",
    "InstanceSelection",
    "Pool",
    "Recall",
    "SampleSpace",
    "Samples",
    "Sets",
    "SpliceSampler",
    "TomekSampler",
    "WindowLamr",
    "balance",
    "splice",
    "tomek_negatives",
]
__getattr__, __dir__ = lazy_exports(__name__)
