# How far FairTrain's verdicts depend on what the paper leaves open. See docs/fairtrain.md.
readings:
  seeds: [0, 1, 2]
  rows: [run2, run6_recall]
  # Each folder in this one, under `data`, is a COCO export whose training frames validate.
  cameras: cameras
  frame_step: 2

  # What sets those rows back to the plainest reading.
  plainest:
    selection: {on_people: 0, even_scales: false}
    cascade: {most_dropped: 1, spare_parents: 4}
    mean_score: false
    suppression: {mean_score: false}

  # A reading makes some of these choices. The plainest makes none.
  choices:
    on_people:
      about: A quarter of the negatives lie on people
      within_text: true
      step: selection
      changes: {on_people: 0.25}
    nearest_person:
      about: Similarity is to the nearest positive
      within_text: true
      step: selection
      changes: {nearest_person: true}
    even_scales:
      about: Negatives come evenly from all scales
      within_text: true
      step: selection
      changes: {even_scales: true}
      confounded_with: [on_people, nearest_person]
    lax_rejectors:
      about: A rejector drops at most 70% of its negatives
      within_text: true
      step: cascade
      changes: {most_dropped: 0.7}
    more_parents:
      about: Bootstrapping splices ten times as many parents
      within_text: true
      step: cascade
      changes: {spare_parents: 40}
      confounded_with: [nearest_person, lax_rejectors]
    by_vote:
      about: The threshold is a share of the vote
      within_text: true
      step: rejectors
      changes: {by_vote: true}
    all_stages:
      about: Survivors rank by the mean score of all stages
      within_text: true
      step: rejectors
      changes: {mean_score: true}
    union:
      about: t-NMS groups by intersection over union
      within_text: true
      step: suppression
      changes: {of_union: true}
    group_mean:
      about: A group scores the mean of its best three
      within_text: true
      step: suppression
      changes: {mean_score: true}
    height:
      about: Taller windows gain 1.7 ln(height)
      within_text: false
      step: suppression
      changes: {height_weight: 1.7}
    greedy:
      about: Greedy NMS follows t-NMS
      within_text: false
      step: suppression
      changes: {then: {kind: greedy_nms}}

  # The control fits this, and the first stage's AdaBoost, with our code and with OpenCV's.
  forest: {kind: random_forest, trees: 100, max_depth: 24, features_per_node: 51}
