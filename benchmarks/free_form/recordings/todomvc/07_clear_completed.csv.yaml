# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/07_clear_completed.csv
steps:
  - platform: browser
    action: Add "Send invoice", "Renew passport" and "Fix the bike"
    parts:
      - sentence: Add "Send invoice", "Renew passport" and "Fix the bike"
        do:
          - Type "Send invoice" into the "What needs to be done?" field
          - Press Enter
          - Type "Renew passport" into the "What needs to be done?" field
          - Press Enter
          - Type "Fix the bike" into the "What needs to be done?" field
          - Press Enter
        checks:
          - The "todo-list" list contains "Send invoice"
          - The "todo-list" list contains "Renew passport"
          - The "todo-list" list contains "Fix the bike"
  - platform: browser
    action: Check off the first two
    expected: A button for clearing completed items appears and counts 2
    parts:
      - sentence: Check off the first two
        do:
          - Tick the "Send invoice" checkbox
          - Tick the "Renew passport" checkbox
        checks:
          - The "Send invoice" checkbox is checked
          - The "Renew passport" checkbox is checked
      - sentence: A button for clearing completed items appears and counts 2
        claim: true
        checks:
          - The "Clear completed (2)" button is shown
        chosen:
          - The "Clear completed (2)" button is shown
  - platform: browser
    action: Clear them
    expected: Only the bike todo remains and the button goes away
    parts:
      - sentence: Clear them
        do:
          - Click the "Clear completed" button
      - sentence: Only the bike todo remains and the button goes away
        claim: true
        checks:
          - The "todo-list" list has 1 item
          - The "todo-list" list contains "Fix the bike"
          - The "Clear completed" button is not shown
