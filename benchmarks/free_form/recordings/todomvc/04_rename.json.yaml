# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: todomvc/04_rename.json
steps:
  - platform: browser
    action: Create a todo with the original text
    data: 9d56e9a2cccc
    parts:
      - sentence: Create a todo with the original text
        do:
          - Type "${Original text}" into the "What needs to be done?" field
          - Press Enter
        checks:
          - The "todo-list" list contains "${Original text}"
  - platform: browser
    action: Edit it to the new text and save
    expected: The list shows the new wording
    data: 9d56e9a2cccc
    parts:
      - sentence: Edit it to the new text and save
        do:
          - Double-click "${Original text}"
          - Type "${New text}" into the field in the "todos" list
          - Press Enter
      - sentence: The list shows the new wording
        claim: true
        checks:
          - The "todo-list" list contains "${New text}"
  - platform: browser
    action: Refresh the browser
    expected: The change was kept
    data: 9d56e9a2cccc
    parts:
      - sentence: The change was kept
        claim: true
        checks:
          - The "todo-list" list contains "${New text}"
          - The "todo-list" list does not contain "${Original text}"
