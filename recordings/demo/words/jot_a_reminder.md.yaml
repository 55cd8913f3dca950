# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: demo/words/jot_a_reminder.md
steps:
  - platform: browser
    action: Head over to the notes and remember how many there are
    rules: d2ecb7e73613
    parts:
      - sentence: Head over to the notes and remember how many there are
        do:
          - Click the "Notes" link
          - Remember the number of items in the "Saved notes" list as ${notes_before}
        checks:
          - The number of items in the "Saved notes" list comes to ${notes_before}
  - platform: browser
    action: Write a note about calling the plumber
    expected: The app confirms it, and there is one more note than before
    rules: d2ecb7e73613
    parts:
      - sentence: Write a note about calling the plumber
        do:
          - Type "Call the plumber" into the "Subject" field
          - Type "Ask about the leaking tap." into the "Details" field
          - Click the "Add note" button
      - sentence: The app confirms it, and there is one more note than before
        claim: true
        checks:
          - '"Note saved" is shown'
          - The number of items in the "Saved notes" list comes to ${notes_before} + 1
        chosen:
          - '"Note saved" is shown'
