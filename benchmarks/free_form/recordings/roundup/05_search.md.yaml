# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/05_search.md
steps:
  - platform: browser
    action: Look up "scanner" with the search box at the top of the page
    expected: There are results, and every one has scanner in its title
    parts:
      - sentence: Look up "scanner" with the search box at the top of the page
        do:
          - Type "scanner" into the "Search" field
          - Click the "Search" button
      - sentence: There are results, and every one has scanner in its title
        claim: true
        checks:
          - The first "List of issues" table in the "List of issues" section has at least 1 item
          - Every value in the "Title" column contains "scanner"
  - platform: browser
    action: Now search for a nonsense word
    expected: No issues are listed
    parts:
      - sentence: Now search for a nonsense word
        do:
          - Type "zxqwvblorp" into the "Search" field
          - Click the "Search" button
      - sentence: No issues are listed
        claim: true
        checks:
          - The first "List of issues" table in the "List of issues" section has 0 items
