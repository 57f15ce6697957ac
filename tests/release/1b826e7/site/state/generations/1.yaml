# Learned by riddle with --algorithm ripper --seed 1
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# You may edit this file, but learning again replaces it.
version: 1
mode: first-match
default: ham
rules:
  - id: spam-claim-657685
    when:
      - body: {has: claim}
      - not: {header.from: {has: harbour}}
    then: spam
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: spam-verify-a35f77
    when:
      - body: {has: verify}
      - not: {header.from: {has: harbour}}
    then: spam
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-guaranteed-394cc4
    when:
      - body: {has: guaranteed}
      - not: {header.from: {has: harbour}}
    then: spam
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
# End of the learned rules.
