# What a model worked out for this task. taskwalk replays it; commit it.
format: 1
task: demo/words/two_of_a_kind.txt
steps:
  - platform: browser
    action: Find the stoneware mug in the shop and put two of them in the cart
    rules: d2ecb7e73613
    parts:
      - sentence: Find the stoneware mug in the shop and put two of them in the cart
        do:
          - Click the "Shop" link
          - Click the "Add to cart" button in the "Stoneware mug" item
          - Click the "Add to cart" button in the "Stoneware mug" item
        checks:
          - '"Items in cart" is "2"'
          - '"Stoneware mug is in your cart" is shown'
        chosen:
          - '"Stoneware mug is in your cart" is shown'
  - platform: browser
    action: Have a look at the cart
    expected: There are 2 mugs, and the total is what the amounts add up to
    rules: d2ecb7e73613
    parts:
      - sentence: Have a look at the cart
        do:
          - Click the "Cart" link
      - sentence: There are 2 mugs, and the total is what the amounts add up to
        claim: true
        checks:
          - '"Quantity" in the "Stoneware mug" row is "2"'
          - '"Total" comes to the sum of the "Amount" column'
