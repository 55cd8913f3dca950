# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/09_cancel_edit.json
steps:
  - platform: browser
    action: Add a todo called Team lunch
    parts:
      - sentence: Add a todo called Team lunch
        do:
          - Type "Team lunch" into the "What needs to be done?" field
          - Press Enter
        checks:
          - The "todo-list" list contains "Team lunch"
  - platform: browser
    action: Start editing it and type something else over the text, without saving
    parts:
      - sentence: Start editing it and type something else over the text, without saving
        do:
          - Double-click "Team lunch"
          - Type "Board meeting" into the field in the "todos" list
        checks:
          - The field in the "todos" list is "Board meeting"
  - platform: browser
    action: Back out with the Esc key
    expected: Edit mode closes and the todo still reads Team lunch
    parts:
      - sentence: Back out with the Esc key
        do:
          - Press Escape
      - sentence: Edit mode closes and the todo still reads Team lunch
        claim: true
        checks:
          - The field in the "todos" list is not shown
          - The "todo-list" list contains "Team lunch"
