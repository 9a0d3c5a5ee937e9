# "Introspective Classification". docs/introspective.md explains each setting.

introspective:
  # Its features, NMS, mined windows and seeds serve every row; its model is `adaboost`.
  experiment: acf

  models:
    logitboost:
      kind: mining
      learner: {kind: logitboost, trees: 2048, depth: 2, feature_share: 0.0625, shrinkage: 0.5}
      warm_up: [512]
      new_negatives: 5000
      per_image: 25
      kept_negatives: 10000
      body_parts: 1000
      mining_drift: 0.005
      final_drift: 0.015
    se_gp:
      <<: &growing
        kind: growing
        training_size: 4000
        positive_share: 0.35
        rounds: 2
        new_negatives: 800
        per_image: 25
        floor: -1
      scenes: 30
      learner: {kind: gaussian_process, covariance: &se {kind: squared_exponential, length: 1.5}}
      scout: {kind: gaussian_process, covariance: *se, steps: 0}
    linear_gp:
      <<: *growing
      rounds: 3
      new_negatives: 600
      scenes: 300
      learner: {kind: gaussian_process, covariance: &linear {kind: linear_covariance, variance: 50}}
      scout: {kind: gaussian_process, covariance: *linear, steps: 0}
    linear_svm:
      <<: *growing
      training_size: 7000
      rounds: 3
      new_negatives: 1000
      scenes: 300
      floor: -0.5 # the same log-odds as the others', since Eq. 2 doubles the score
      learner: {kind: linear_svm, cost: 1}
    rvm:
      <<: *growing
      scenes: 60
      learner: {kind: rvm, lengths: [0.5, 1, 2]}
      scout: {kind: rvm, lengths: [1], rounds: 10}

  detectors:
    adaboost:
      label: AdaBoost
      scan: adaboost
      every_seed: true
      corrections: [sigmoid, platt, isotonic, plain_platt, plain_isotonic, driftless_sigmoid]
      sampled_share: 1
    adaboost_se_gp:
      label: AdaBoost then SE-GP
      scan: adaboost
      judge: se_gp
      corrections: [none]
      sampled_share: 0.05
    logitboost: {label: LogitBoost, scan: logitboost, corrections: [sigmoid], sampled_share: 1}
    se_gp: {label: SE-GP, scan: se_gp, corrections: [none], sampled_share: 0.001, shards: 8}
    linear_gp: {label: Linear GP, scan: linear_gp, corrections: [none], sampled_share: 0.001}
    linear_svm: {label: Linear SVM, scan: linear_svm, corrections: [sigmoid], sampled_share: 1}
    rvm: {label: RVM, scan: rvm, corrections: [none], sampled_share: 0.001}

  demo:
    models:
      se_gp: {training_size: 256, new_negatives: 48, scenes: 3}
      linear_gp: {scenes: 8}
      linear_svm: {scenes: 8}
      rvm: {scenes: 3}
    detectors:
      se_gp: {shards: 1}
