# Learned by riddle with --algorithm covering --seed 1
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# You may edit this file, but learning again replaces it.
version: 1
mode: first-match
default: ham
rules:
  - id: spam-claim-8da2c3
    when:
      - body: {has: claim}
    then: spam
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: spam-verify-f81a8a
    when:
      - body: {has: verify}
    then: spam
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-guaranteed-b4fc18
    when:
      - body: {has: guaranteed}
    then: spam
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
# End of the learned rules.
