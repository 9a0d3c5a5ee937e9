# FairTrain. docs/fairtrain.md gives the reason for each choice that the paper leaves open.
fairtrain:
  seeds: [0, 1, 2]
  holdout: {people: 0.2, background: 0.1}

  # The edge filter's two measures come last.
  features:
    hog: {kind: joined, parts: [{kind: hog}, {kind: edges}]}
    lbp: {kind: joined, parts: [&lbp {kind: lbp, box: 2, tolerance: 5, colour: true}, {kind: edges}]}
    hog_lbp: {kind: joined, parts: [{kind: hog}, *lbp, {kind: edges}]}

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

  optimisers:
    em_adaboost: &em
      kind: em
      learner: {kind: adaboost, trees: 256, feature_share: 0.03125, bins: 32, thinning: 4}
      objective: {kind: window_lamr}
      iterations: 5000
      max_samples: 12000
    uniform: {<<: *em, uniform: true}
    noisy: {<<: *em, kind: noisy_em}
    noisy_out_of_bag: {<<: *em, kind: noisy_em, weighting: out_of_bag}
    em_forest: &em_forest
      <<: *em
      validation_bins: 32
      learner:
        kind: random_forest
        trees: 32
        features_per_node: 32
        features_per_tree: 128
        min_split: 10
        bins: 32
        out_of_bag: false
    em_cascade: {<<: *em_forest, iterations: 1000}

  learners:
    adaboost: {kind: adaboost, trees: 256, feature_share: 0.0625, bins: 64}
    forest: {kind: forest_grid, trees: [100, 200], max_depth: [12, 24], features_per_node: [24, 51], features_per_tree: 256}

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
    every_seed: true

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
    lbp: {<<: *full, validation_size: 300000, features: lbp, every_seed: false}
    hog_lbp: {<<: *full, validation_size: 300000, features: hog_lbp, every_seed: false}

    fig2_a: &fig2 {cascade: fig2, rejectors: 0, validation_size: 15000, every_seed: false}
    fig2_b: {<<: *fig2, validation_size: 30000}
    fig2_c: {<<: *fig2, validation_size: 60000}
    fig2_d: {<<: *fig2, validation_size: 100000}
    fig2_e: {<<: *fig2, validation_size: 140000}
    fig2_f: {<<: *fig2, validation_size: 180000}

    # A row that says what it is `about` appears among the ablations, beside its `parent`.
    repaired_hog:
      about: Run 6 with a weight on height, and with greedy NMS after groups by union
      parent: run6_recall
      suppression: {height_weight: 1.7, of_union: true, then: {kind: greedy_nms}}
    no_height: {about: "Repaired, without the weight on height", parent: repaired_hog, suppression: {height_weight: 0}}
    no_greedy: {about: "Repaired, without greedy NMS and the union", parent: repaired_hog, suppression: {of_union: false, then: null}}
    repaired_lbp: {about: "Repaired, with LBP", parent: repaired_hog, features: lbp}
    repaired_hog_lbp: {about: "Repaired, with HOG and LBP", parent: repaired_hog, features: hog_lbp}
    repaired_plain: {about: "Repaired, with run 2's plain cascade", parent: repaired_hog, cascade: baseline}

    balanced_hog_lbp: {about: "Run 6 with HOG and LBP", parent: run6_recall, features: hog_lbp}
    plain_hog_lbp: {about: "The same with run 2's plain cascade", parent: balanced_hog_lbp, cascade: baseline}
    spliced: {about: "Run 4 without EM, which is run 1 with splicing", parent: run1, cascade: recall}
    forest_alone: {about: "Run 7, with survivors ranked by the forest alone", parent: run7_recall, mean_score: false}
    em_alone: {about: "The same after EM, as in run 8", parent: forest_alone, optimiser: em_cascade}
    uniform: {about: "Run 4 with uniform weights, the best of as many draws", parent: run4, optimiser: uniform, every_seed: false}
    em_model: {about: "Run 8 with EM's own best forest, not refitted", parent: run8_recall, learner: null, every_seed: false}
    unfiltered: {about: "Run 7 without the edge filter", parent: run7_recall, edge_filter: false, every_seed: false}
    noisy: {about: "Run 4 with a tenth of the labels flipped", parent: run4, optimiser: noisy, every_seed: false}
    out_of_bag: {about: "The same, weighed out of bag", parent: noisy, optimiser: noisy_out_of_bag}

  # By data set, the rows to run. Without an entry, all are.
  only: {}
  shipped: repaired_hog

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
