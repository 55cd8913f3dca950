# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/06_comment.txt
steps:
  - platform: browser
    action: Find the issue about the scanner feeding two pages and open it
    data: 65024e254fbb
    parts:
      - sentence: Find the issue about the scanner feeding two pages and open it
        do:
          - Click the "Scanner feeds two pages at once" link in the "admin" row
        checks:
          - The "Title" field is "Scanner feeds two pages at once"
        chosen:
          - The "Title" field is "Scanner feeds two pages at once"
  - platform: browser
    action: Leave the comment on it
    expected: The comment appears in full under Messages with admin as its author, and the status has moved to chatting
    data: 65024e254fbb
    parts:
      - sentence: Leave the comment on it
        do:
          - Type "${Comment}" into the "Change Note" field
          - Click the "Submit Changes" button
      - sentence: The comment appears in full under Messages with admin as its author, and the status has moved to chatting
        claim: true
        checks:
          - The second "Issue2 Editing" table in the "Issue2 Editing" section contains "${Comment}"
          - 'The second "Issue2 Editing" table in the "Issue2 Editing" section contains "Author: admin"'
          - The "Status" dropdown is "chatting"
        chosen:
          - 'The second "Issue2 Editing" table in the "Issue2 Editing" section contains "Author: admin"'
