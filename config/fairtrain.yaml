# FairTrain. docs/fairtrain.md gives the reason for each choice that the paper leaves open.
fairtrain:
  seeds: [0, 1, 2]
  holdout: {people: 0.2, background: 0.1}

  # The edge filter's two measures come last.
  features:
    hog: {kind: joined, parts: [{kind: hog}, {kind: edges}]}
    lbp: {kind: joined, parts: [{kind: lbp}, {kind: edges}]}
    hog_lbp: {kind: joined, parts: [{kind: hog}, {kind: lbp}, {kind: edges}]}

  pools:
    paper:
      selection: &selection
        kind: instance_selection
        negatives: 150000
        near_copies: 16
        dropped_share: 0.6
        even_scales: true
        on_people: 0.25
    pets:
      selection: *selection
      more_people: pets
    mined:
      selection:
        <<: *selection
        negatives: 90000
        mining:
          kind: mining
          learner: {kind: adaboost, trees: 1, bins: 64}  # its last round is not used
          warm_up: [32, 128, 384]
          new_negatives: 20000
          per_image: 25
          kept_negatives: 100000
          body_parts: 2000
          mining_drift: 0.02
          final_drift: 0

  cascades:
    lamr: &cascade
      kind: cascade
      objective: {kind: window_lamr}
      learner: {kind: adaboost, trees: 256, feature_share: 0.0625, bins: 64}
      added_trees: 64
      training_size: 12000
      most_dropped: 0.7
      spare_parents: 40
    recall: {<<: *cascade, objective: {kind: recall}}
    baseline: {<<: *cascade, balanced: false}
    fig2: {<<: *cascade, balanced: false, training_size: 10000}
    wide:
      <<: *cascade
      objective: {kind: recall, true_negative_weight: 0.1}
      balanced: false
      training_size: 40000
      min_negatives: 50000
      rounds: 1

  optimisers:
    em_adaboost: &em
      kind: em
      learner: {kind: adaboost, trees: 256, feature_share: 0.03125, bins: 32, thinning: 4}
      objective: {kind: window_lamr}
      iterations: 5000
      max_samples: 12000
    uniform: {<<: *em, uniform: true}
    em_forest:
      <<: *em
      learner: &small_forest
        {kind: random_forest, trees: 32, features_per_node: 32, features_per_tree: 128, min_split: 10, bins: 32}
    em_cascade: {<<: *em, learner: *small_forest, iterations: 1000}

  learners:
    adaboost: {kind: adaboost, trees: 256, feature_share: 0.0625, bins: 64}
    forest: {kind: forest_grid, trees: [100, 200], max_depth: [12, 24], features_per_node: [24, 51], features_per_tree: 256}
    deep: {kind: real_adaboost, trees: 768, depth: 5, shrinkage: 0.3, bins: 64}

  suppression: {kind: threshold_nms, overlap: 0.6, best: 3, mean_score: true}
  threshold: 0.58
  thresholds: [0.3, 0.4, 0.5, 0.55, 0.58, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]

  # Without a `learner`, a row's final classifier is the one that its `optimiser` ends with.
  defaults:
    features: hog
    pool: paper
    validation_size: 180000
    cascade: recall
    rejectors: 5
    optimiser: bootstrapped
    edge_filter: true
    by_vote: false
    mean_score: true

  rows:
    run1: {cascade: baseline, rejectors: 0}
    run2: {cascade: baseline}
    run3: {cascade: baseline, pool: pets, validation_size: 160000}
    run4: {rejectors: 0, optimiser: em_adaboost, learner: adaboost}
    run5: {rejectors: 0, optimiser: em_forest, learner: forest}
    run6_lamr: {cascade: lamr}
    run6_recall: {}
    run7_lamr: {learner: forest, cascade: lamr}
    run7_recall: {learner: forest}
    run8_recall: &full {optimiser: em_cascade, learner: forest}
    run8_lamr: {<<: *full, cascade: lamr}
    run9_lamr: {<<: *full, validation_size: 220000, cascade: lamr}
    run9_recall: {<<: *full, validation_size: 220000}
    run10_lamr: {<<: *full, validation_size: 250000, cascade: lamr}
    run10_recall: {<<: *full, validation_size: 250000}
    run11_lamr: {<<: *full, validation_size: 300000, cascade: lamr}
    run11_recall: {<<: *full, validation_size: 300000}
    run12_lamr: {<<: *full, validation_size: 220000, rejectors: 6, cascade: lamr}
    run12_recall: {<<: *full, validation_size: 220000, rejectors: 6}
    lbp: {<<: *full, validation_size: 300000, features: lbp}
    hog_lbp: {<<: *full, validation_size: 300000, features: hog_lbp}

    fig2_a: &fig2 {cascade: fig2, rejectors: 0, validation_size: 15000}
    fig2_b: {<<: *fig2, validation_size: 30000}
    fig2_c: {<<: *fig2, validation_size: 60000}
    fig2_d: {<<: *fig2, validation_size: 100000}
    fig2_e: {<<: *fig2, validation_size: 140000}
    fig2_f: {<<: *fig2, validation_size: 180000}

    # A row that says what it is `about` appears among the ablations, beside its `parent`.
    uniform: {about: "Run 4 with uniform weights, the best of as many draws", parent: run4, optimiser: uniform}
    spliced: {about: "Run 4 without EM, which is run 1 with splicing", parent: run1, cascade: recall}
    em_model: {about: "Run 8 with EM's own best forest, not refitted", parent: run8_recall, learner: null}
    unfiltered: {about: "Run 7 without the edge filter", parent: run7_recall, edge_filter: false}
    mined_run8: {about: "Run 8 on a pool mined from whole images", parent: run8_recall, pool: mined}
    mined_run2: {about: "Run 2 on the mined pool", parent: run2, pool: mined}
    deep: {about: "One rejector, then 768 trees of depth 5 on 40,000 unspliced samples", parent: run2, cascade: wide, rejectors: 1, learner: deep}
    mined_hog: {about: "Row deep on the mined pool", parent: deep, pool: mined}
    mined_hog_lbp: {about: "Row deep on the mined pool, with HOG and LBP", parent: mined_hog, features: hog_lbp}

  # By data set, the rows to run. Without an entry, all are.
  only: {}
  shipped: mined_hog

  demo:
    pools:
      paper: &small_pool {selection: {negatives: 4000}}
      pets: *small_pool
    optimisers:
      em_cascade: {iterations: 20}
    defaults: {rejectors: 2, validation_size: 4000}
    rows:
      run11_recall: {validation_size: 6000}
      fig2_a: {validation_size: 2000}
      fig2_f: {validation_size: 4000}
    only:
      inria: [run2, run3, run6_lamr, run8_lamr, run11_recall, fig2_a, fig2_f]
      caltech: [run11_recall]
