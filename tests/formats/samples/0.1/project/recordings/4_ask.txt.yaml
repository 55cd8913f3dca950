# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: 4_ask.txt
steps:
  - platform: browser
    action: Redeem a voucher
    expected: '"Shop" is shown'
    rules: 1e88bb0cdef3
    parts:
      - sentence: Redeem a voucher
        do:
          - Type "SPRING" into the "Item" field
