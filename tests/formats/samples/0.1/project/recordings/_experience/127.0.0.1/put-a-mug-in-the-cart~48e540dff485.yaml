# A lesson for this app's other tasks. Delete the file, and it is forgotten.
format: 1
task: 2_learn.md
platform: browser
app: 127.0.0.1
screen: / Shop
layout: dc633f602ec6
data: 4b085f88d11a
rules: 1e88bb0cdef3
needs_same:
  title: db9f1b137477
part:
  sentence: Put a mug in the cart
  do:
    - Type "Mug" into the "Item" field
    - Click the "Add" button
