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
    scratch: {about: From scratch (one seed), seeds: [0], method: scratch}
    labeller: {about: The labeller (YOLOX-nano), seeds: [0], method: labeller}

  trials:  # on `train` alone
    before: {about: Before, seeds: [0], settings: {steps: []}}
    defaults: {about: The defaults, seeds: *seeds}
    every_scale: {about: "Quicker search, with every scale", seeds: *seeds, settings: {scale_step: 1}}
    two_fine_looks: {about: "Quicker search, with two fine looks", seeds: *seeds, settings: {reviewed: [64, 16, 12]}}
    unhurried:
      about: Without the steps for speed
      seeds: *seeds
      settings: {steps: &unhurried [box style, box fit, looks]}
    whole_moves: {about: "The same, with whole moves", seeds: *seeds, settings: {steps: *unhurried, reach: 1}}
    light_trees: {about: "The same, with trees at 0.3", seeds: *seeds, settings: {steps: *unhurried, weight: 0.3}}
