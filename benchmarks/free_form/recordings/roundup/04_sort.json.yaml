# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: roundup/04_sort.json
steps:
  - platform: browser
    action: Using the controls under the issue list, turn off grouping and sort by title, ascending
    expected: Issues are in alphabetical order of title
    parts:
      - sentence: Using the controls under the issue list, turn off grouping and sort by title, ascending
        do:
          - Select "- nothing -" from the "Group on:" dropdown
          - Select "title" from the "Sort on:" dropdown
          - Untick the "Descending:" checkbox in the "Sort on:" row
          - Click the "Redisplay" button
      - sentence: Issues are in alphabetical order of title
        claim: true
        checks:
          - The "Title" column is sorted in ascending order
  - platform: browser
    action: Flip the sort to descending
    expected: The titles now run from Z to A
    parts:
      - sentence: Flip the sort to descending
        do:
          - Tick the "Descending:" checkbox in the "Sort on:" row
          - Click the "Redisplay" button
      - sentence: The titles now run from Z to A
        claim: true
        checks:
          - The "Title" column is sorted in descending order
