# "Introspective Classification". docs/introspective.md explains each setting.

introspective:
  # Its features, NMS, mined windows and seeds serve every row. Its model is `adaboost`, which scans
  # with the drift that it was trained with.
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
      final_drift: 0 # Eq. 2 then takes LogitBoost's own log-odds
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
      learner: {kind: rvm, lengths: [0.4, 0.6, 0.9]}
      scout: {kind: rvm, lengths: [1], rounds: 10}
    random_se_gp:
      <<: &unmined {<<: *growing, rounds: 0, scenes: 1}
      training_size: 1000
      learner: {kind: gaussian_process, covariance: *se}
    random_linear_gp:
      <<: *unmined
      learner: {kind: gaussian_process, covariance: *linear}

  from_random_windows: [random_se_gp, random_linear_gp]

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
      every_seed: true
      corrections: [none]
      sampled_share: 0.05
    logitboost:
      <<: &sigmoid {every_seed: true, corrections: [sigmoid], sampled_share: 1}
      label: LogitBoost
      scan: logitboost
    se_gp: {label: SE-GP, scan: se_gp, corrections: [none], sampled_share: 0.001, shards: 8}
    linear_gp:
      <<: &own {every_seed: true, corrections: [none], sampled_share: 0.001}
      label: Linear GP
      scan: linear_gp
    linear_svm: {<<: *sigmoid, label: Linear SVM, scan: linear_svm}
    rvm: {<<: *own, label: RVM, scan: rvm}
    modified_adaboost:
      <<: *sigmoid
      label: AdaBoost with test drift
      scan: adaboost
      modified: true
      variant: true
      sampled_share: 0
    random_se_gp:
      <<: &random {variant: true, every_seed: true, corrections: [none], sampled_share: 0}
      label: SE-GP on random windows
      scan: random_se_gp
    random_linear_gp: {<<: *random, label: Linear GP on random windows, scan: random_linear_gp}

  demo:
    models:
      se_gp: {training_size: 256, new_negatives: 48, scenes: 3}
      linear_gp: {scenes: 8}
      linear_svm: {scenes: 8}
      rvm: {scenes: 3, learner: {lengths: [0.5, 1]}}
    detectors:
      se_gp: {shards: 1}
