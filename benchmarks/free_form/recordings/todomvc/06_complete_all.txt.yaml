# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/06_complete_all.txt
steps:
  - platform: browser
    action: Enter four different todos
    expected: Four rows, none of them ticked
    parts:
      - sentence: Enter four different todos
        do:
          - Type "Buy milk" into the "What needs to be done?" field
          - Press Enter
          - Type "Walk the dog" into the "What needs to be done?" field
          - Press Enter
          - Type "Pay rent" into the "What needs to be done?" field
          - Press Enter
          - Type "Read a book" into the "What needs to be done?" field
          - Press Enter
      - sentence: Four rows, none of them ticked
        claim: true
        checks:
          - The "todo-list" list has 4 items
          - Every checkbox in the "todo-list" list is unchecked
  - platform: browser
    action: Use the arrow beside the input box to complete them all
    expected: Every row is ticked and the counter is down to zero
    parts:
      - sentence: Use the arrow beside the input box to complete them all
        do:
          - Tick the "Mark all as complete" checkbox
      - sentence: Every row is ticked and the counter is down to zero
        claim: true
        checks:
          - Every checkbox in the "todo-list" list is checked
          - The number in "{number} items left" comes to 0
