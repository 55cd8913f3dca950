# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/03_active_filter.csv
steps:
  - platform: browser
    action: Create todos for Pay rent / Call the dentist / Book flights
    expected: All three are listed
    parts:
      - sentence: Create todos for Pay rent / Call the dentist / Book flights
        do:
          - Type "Pay rent" into the "What needs to be done?" field
          - Press Enter
          - Type "Call the dentist" into the "What needs to be done?" field
          - Press Enter
          - Type "Book flights" into the "What needs to be done?" field
          - Press Enter
      - sentence: All three are listed
        claim: true
        checks:
          - The "todo-list" list contains "Pay rent"
          - The "todo-list" list contains "Call the dentist"
          - The "todo-list" list contains "Book flights"
  - platform: browser
    action: Finish the dentist one
    expected: Footer says 2 items left
    parts:
      - sentence: Finish the dentist one
        do:
          - Tick the "Call the dentist" checkbox
      - sentence: Footer says 2 items left
        claim: true
        checks:
          - '"2 items left" is shown'
  - platform: browser
    action: Switch to the active items only
    expected: Rent and flights are still there but the dentist todo is not
    parts:
      - sentence: Switch to the active items only
        do:
          - Click the "Active" link
      - sentence: Rent and flights are still there but the dentist todo is not
        claim: true
        checks:
          - The "todo-list" list contains "Pay rent"
          - The "todo-list" list contains "Book flights"
          - No item in the "todo-list" list contains "Call the dentist"
