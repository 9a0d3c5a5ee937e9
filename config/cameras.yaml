# Training for a camera: the targets `cameras` and `camera_trials`. See docs/training.md.

cameras:
  folder: cameras  # within `data`: NAME/train and NAME/test for each camera
  labels: camera_labels  # likewise: a slower detector's NAME/train.csv and NAME/test.csv
  start: best
  least_height: 50

  rows:  # trained on `train`, and scored on `test`
    before: {about: Before, seeds: [0], settings: {steps: []}}
    box_style: {about: Box style alone, seeds: [0], settings: {steps: [box style]}}
    trained: {about: Trained, seeds: &seeds [0, 1, 2]}
    model_labelled: {about: "Trained, model-labelled", seeds: *seeds, method: model_labelled}
    labeller: {about: The labeller (YOLOX-nano), seeds: [0], method: labeller}

  trials:  # on `train` alone
    defaults: {about: The defaults, seeds: *seeds}
