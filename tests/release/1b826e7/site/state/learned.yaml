# Learned by riddle retrain with boost
# from 25 ham, 24 spam. Coverage and accuracy are on that mail.
# Retraining replaces this file, except for the rules in retrain.pinned_rules.
version: 1
mode: vote
bias: {ham: 0.4178}
default: ham
rules:
  - id: ham-body-size-529898
    when:
      - body.size: {le: 87}
    then: ham
    weight: 4.0607
    accuracy: 1
    coverage: 0.102
    covered: 5
    correct: 5
  - id: ham-the-d53720
    when:
      - subject: {has: the}
    then: ham
    weight: 3.5977
    accuracy: 1
    coverage: 0.2041
    covered: 10
    correct: 10
  - id: ham-harbour-c1c395
    when:
      - header.from: {has: harbour}
    then: ham
    weight: 3.5016
    accuracy: 1
    coverage: 0.2245
    covered: 11
    correct: 11
  - id: ham-body-capitals-a15dc7
    when:
      - body.capitals: {gt: 0.038}
    then: ham
    weight: 3.156
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: ham-mei-909632
    when:
      - header.from: {has: mei}
    then: ham
    weight: 2.3615
    accuracy: 1
    coverage: 0.08163
    covered: 4
    correct: 4
  - id: ham-iris-2788b5
    when:
      - from.name: {has: iris}
    then: ham
    weight: 2.047
    accuracy: 1
    coverage: 0.06122
    covered: 3
    correct: 3
  - id: ham-subject-capitals-6ebef2
    when:
      - subject.capitals: {le: 0.037}
    then: ham
    weight: 2.031
    accuracy: 1
    coverage: 0.06122
    covered: 3
    correct: 3
  - id: ham-have-f65ff2
    when:
      - body: {has: have}
    then: ham
    weight: 1.8754
    accuracy: 1
    coverage: 0.1837
    covered: 9
    correct: 9
  - id: ham-soon-3bf5a4
    when:
      - body: {has: soon}
    then: ham
    weight: 1.8073
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: spam-offer-d1ae20
    when:
      - body: {has: offer}
    then: spam
    weight: 1.7566
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: spam-open-038dfb
    when:
      - body: {has: open}
    then: spam
    weight: 1.7432
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: ham-re-d3ed6d
    when:
      - subject: {has: re}
    then: ham
    weight: 1.7298
    accuracy: 1
    coverage: 0.102
    covered: 5
    correct: 5
  - id: ham-if-3dd9f5
    when:
      - body: {has: if}
    then: ham
    weight: 1.7066
    accuracy: 1
    coverage: 0.2245
    covered: 11
    correct: 11
  - id: spam-guaranteed-b4fc18
    when:
      - body: {has: guaranteed}
    then: spam
    weight: 1.7023
    accuracy: 1
    coverage: 0.1429
    covered: 7
    correct: 7
  - id: spam-do-1d4284
    when:
      - body: {has: do}
    then: spam
    weight: 1.6945
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: spam-before-d6d06e
    when:
      - body: {has: before}
    then: spam
    weight: 1.693
    accuracy: 1
    coverage: 0.1837
    covered: 9
    correct: 9
  - id: spam-now-1cf287
    when:
      - body: {has: now}
    then: spam
    weight: 1.6689
    accuracy: 1
    coverage: 0.1837
    covered: 9
    correct: 9
  - id: ham-me-afb47b
    when:
      - body: {has: me}
    then: ham
    weight: 1.666
    accuracy: 1
    coverage: 0.2041
    covered: 10
    correct: 10
  - id: ham-two-81c618
    when:
      - body: {has: two}
    then: ham
    weight: 1.6596
    accuracy: 1
    coverage: 0.08163
    covered: 4
    correct: 4
  - id: ham-body-size-9d0d2e
    when:
      - body.size: {le: 94}
    then: ham
    weight: 1.6164
    accuracy: 0.8
    coverage: 0.2041
    covered: 10
    correct: 8
  - id: spam-you-8b2578
    when:
      - subject: {has: you}
    then: spam
    weight: 1.592
    accuracy: 1
    coverage: 0.06122
    covered: 3
    correct: 3
  - id: spam-act-249cf7
    when:
      - body: {has: act}
    then: spam
    weight: 1.5811
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: spam-a-043f0b
    when:
      - subject: {has: a}
    then: spam
    weight: 1.559
    accuracy: 1
    coverage: 0.06122
    covered: 3
    correct: 3
  - id: ham-know-ea3342
    when:
      - body: {has: know}
    then: ham
    weight: 1.4466
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: ham-tom-73a7c6
    when:
      - from.name: {has: tom}
    then: ham
    weight: 1.4208
    accuracy: 1
    coverage: 0.08163
    covered: 4
    correct: 4
  - id: spam-verify-f81a8a
    when:
      - body: {has: verify}
    then: spam
    weight: 1.3793
    accuracy: 1
    coverage: 0.1429
    covered: 7
    correct: 7
  - id: ham-body-capitals-4d0265
    when:
      - body.capitals: {gt: 0.047}
    then: ham
    weight: 1.3722
    accuracy: 1
    coverage: 0.08163
    covered: 4
    correct: 4
  - id: spam-tell-7803e0
    when:
      - body: {has: tell}
    then: spam
    weight: 1.1538
    accuracy: 0.8889
    coverage: 0.1837
    covered: 9
    correct: 8
  - id: ham-good-abe1b3
    when:
      - body: {has: good}
    then: ham
    weight: 1.1273
    accuracy: 0.8889
    coverage: 0.1837
    covered: 9
    correct: 8
  - id: spam-not-ccb4f7
    when:
      - body: {has: not}
    then: spam
    weight: 1.0993
    accuracy: 0.8889
    coverage: 0.1837
    covered: 9
    correct: 8
  - id: spam-short-9371c7
    when:
      - body: {has: short}
    then: spam
    weight: 1.094
    accuracy: 0.875
    coverage: 0.1633
    covered: 8
    correct: 7
  - id: ham-i-2868f2
    when:
      - body: {has: i}
    then: ham
    weight: 0.9713
    accuracy: 1
    coverage: 0.1429
    covered: 7
    correct: 7
  - id: spam-card-3026c1
    when:
      - body: {has: card}
    then: spam
    weight: 0.8317
    accuracy: 1
    coverage: 0.06122
    covered: 3
    correct: 3
  - id: ham-at-d7b73b
    when:
      - body: {has: at}
    then: ham
    weight: 0.819
    accuracy: 0.7143
    coverage: 0.1429
    covered: 7
    correct: 5
  - id: spam-for-a-cba138
    when:
      - body: {has: for a}
    then: spam
    weight: 0.8046
    accuracy: 1
    coverage: 0.1633
    covered: 8
    correct: 8
  - id: spam-claim-8da2c3
    when:
      - body: {has: claim}
    then: spam
    weight: 0.7893
    accuracy: 0.9091
    coverage: 0.2245
    covered: 11
    correct: 10
  - id: spam-to-6fe88f
    when:
      - body: {has: to}
    then: spam
    weight: 0.6886
    accuracy: 0.7
    coverage: 0.2041
    covered: 10
    correct: 7
  - id: spam-your-421026
    when:
      - body: {has: your}
    then: spam
    weight: 0.5908
    accuracy: 0.7619
    coverage: 0.4286
    covered: 21
    correct: 16
  - id: spam-body-size-d1479c
    when:
      - body.size: {gt: 87}
    then: spam
    weight: 0.5292
    accuracy: 0.5455
    coverage: 0.898
    covered: 44
    correct: 24
  - id: spam-body-size-d041e5
    when:
      - body.size: {gt: 94}
    then: spam
    weight: 0.518
    accuracy: 0.5641
    coverage: 0.7959
    covered: 39
    correct: 22
# End of the learned rules.
