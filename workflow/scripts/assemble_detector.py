from checkout import running

from pedlab.detection.rejectors import EdgeFilter
from pedlab.recipes.fairtrain import assemble
from pedlab.storage import save
from pedlab.training.fairtrain.cascade import Stage
from pedlab.training.fairtrain.samples import Trained

with running() as job:
    settings, stages = job["settings"], list(job.load_all("stages", Stage))
    detector = assemble(
        settings, job.load("edge_filter", EdgeFilter), stages, job.load("final", Trained)
    )
    if settings["calibrated"]:  # it never saw the hold-out, so it is its own hold-out model
        from pedlab.recipes.calibrated import calibrated  # slow to import

        detector = calibrated(
            detector, detector, job.dataset, job.holdout, job.source["scale"], job.threads
        )
    save(detector, job.output("detector"))
