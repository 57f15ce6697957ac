# Learned by riddle with --algorithm c5.0 --seed 1
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# You may edit this file, but learning again replaces it.
version: 1
mode: vote
default: ham
rules:
  - id: spam-no-two-9ed17c
    when:
      - not: {header.from: {has: harbour}}
      - not: {subject: {has: the}}
      - not: {body: {has: have}}
      - not: {body: {has: two}}
    then: spam
    weight: 0.9615
    accuracy: 1
    coverage: 0.5
    covered: 24
    correct: 24
# End of the learned rules.
