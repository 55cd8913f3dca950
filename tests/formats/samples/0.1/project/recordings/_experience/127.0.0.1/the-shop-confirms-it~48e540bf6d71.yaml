# A lesson for this app's other tasks. Delete the file, and it is forgotten.
format: 1
task: 2_learn.md
platform: browser
app: 127.0.0.1
screen: / Shop
layout: d6a065a662e2
data: 4b085f88d11a
rules: 1e88bb0cdef3
needs_same:
  preconditions: cf56ea66f569
  last_action: 819d1209f4cc
  title: db9f1b137477
turns_true: true
part:
  sentence: The shop confirms it
  claim: true
  checks:
    - '"Added to your cart" is shown'
  chosen:
    - '"Added to your cart" is shown'
