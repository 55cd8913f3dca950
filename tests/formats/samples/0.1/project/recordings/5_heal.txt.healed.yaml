# Healed steps. They are not replayed until "taskwalk review" accepts them.
format: 1
task: 5_heal.txt
steps:
  - platform: browser
    action: Click the "Add item" button
    rules: 1e88bb0cdef3
    parts:
      - sentence: Click the "Add item" button
        do:
          - Click the "Add" button
