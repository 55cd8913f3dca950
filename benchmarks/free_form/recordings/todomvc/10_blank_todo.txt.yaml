# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/10_blank_todo.txt
steps:
  - platform: browser
    action: Add any todo
    expected: Counter reads 1 item left
    parts:
      - sentence: Add any todo
        do:
          - Type "Buy milk" into the "What needs to be done?" field
          - Press Enter
      - sentence: Counter reads 1 item left
        claim: true
        checks:
          - '"1 item left" is shown'
  - platform: browser
    action: Try to add another one made of nothing but spaces
    expected: Nothing gets added, there is still just the one row
    parts:
      - sentence: Try to add another one made of nothing but spaces
        do:
          - Type "   " into the "What needs to be done?" field
          - Press Enter
      - sentence: Nothing gets added, there is still just the one row
        claim: true
        checks:
          - The "todo-list" list has 1 item
          - The "todo-list" list contains "Buy milk"
