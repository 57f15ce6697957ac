# Learned by riddle retrain with boost
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# Retraining replaces this file, except for the rules in retrain.pinned_rules.
version: 1
mode: vote
bias: {spam: 0.814}
default: ham
rules:
  - id: ham-body-size-2cfeae
    when:
      - body.size: {le: 88}
    then: ham
    weight: 3.9321
    accuracy: 1
    coverage: 0.1042
    covered: 5
    correct: 5
  - id: ham-the-d53720
    when:
      - subject: {has: the}
    then: ham
    weight: 3.6453
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: ham-harbour-c1c395
    when:
      - header.from: {has: harbour}
    then: ham
    weight: 3.1713
    accuracy: 1
    coverage: 0.2292
    covered: 11
    correct: 11
  - id: ham-body-capitals-a15dc7
    when:
      - body.capitals: {gt: 0.038}
    then: ham
    weight: 2.7042
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-mei-909632
    when:
      - header.from: {has: mei}
    then: ham
    weight: 2.5245
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-iris-2788b5
    when:
      - from.name: {has: iris}
    then: ham
    weight: 2.216
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-claim-8da2c3
    when:
      - body: {has: claim}
    then: spam
    weight: 2.1085
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: ham-re-d3ed6d
    when:
      - subject: {has: re}
    then: ham
    weight: 1.889
    accuracy: 1
    coverage: 0.1042
    covered: 5
    correct: 5
  - id: ham-have-f65ff2
    when:
      - body: {has: have}
    then: ham
    weight: 1.8815
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: spam-do-1d4284
    when:
      - body: {has: do}
    then: spam
    weight: 1.796
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-me-afb47b
    when:
      - body: {has: me}
    then: ham
    weight: 1.7821
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: ham-soon-3bf5a4
    when:
      - body: {has: soon}
    then: ham
    weight: 1.7588
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-subject-capitals-6ebef2
    when:
      - subject.capitals: {le: 0.037}
    then: ham
    weight: 1.7298
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-if-3dd9f5
    when:
      - body: {has: if}
    then: ham
    weight: 1.7278
    accuracy: 1
    coverage: 0.2292
    covered: 11
    correct: 11
  - id: spam-guaranteed-b4fc18
    when:
      - body: {has: guaranteed}
    then: spam
    weight: 1.6528
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-before-d6d06e
    when:
      - body: {has: before}
    then: spam
    weight: 1.5994
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: ham-two-81c618
    when:
      - body: {has: two}
    then: ham
    weight: 1.5934
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: spam-now-1cf287
    when:
      - body: {has: now}
    then: spam
    weight: 1.579
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: ham-tom-73a7c6
    when:
      - from.name: {has: tom}
    then: ham
    weight: 1.5442
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: spam-act-249cf7
    when:
      - body: {has: act}
    then: spam
    weight: 1.5052
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-offer-d1ae20
    when:
      - body: {has: offer}
    then: spam
    weight: 1.4875
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-you-8b2578
    when:
      - subject: {has: you}
    then: spam
    weight: 1.4705
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-body-capitals-4d0265
    when:
      - body.capitals: {gt: 0.047}
    then: ham
    weight: 1.4422
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-know-ea3342
    when:
      - body: {has: know}
    then: ham
    weight: 1.3973
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-verify-f81a8a
    when:
      - body: {has: verify}
    then: spam
    weight: 1.3856
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-open-038dfb
    when:
      - body: {has: open}
    then: spam
    weight: 1.3819
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-tell-7803e0
    when:
      - body: {has: tell}
    then: spam
    weight: 1.1863
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: spam-not-ccb4f7
    when:
      - body: {has: not}
    then: spam
    weight: 1.178
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: spam-body-capitals-509bf8
    when:
      - body.capitals: {le: 0.028}
    then: spam
    weight: 1.1735
    accuracy: 0.8
    coverage: 0.2083
    covered: 10
    correct: 8
  - id: ham-i-2868f2
    when:
      - body: {has: i}
    then: ham
    weight: 1.1644
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: ham-good-abe1b3
    when:
      - body: {has: good}
    then: ham
    weight: 1.1578
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: spam-a-043f0b
    when:
      - subject: {has: a}
    then: spam
    weight: 1.0577
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-short-9371c7
    when:
      - body: {has: short}
    then: spam
    weight: 0.9234
    accuracy: 0.875
    coverage: 0.1667
    covered: 8
    correct: 7
  - id: spam-card-3026c1
    when:
      - body: {has: card}
    then: spam
    weight: 0.7754
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-body-size-c167f7
    when:
      - body.size: {gt: 112}
    then: ham
    weight: 0.7511
    accuracy: 0.6818
    coverage: 0.4583
    covered: 22
    correct: 15
  - id: spam-for-a-cba138
    when:
      - body: {has: for a}
    then: spam
    weight: 0.674
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-offer-is-2693fd
    when:
      - body: {has: offer is}
    then: spam
    weight: 0.5843
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-to-6fe88f
    when:
      - body: {has: to}
    then: spam
    weight: 0.5466
    accuracy: 0.7
    coverage: 0.2083
    covered: 10
    correct: 7
  - id: ham-body-size-09a48f
    when:
      - body.size: {le: 98}
    then: ham
    weight: 0.5299
    accuracy: 0.7
    coverage: 0.2083
    covered: 10
    correct: 7
  - id: spam-body-size-81c89c
    when:
      - body.size: {gt: 88}
    then: spam
    weight: 0.3897
    accuracy: 0.5581
    coverage: 0.8958
    covered: 43
    correct: 24
# End of the learned rules.
