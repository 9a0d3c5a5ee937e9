# The keys that each `kind` takes. A test keeps them equal to the fields of its class.

inria: {}

acf:
  height: &pixels {type: integer, minimum: 16, multipleOf: 4}
  width: *pixels
  person_height: {type: integer, minimum: 32}

adaboost:
  <<: &boosting
    trees: &count {type: integer, minimum: 1}
    depth: {type: integer, minimum: 1, maximum: 7}
    feature_share: &share {type: number, exclusiveMinimum: 0, maximum: 1}
    bins: {enum: [2, 4, 8, 16, 32, 64, 128, 256]}
    thinning: {type: number, minimum: 0}
  gini: {type: boolean}

real_adaboost:
  <<: *boosting
  shrinkage: *share

logitboost:
  <<: *boosting
  shrinkage: *share

mining:
  learner: {type: object, properties: {kind: {enum: [adaboost, real_adaboost, logitboost]}}}
  warm_up: {type: array, items: *count}
  new_negatives: *count
  per_image: *count
  kept_negatives: *count
  body_parts: {type: integer, minimum: 0}
  mining_drift: {type: number}
  final_drift: {type: number}

greedy_nms:
  overlap: *share
  merge: *share
