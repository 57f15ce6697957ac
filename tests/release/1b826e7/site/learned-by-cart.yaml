# Learned by riddle with --algorithm cart --seed 1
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
# End of the learned rules.
