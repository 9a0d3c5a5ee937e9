$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of "Introspective Classification".
type: object
additionalProperties: false
required: [experiment, models, detectors]
properties:
  experiment: {$ref: "#/$defs/name"}
  models:
    type: object
    propertyNames: {$ref: "#/$defs/name", not: {const: adaboost}}
    additionalProperties:
      type: object
      required: [kind]
      properties:
        kind: {enum: [mining, growing]}
  detectors:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [label, scan, corrections, sampled_share]
      properties:
        label: {type: string}
        scan: {$ref: "#/$defs/name"}
        judge: {$ref: "#/$defs/name"}
        corrections:
          type: array
          minItems: 1
          uniqueItems: true
          items:
            enum: [none, sigmoid, platt, isotonic, plain_platt, plain_isotonic, driftless_sigmoid]
        sampled_share: {type: number, exclusiveMinimum: 0, maximum: 1}
        every_seed: {type: boolean}
        shards: {type: integer, minimum: 1}
      allOf:
        - description: A model's own probabilities take no correction.
          if: {anyOf: [{required: [judge]}, {properties: {corrections: {contains: {const: none}}}}]}
          then: {properties: {corrections: {const: [none]}}}
        - description: Only AdaBoost has a twin to fit corrections on.
          if: {properties: {scan: {not: {const: adaboost}}}}
          then: {properties: {corrections: {items: {enum: [none, sigmoid]}}}}
$defs:
  name: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_]*$"}
