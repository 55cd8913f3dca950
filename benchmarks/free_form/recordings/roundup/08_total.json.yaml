# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/08_total.json
steps:
  - platform: browser
    action: User is signed in
    parts:
      - sentence: User is signed in
        checks:
          - The "Logout" link is shown
        chosen:
          - The "Logout" link is shown
  - platform: browser
    action: Show all issues and remember the total under the list
    parts:
      - sentence: Show all issues and remember the total under the list
        do:
          - Click the "Show All" link
          - Remember the number in "out of {number}" as ${total_before}
        checks:
          - '"List of issues - Show All" is shown'
          - The number in "out of {number}" comes to ${total_before}
        chosen:
          - '"List of issues - Show All" is shown'
  - platform: browser
    action: Raise a feature request for a second monitor
    parts:
      - sentence: Raise a feature request for a second monitor
        do:
          - Click the "Create New" link in the "List of issues - Show All" form
          - Type "Second monitor" into the "Title" field
          - Select "feature" from the "Priority" dropdown
          - Click the "Submit New Entry" button
        checks:
          - Text matching "issue {number} created" is shown
        chosen:
          - Text matching "issue {number} created" is shown
  - platform: browser
    action: Return to the list of all issues
    expected: The total has gone up by one
    parts:
      - sentence: Return to the list of all issues
        do:
          - Click the "Show All" link
      - sentence: The total has gone up by one
        claim: true
        checks:
          - The number in "out of {number}" comes to ${total_before} + 1
