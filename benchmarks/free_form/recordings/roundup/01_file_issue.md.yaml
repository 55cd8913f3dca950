# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/01_file_issue.md
steps:
  - platform: browser
    action: Go to the form for a new issue
    expected: An empty issue form opens
    parts:
      - sentence: Go to the form for a new issue
        do:
          - Click the "Create New" link in the "List of issues" form
      - sentence: An empty issue form opens
        claim: true
        checks:
          - The "Submit New Entry" button is shown
          - The "Title" field is empty
          - The "Change Note" field is empty
          - The "Priority" dropdown is "- no selection -"
        chosen:
          - The "Submit New Entry" button is shown
          - The "Priority" dropdown is "- no selection -"
  - platform: browser
    action: File a new bug about the printer with urgent priority
    expected: A message confirms the issue was created and gives its number, the same number as in the page heading
    parts:
      - sentence: File a new bug about the printer with urgent priority
        do:
          - Type "Printer is jammed" into the "Title" field
          - Select "urgent" from the "Priority" dropdown
          - Click the "Submit New Entry" button
      - sentence: A message confirms the issue was created and gives its number, the same number as in the page heading
        claim: true
        checks:
          - Text matching "issue {number} created" is shown
          - The number in "issue {number} created" comes to the number in "Issue{number} Editing"
        chosen:
          - Text matching "issue {number} created" is shown
