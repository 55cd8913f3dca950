# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/09_profile.md
steps:
  - platform: browser
    action: Go to your own user details
    data: d2862d51cbc6
    parts:
      - sentence: Go to your own user details
        do:
          - Click the "Your Details" link
        checks:
          - The "Login Name" field is "admin"
          - '"Hello, admin" is shown'
        chosen:
          - The "Login Name" field is "admin"
          - '"Hello, admin" is shown'
  - platform: browser
    action: Fill in the phone and organisation, and save
    expected: The save is confirmed
    data: d2862d51cbc6
    parts:
      - sentence: Fill in the phone and organisation, and save
        do:
          - Type "${Phone}" into the "Phone" field
          - Type "${Organisation}" into the "Organisation" field
          - Click the "Submit Changes" button
      - sentence: The save is confirmed
        claim: true
        checks:
          - Text matching "user {number} {text} edited ok" is shown
        chosen:
          - Text matching "user {number} {text} edited ok" is shown
  - platform: browser
    action: Leave the page and come back to your details
    expected: Both values are there exactly as entered
    data: d2862d51cbc6
    parts:
      - sentence: Leave the page and come back to your details
        do:
          - Click the "Show All" link
          - Click the "Your Details" link
      - sentence: Both values are there exactly as entered
        claim: true
        checks:
          - The "Phone" field is "${Phone}"
          - The "Organisation" field is "${Organisation}"
