# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/02_counter.txt
steps:
  - platform: browser
    action: Put three chores on the list
    parts:
      - sentence: Put three chores on the list
        do:
          - Type "Wash dishes" into the "What needs to be done?" field
          - Press Enter
          - Type "Do laundry" into the "What needs to be done?" field
          - Press Enter
          - Type "Sweep floor" into the "What needs to be done?" field
          - Press Enter
        checks:
          - The "todo-list" list has 3 items
  - platform: browser
    action: Take note of how many items are left
    parts:
      - sentence: Take note of how many items are left
        do:
          - Remember the number in "{number} items left" as ${items_left}
  - platform: browser
    action: Mark one of them as done
    expected: The number of items left is one less than before
    parts:
      - sentence: Mark one of them as done
        do:
          - Tick the "Wash dishes" checkbox
      - sentence: The number of items left is one less than before
        claim: true
        checks:
          - The number in "{number} items left" comes to ${items_left} - 1
