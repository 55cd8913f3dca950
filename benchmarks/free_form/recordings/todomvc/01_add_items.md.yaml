# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/01_add_items.md
steps:
  - platform: browser
    action: Add a couple of things to the list
    expected: Both show up, and the input box is empty again
    parts:
      - sentence: Add a couple of things to the list
        do:
          - Type "Buy milk" into the "What needs to be done?" field
          - Press Enter
          - Type "Walk the dog" into the "What needs to be done?" field
          - Press Enter
      - sentence: Both show up, and the input box is empty again
        claim: true
        checks:
          - The "todo-list" list contains "Buy milk"
          - The "todo-list" list contains "Walk the dog"
          - The "What needs to be done?" field is empty
  - platform: browser
    action: Add one more, "Water the plants"
    expected: It goes to the bottom of the list, under the other two
    parts:
      - sentence: Add one more, "Water the plants"
        do:
          - Type "Water the plants" into the "What needs to be done?" field
          - Press Enter
      - sentence: It goes to the bottom of the list, under the other two
        claim: true
        checks:
          - The "todo-list" list has 3 items
          - The third item in the "todo-list" list contains "Water the plants"
          - The "todo-list" list contains "Buy milk"
          - The "todo-list" list contains "Walk the dog"
