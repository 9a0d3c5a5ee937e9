# pedlab's settings. The experiments and sections are checked against their `$defs` once their rows
# are in full. `parts.schema.json` adds a definition for each role of a part, such as `Features`.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  data: {type: string}
  dataset: {type: string}
  seeds: {type: array, uniqueItems: true, items: &seed {type: integer, minimum: 0}}
  shards: {type: [integer, "null"], minimum: 1, maximum: 256}
  runs: {type: array, items: {type: [integer, string]}}
  scale: &share {type: number, exclusiveMinimum: 0, maximum: 1}
  datasets:
    type: object
    propertyNames:
      <<: &name {type: string, pattern: "^[A-Za-z][A-Za-z0-9_]*$"}
      not: {enum: [demo, published, redrawn]}
    additionalProperties:
      <<: &closed {type: object, additionalProperties: false}
      required: [reader, folder]
      properties:
        reader: {$ref: "#/$defs/Reader"}
        folder: {type: string}
        train: &patterns {type: array, minItems: 1, items: {type: string}}
        test: *patterns
        shards: {type: integer, minimum: 1, maximum: 256}
        addresses: {type: array, items: {type: string}}
        parts: &mappings {type: object, additionalProperties: {type: object}}
  experiments:
    <<: *mappings
    propertyNames: &model_name {<<: *name, not: {enum: [best, best_cameras, cameras, camera_trials, fairtrain, fairtrain_costs, fairtrain_readings, introspective, data, logs]}}
  detections:
    type: object
    propertyNames: *model_name
    additionalProperties:
      <<: *closed
      required: [dataset, path]
      properties:
        dataset: {type: string}
        path: {type: string}
        format: {enum: [csv, caltech, mot, coco, yolo, crowdhuman]}
        person_class: {type: [string, integer]}
        height_scale: {type: number, exclusiveMinimum: 0}
        box_format: {enum: [xywh, xyxy, cxcywh, yxyx, xxyy, yxhw, yxwh, xyhw]}
        score_column: {type: integer, minimum: 1}
        image_ids: {enum: [id, stem, frame, position, name, id+1, stem+1, frame+1, position+1, id-1, stem-1, frame-1, position-1]}
  best: &section {type: object, properties: {rows: *mappings, defaults: {type: object}, demo: {type: object}}}
  fairtrain: *section
  readings:
    <<: *closed
    properties:
      seeds: {type: array, minItems: 1, uniqueItems: true, items: *seed}
      rows: {type: array, minItems: 2, maxItems: 2, items: {type: string}}
      plainest: {type: object}
      cameras: {type: string}
      frame_step: {type: integer, minimum: 1}
      forest: {type: object, properties: {kind: {const: random_forest}}}
      choices:
        type: object
        additionalProperties:
          <<: *closed
          required: [about, within_text, step, changes]
          properties:
            about: {type: string}
            within_text: {type: boolean}
            step: {enum: [selection, cascade, rejectors, suppression]}
            changes: {type: object}
            confounded_with: {type: array, items: {type: string}}
  cameras:
    <<: *closed
    properties:
      folder: {type: string}
      labels: {type: string}
      start: {type: string}
      least_height: {type: number, minimum: 0}
      rows: &camera_rows
        type: object
        propertyNames: *name
        additionalProperties:
          <<: *closed
          required: [about, seeds]
          properties:
            about: {type: string}
            seeds: {type: array, minItems: 1, uniqueItems: true, items: *seed}
            method: {enum: [adapted, model_labelled, scratch, labeller]}
            confident: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
            settings: {type: object}
      trials: *camera_rows
  introspective: {type: object}
  demo:
    <<: *closed
    properties:
      seeds: {type: array, uniqueItems: true, items: *seed}
      scale: *share
      drawing:
        <<: *closed
        properties:
          seed: *seed
          train_scenes: &count {type: integer, minimum: 1}
          cropped_scenes: *count
          empty_scenes: *count
          test_scenes: *count

$defs:
  experiments:
    additionalProperties:
      <<: *closed
      properties:
        <<: &cascade
          features: {$ref: "#/$defs/Features"}
          random_negatives:
            {<<: *closed, required: [negatives, per_image], properties: {negatives: *count, per_image: *count}}
          training: {<<: &part {type: object, required: [kind]}, properties: {kind: {enum: [mining, growing]}}}
          classifier: {type: [object, "null"], required: [kind], properties: {kind: {pattern: ":"}}}
          suppression: &suppression {$ref: "#/$defs/Suppression"}
        parent: *name
        about: {type: string}
        seeds: &seeds {type: array, minItems: 1, uniqueItems: true, items: *seed}
        calibration_share: &part_share {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}

  best:
    <<: *closed
    properties:
      seeds: *seeds
      validation_share: *part_share
      cascades:
        <<: &named {type: object, propertyNames: &word {type: string, pattern: "^\\w+$"}}
        additionalProperties:
          <<: *closed
          required: [features, random_negatives, training, classifier, suppression]
          properties: {<<: *cascade, classifier: {type: "null"}, collages: {<<: *part, properties: {kind: {enum: [collages]}}}}
      reviews: {<<: *named, additionalProperties: {<<: *part, properties: {kind: {enum: [reviewing]}}}}
      shipped: *word
      compared: {type: array, uniqueItems: true, items: *word}
      rows:
        <<: *named
        additionalProperties:
          <<: *closed
          required: [about]
          properties:
            parent: *word
            about: {type: string}
            cascade: *word
            review: {type: [string, "null"]}
            regression: {type: boolean}
            densities: {type: array, minItems: 1, items: &positive {type: number, exclusiveMinimum: 0}}
            aspect: *positive
            every_seed: {type: boolean}
            evidence: {type: array, minItems: 1, uniqueItems: true, items: {enum: [review, coarse, scan, size]}}
            suppression: *suppression

  fairtrain:
    <<: *closed
    properties:
      seeds: *seeds
      seed: *seed
      holdout: {<<: *closed, properties: {people: *part_share, background: *part_share}}
      features: {<<: *named, additionalProperties: {$ref: "#/$defs/Features"}}
      pools:
        <<: *named
        additionalProperties:
          <<: *closed
          required: [selection]
          properties: {selection: {<<: *part, properties: {kind: {enum: [instance_selection]}}}, more_people: {type: string}}
      cascades: {<<: *named, additionalProperties: {<<: *part, properties: {kind: {enum: [cascade]}}}}
      optimisers: {<<: *named, additionalProperties: {<<: *part, properties: {kind: {enum: [em, noisy_em]}}}}
      learners: {<<: *named, additionalProperties: {$ref: "#/$defs/Learner"}}
      suppression: *suppression
      threshold: *part_share
      thresholds: {type: array, minItems: 2, items: *part_share}
      only: {type: object, additionalProperties: {type: array, items: *word}}
      shipped: *word
      rows:
        <<: *named
        additionalProperties:
          <<: *closed
          properties:
            parent: *word
            about: {type: string}
            features: *word
            pool: *word
            validation_size: {type: integer, minimum: 10}
            cascade: *word
            rejectors: {type: integer, minimum: 0}
            optimiser: *word
            learner: {type: [string, "null"]}
            edge_filter: {type: boolean}
            by_vote: {type: boolean}
            mean_score: {type: boolean}
            threshold: *part_share
            suppression: *suppression
            calibrated: {type: boolean}
            every_seed: {type: boolean}

  introspective:
    <<: *closed
    properties:
      experiment: *word
      from_random_windows: {type: array, uniqueItems: true, items: *word}
      models:
        type: object
        propertyNames: {<<: *word, not: {const: adaboost}}
        additionalProperties: {<<: *part, properties: {kind: {enum: [mining, growing]}}}
      detectors:
        <<: *named
        additionalProperties:
          <<: *closed
          required: [label, scan, corrections, sampled_share]
          properties:
            label: {type: string}
            scan: *word
            judge: *word
            corrections:
              type: array
              minItems: 1
              uniqueItems: true
              items:
                enum: [none, sigmoid, platt, isotonic, plain_platt, plain_isotonic, driftless_sigmoid]
            sampled_share: {type: number, minimum: 0, maximum: 1}
            modified: {type: boolean}
            variant: {type: boolean}
            every_seed: {type: boolean}
            shards: *count
          allOf:
            - description: A model's own probabilities take no correction.
              if: {anyOf: [{required: [judge]}, {properties: {corrections: {contains: {const: none}}}}]}
              then: {properties: {corrections: {const: [none]}}}
            - description: Only the unmodified AdaBoost has a hold-out model to fit corrections on.
              if:
                anyOf:
                  - {properties: {scan: {not: {const: adaboost}}}}
                  - {required: [modified], properties: {modified: {const: true}}}
              then: {properties: {corrections: {items: {enum: [none, sigmoid]}}}}
