# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/03_resolve.csv
steps:
  - platform: browser
    action: Logged in as admin
    parts:
      - sentence: Logged in as admin
        checks:
          - '"Hello, admin" is shown'
        chosen:
          - '"Hello, admin" is shown'
  - platform: browser
    action: Open the VPN issue
    expected: Its status is in-progress
    parts:
      - sentence: Open the VPN issue
        do:
          - Click the "VPN drops every hour" link in the "in-progress" row
      - sentence: Its status is in-progress
        claim: true
        checks:
          - The "Title" field contains "VPN"
          - The "Status" dropdown is "in-progress"
  - platform: browser
    action: Mark it as resolved and save
    expected: The tracker confirms the edit
    parts:
      - sentence: Mark it as resolved and save
        do:
          - Select "resolved" from the "Status" dropdown
          - Click the "Submit Changes" button
      - sentence: The tracker confirms the edit
        claim: true
        checks:
          - Text matching "issue {number} status edited ok" is shown
        chosen:
          - Text matching "issue {number} status edited ok" is shown
  - platform: browser
    action: Go back to the Show All list
    expected: The VPN issue is not listed any more; the other four still are
    parts:
      - sentence: Go back to the Show All list
        do:
          - Click the "Show All" link
      - sentence: The VPN issue is not listed any more; the other four still are
        claim: true
        checks:
          - '"List of issues - Show All" is shown'
          - The first "List of issues - Show All" table in the "List of issues - Show All" section does not contain "VPN"
          - '"1..4 out of 4" is shown'
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Payroll export is empty"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Scanner feeds two pages at once"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Scanner driver is out of date"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Dark mode for the intranet"
        chosen:
          - '"List of issues - Show All" is shown'
          - '"1..4 out of 4" is shown'
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Payroll export is empty"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Scanner feeds two pages at once"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Scanner driver is out of date"
          - The first "List of issues - Show All" table in the "List of issues - Show All" section contains "Dark mode for the intranet"
