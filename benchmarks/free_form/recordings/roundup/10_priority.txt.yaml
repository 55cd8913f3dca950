# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/10_priority.txt
steps:
  - platform: browser
    action: Open the dark mode request
    parts:
      - sentence: Open the dark mode request
        do:
          - Click the "Dark mode for the intranet" link
        checks:
          - The "Title" field is "Dark mode for the intranet"
        chosen:
          - The "Title" field is "Dark mode for the intranet"
  - platform: browser
    action: Bump its priority up to critical and submit
    parts:
      - sentence: Bump its priority up to critical and submit
        do:
          - Select "critical" from the "Priority" dropdown
          - Click the "Submit Changes" button
        checks:
          - Text matching "issue {number} priority edited ok" is shown
          - The "Priority" dropdown is "critical"
        chosen:
          - Text matching "issue {number} priority edited ok" is shown
  - platform: browser
    action: Check the Show All list
    expected: Dark mode now sits in the critical group along with the payroll issue, and there is no wish group left
    parts:
      - sentence: Check the Show All list
        do:
          - Click the "Show All" link
      - sentence: Dark mode now sits in the critical group along with the payroll issue, and there is no wish group left
        claim: true
        checks:
          - '"critical" comes before "Dark mode for the intranet"'
          - '"Dark mode for the intranet" comes before "urgent"'
          - '"critical" comes before "Payroll export is empty"'
          - '"Payroll export is empty" comes before "urgent"'
          - '"wish" is not shown'
        chosen:
          - '"critical" comes before "Dark mode for the intranet"'
          - '"Dark mode for the intranet" comes before "urgent"'
          - '"critical" comes before "Payroll export is empty"'
          - '"Payroll export is empty" comes before "urgent"'
