# A lesson for this app's other tasks. Delete the file, and it is forgotten.
format: 1
task: 4_ask.txt
platform: browser
app: 127.0.0.1
screen: / Shop
layout: dc633f602ec6
data: 4b085f88d11a
rules: 1e88bb0cdef3
needs_same:
  preconditions: cf56ea66f569
  title: db9f1b137477
  title_for_values: 88a1aafc3f0a
part:
  sentence: Redeem a voucher
  do:
    - Type "SPRING" into the "Item" field
