# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: demo/words/do_a_sum.csv
steps:
  - platform: browser
    action: Bring up the calculator
    rules: d2ecb7e73613
    parts:
      - sentence: Bring up the calculator
        do:
          - Click the "Calculator" link
        checks:
          - The "Equals" button is shown
        chosen:
          - The "Equals" button is shown
  - platform: browser
    action: Work out 256 times 128
    expected: The right answer comes up
    rules: d2ecb7e73613
    parts:
      - sentence: Work out 256 times 128
        do:
          - Click the "2" button
          - Click the "5" button
          - Click the "6" button
          - Click the "Multiply" button
          - Click the "1" button
          - Click the "2" button
          - Click the "8" button
          - Click the "Equals" button
      - sentence: The right answer comes up
        claim: true
        checks:
          - '"Result" comes to 256 * 128'
