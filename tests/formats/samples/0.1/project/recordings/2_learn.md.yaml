# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: 2_learn.md
steps:
  - platform: browser
    action: Put a mug in the cart
    expected: The shop confirms it
    rules: 1e88bb0cdef3
    parts:
      - sentence: Put a mug in the cart
        do:
          - Type "Mug" into the "Item" field
          - Click the "Add" button
      - sentence: The shop confirms it
        claim: true
        checks:
          - '"Added to your cart" is shown'
        chosen:
          - '"Added to your cart" is shown'
