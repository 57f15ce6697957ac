# Learned by riddle with --algorithm chaid --seed 1
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# You may edit this file, but learning again replaces it.
version: 1
mode: first-match
default: spam
rules:
  - id: ham-harbour-c1c395
    when:
      - header.from: {has: harbour}
    then: ham
    accuracy: 1
    coverage: 0.2292
    covered: 11
    correct: 11
  - id: ham-the-d53720
    when:
      - subject: {has: the}
    then: ham
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-two-81c618
    when:
      - body: {has: two}
    then: ham
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-have-f65ff2
    when:
      - body: {has: have}
    then: ham
    accuracy: 1
    coverage: 0.04167
    covered: 2
    correct: 2
# End of the learned rules.
