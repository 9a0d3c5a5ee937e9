# The `best` detector: a fast cascade, then a close review of what it finds. See docs/models.md.

best:
  seeds: [0]
  validation_share: 0.25

  cascades:
    logitboost: &cascade
      features: {kind: acf}
      random_negatives: {negatives: 5000, per_image: 25}
      training: &mining
        kind: mining
        learner: {kind: logitboost, trees: 1024, depth: 2, feature_share: 0.0625, shrinkage: 0.25}
        warm_up: [32, 128, 512]
        new_negatives: 5000
        per_image: 25
        kept_negatives: 10000
        body_parts: 1000
        mining_drift: 0
        final_drift: 0.005
      classifier: null
      suppression: &merging {kind: greedy_nms, overlap: 0.65, merge: 0.5}
    adaboost:
      <<: *cascade
      training:
        <<: *mining
        learner: {kind: adaboost, trees: 2048, depth: 2, feature_share: 0.0625}
        mining_drift: 0.005
        final_drift: 0.015

  reviews:
    standard: &review
      kind: reviewing
      channels: {kind: acf}
      contrasts: 6000
      blocks: [{kind: hog}, {kind: lbp}]
      learner:
        {kind: real_adaboost, trees: 3072, depth: 4, feature_share: 0.01, bins: 64, thinning: 1,
         shrinkage: 0.25}
      bands: [[0, 1], [0, 0.53], [0.41, 1]]
      warm_up: [256]
      copies: 8
      augmented_share: 0.5
      upside_down_share: 0.35
      per_image: 12
      new_negatives: 20000
      kept_negatives: 36000
    unaugmented: {<<: *review, augmented_share: 0, upside_down_share: 0}
    one_band: {<<: *review, bands: [[0, 1]]}

  shipped: whole
  compared: []  # the rows of the ablation table; empty for all
  defaults:
    cascade: logitboost
    review: standard
    regression: true
    second_share: 0.33
    evidence: [review, scan, size]
    suppression: {kind: soft_nms, overlap: 0.85, doubtful: 0.6, penalty: 3}
  rows:
    acf: {about: ACF, cascade: adaboost, review: null, suppression: *merging}
    cascade: {about: LogitBoost for AdaBoost, parent: acf, cascade: logitboost}
    one_look:
      about: + one close look
      parent: cascade
      review: standard
      regression: false
      second_share: 0
      evidence: [review, scan]
      suppression: {overlap: 0.75, merge: 1.0}
    regression: {about: + box regression, parent: one_look, regression: true}
    two_looks: {about: + a second look, parent: regression, second_share: 0.33}
    weighed: {about: + size, parent: two_looks, evidence: [review, scan, size]}
    whole: {about: + soft suppression}
    unaugmented: {about: Without augmentation, parent: whole, review: unaugmented}
    one_band: {about: Without trees for each half of the body, parent: whole, review: one_band}

  demo:
    reviews:
      standard: {contrasts: 1000, copies: 2, blocks: [{kind: hog}]}
    compared: [cascade, whole]
