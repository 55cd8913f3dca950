# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/07_assign.csv
steps:
  - platform: browser
    action: Bring up the issues that nobody is assigned to
    parts:
      - sentence: Bring up the issues that nobody is assigned to
        do:
          - Click the "Show Unassigned" link
        checks:
          - '"List of issues - Show Unassigned" is shown'
        chosen:
          - '"List of issues - Show Unassigned" is shown'
  - platform: browser
    action: Open whichever of them has the highest priority
    parts:
      - sentence: Open whichever of them has the highest priority
        do:
          - 'Ask the model: Open whichever of them has the highest priority'
        checks:
          - Text matching "Issue{number} Editing" is shown
        chosen:
          - Text matching "Issue{number} Editing" is shown
  - platform: browser
    action: Assign it to maria and save
    expected: The change is confirmed and the issue shows maria as assignee
    parts:
      - sentence: Assign it to maria and save
        do:
          - Select "maria" from the "Assigned To" dropdown
          - Click the "Submit Changes" button
      - sentence: The change is confirmed and the issue shows maria as assignee
        claim: true
        checks:
          - Text matching "issue {number} {text} edited ok" is shown
          - The "Assigned To" dropdown is "maria"
        chosen:
          - Text matching "issue {number} {text} edited ok" is shown
