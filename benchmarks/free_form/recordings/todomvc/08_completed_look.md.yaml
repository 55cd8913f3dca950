# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/08_completed_look.md
steps:
  - platform: browser
    action: Add "Wash the car" and "Mow the lawn"
    expected: Two todos in the list
    parts:
      - sentence: Add "Wash the car" and "Mow the lawn"
        do:
          - Type "Wash the car" into the "What needs to be done?" field
          - Press Enter
          - Type "Mow the lawn" into the "What needs to be done?" field
          - Press Enter
      - sentence: Two todos in the list
        claim: true
        checks:
          - The "todo-list" list has 2 items
          - The "todo-list" list contains "Wash the car"
          - The "todo-list" list contains "Mow the lawn"
  - platform: browser
    action: Complete the car one
    expected: Its text is greyed out with a line through it, while the lawn one looks normal
    parts:
      - sentence: Complete the car one
        do:
          - Tick the "Wash the car" checkbox
      - sentence: Its text is greyed out with a line through it, while the lawn one looks normal
        claim: true
        checks:
          - 'Judge: "Wash the car" is greyed out and struck through, while "Mow the lawn" is in normal dark text with no line through it'
