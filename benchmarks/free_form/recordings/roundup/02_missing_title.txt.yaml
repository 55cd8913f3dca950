# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/02_missing_title.txt
steps:
  - platform: browser
    action: Start a new issue and pick any priority, but leave the title blank
    parts:
      - sentence: Start a new issue and pick any priority, but leave the title blank
        do:
          - Click the "Create New" link in the "List of issues" form
          - Select "bug" from the "Priority" dropdown
        checks:
          - '"New Issue Editing" is shown'
          - The "Priority" dropdown is "bug"
          - The "Title" field is empty
        chosen:
          - '"New Issue Editing" is shown'
  - platform: browser
    action: Try to submit it
    expected: User stays on the form and gets an error saying that the title is required
    parts:
      - sentence: Try to submit it
        do:
          - Click the "Submit New Entry" button
      - sentence: User stays on the form and gets an error saying that the title is required
        claim: true
        checks:
          - The "Submit New Entry" button is shown
          - '"Error: Required issue property title not supplied" is shown'
        chosen:
          - The "Submit New Entry" button is shown
          - '"Error: Required issue property title not supplied" is shown'
