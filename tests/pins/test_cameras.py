import pedlab
from pedlab.adaptation import train_for_camera
from pedlab.adaptation.frames import read_frames


def test_adapting_the_default_model(pin, camera):
    outcome = train_for_camera(read_frames(camera), pedlab.load_detector())
    pin(1e-3, lamrs=[outcome.before.value, *(step.lamr.value for step in outcome.steps)])
    pin(1e-2, detections=outcome.detector.detect(camera / "test/41.jpg")[:3].tolist())
