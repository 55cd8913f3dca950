# Answers to the model's questions, the newest last. Edit or delete them freely.
format: 1
answers:
  - app: 127.0.0.1
    question: Which voucher shall I use?
    answer: SPRING
