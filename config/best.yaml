# The `best` detector: a fast cascade, then a review of what it finds. See docs/models.md.

best:
  seeds: [0, 1, 2]
  validation_share: 0.25

  cascades:
    logitboost:
      features: {kind: acf, height: 64, width: 32, person_height: 50, overhang: 8}
      collages: {kind: collages, copies: 3, jitter: 0.022}
      random_negatives: {negatives: 8000, per_image: 25}
      training:
        kind: mining
        learner: {kind: logitboost, trees: 256, depth: 2, feature_share: 0.125, bins: 64, shrinkage: 0.4}
        warm_up: [32, 128]
        new_negatives: 8000
        per_image: 25
        kept_negatives: 16000
        body_parts: 600
        mining_drift: 0
        final_drift: 0
      classifier: null
      suppression: &merging {kind: greedy_nms, overlap: 0.65, merge: 0.5}

  reviews:
    standard: &review
      kind: reviewing
      collages: &collages {kind: collages, copies: 5}
      copies: 3
      coarse:
        kind: look_training
        channels: {kind: pooled_channels, height: 64, width: 32, person_height: 48}
        learner: &learner
          {kind: real_adaboost, trees: 768, depth: 4, feature_share: 0.01, bins: 64, thinning: 1,
           shrinkage: 0.2}
        jitter: 0.025
        astray: 0.07
        new_negatives: 16000
        kept_negatives: 32000
      fine:
        kind: look_training
        channels: {kind: pooled_channels}
        learner: {<<: *learner, trees: 4608, feature_share: 0.0025, shrinkage: 0.14}
        bands: [[0, 1], [0, 0.53], [0.41, 1]]
        jitter: 0.013
        astray: 0.045
        new_negatives: 20000
        kept_negatives: 54000
      early_shares: [0.125, 0.125]
      augmented_share: 0.5
      upside_down_share: 0.25
      people_share: 0.4
      per_image: 12
    unaugmented:
      <<: *review
      collages: {<<: *collages, augmented_share: 0, hidden_share: 0, close_share: 0, sharpening: 0}
      augmented_share: 0
      upside_down_share: 0
    background: {<<: *review, people_share: 0}

  shipped: whole
  compared: []  # the rows of the ablation table; empty for all
  defaults:
    cascade: logitboost
    review: standard
    regression: true
    densities: [1.5, 0.5, 0.25]
    evidence: [review, coarse, scan, size]
    aspect: 0.38
    suppression: {kind: soft_nms, overlap: 0.55, of_union: true, doubtful: 0.65, covered: 0.85, penalty: 3}
    every_seed: true
  rows:
    cascade: {about: The cascade alone, review: null, suppression: *merging, every_seed: false}
    coarse:
      about: + a coarse look
      parent: cascade
      review: standard
      densities: [1.5]
      evidence: [review]
      aspect: 0.41
      suppression: {merge: 1.0}
    one_look: {about: + a fine look, parent: coarse, densities: [1.5, 0.5]}
    two_looks: {about: + a second, parent: one_look, densities: [1.5, 0.5, 0.25]}
    weighed: {about: + all the evidence, parent: two_looks, evidence: [review, coarse, scan, size]}
    whole: {about: + narrower boxes and soft suppression}
    unaugmented: {about: Without augmentation or occlusion, parent: whole, review: unaugmented, every_seed: false}
    background: {about: Without negatives from among people, parent: whole, review: background, every_seed: false}

  demo:
    cascades:
      logitboost: {collages: {copies: 1}}
    reviews:
      standard: {collages: {copies: 2}, copies: 1, early_shares: [0.25]}
    compared: [cascade, whole]
