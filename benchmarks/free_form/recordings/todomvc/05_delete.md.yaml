# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/05_delete.md
steps:
  - platform: browser
    action: The list contains Apples, Batteries and Candles
    parts:
      - sentence: The list contains Apples, Batteries and Candles
        do:
          - Type "Apples" into the "What needs to be done?" field
          - Press Enter
          - Type "Batteries" into the "What needs to be done?" field
          - Press Enter
          - Type "Candles" into the "What needs to be done?" field
          - Press Enter
        checks:
          - The "todo-list" list contains "Apples"
          - The "todo-list" list contains "Batteries"
          - The "todo-list" list contains "Candles"
  - platform: browser
    action: Get rid of Batteries using the little x on its row
    parts:
      - sentence: Get rid of Batteries using the little x on its row
        do:
          - Hover over the "Batteries" item
          - Click the "✖" button in the "Batteries" item
        checks:
          - No item in the "todo-list" list contains "Batteries"
  - platform: browser
    action: Look over what remains
    expected: Batteries is gone, and the other two are untouched
    parts:
      - sentence: Look over what remains
      - sentence: Batteries is gone, and the other two are untouched
        claim: true
        checks:
          - No item in the "todo-list" list contains "Batteries"
          - The "todo-list" list has 2 items
          - The first item in the "todo-list" list contains "Apples"
          - The second item in the "todo-list" list contains "Candles"
          - Every checkbox in the "todo-list" list is unchecked
