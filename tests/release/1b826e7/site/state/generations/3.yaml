# Learned by riddle retrain with boost
# from 24 ham, 10 spam. Coverage and accuracy are on that mail.
# Retraining replaces this file, except for the rules in retrain.pinned_rules.
version: 1
mode: vote
bias: {ham: 0.781}
default: ham
rules:
  - id: ham-body-size-f6652b
    when:
      - body.size: {le: 89}
    then: ham
    weight: 3.1291
    accuracy: 1
    coverage: 0.2059
    covered: 7
    correct: 7
  - id: ham-the-d53720
    when:
      - subject: {has: the}
    then: ham
    weight: 3.0911
    accuracy: 1
    coverage: 0.2941
    covered: 10
    correct: 10
  - id: ham-body-size-529898
    when:
      - body.size: {le: 87}
    then: ham
    weight: 2.8455
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: spam-claim-8da2c3
    when:
      - body: {has: claim}
    then: spam
    weight: 2.7376
    accuracy: 1
    coverage: 0.2941
    covered: 10
    correct: 10
  - id: ham-harbour-c1c395
    when:
      - header.from: {has: harbour}
    then: ham
    weight: 2.5562
    accuracy: 1
    coverage: 0.3235
    covered: 11
    correct: 11
  - id: ham-body-capitals-83070e
    when:
      - body.capitals: {gt: 0.045}
    then: ham
    weight: 2.397
    accuracy: 1
    coverage: 0.1765
    covered: 6
    correct: 6
  - id: ham-mei-909632
    when:
      - header.from: {has: mei}
    then: ham
    weight: 2.2411
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-subject-capitals-6ebef2
    when:
      - subject.capitals: {le: 0.037}
    then: ham
    weight: 2.1167
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: ham-have-f65ff2
    when:
      - body: {has: have}
    then: ham
    weight: 1.9421
    accuracy: 1
    coverage: 0.2647
    covered: 9
    correct: 9
  - id: ham-soon-3bf5a4
    when:
      - body: {has: soon}
    then: ham
    weight: 1.8573
    accuracy: 1
    coverage: 0.2353
    covered: 8
    correct: 8
  - id: spam-now-1cf287
    when:
      - body: {has: now}
    then: spam
    weight: 1.6765
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: ham-tom-73a7c6
    when:
      - from.name: {has: tom}
    then: ham
    weight: 1.6648
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-me-afb47b
    when:
      - body: {has: me}
    then: ham
    weight: 1.6029
    accuracy: 1
    coverage: 0.2941
    covered: 10
    correct: 10
  - id: ham-iris-2788b5
    when:
      - from.name: {has: iris}
    then: ham
    weight: 1.5305
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: ham-if-3dd9f5
    when:
      - body: {has: if}
    then: ham
    weight: 1.4202
    accuracy: 1
    coverage: 0.3235
    covered: 11
    correct: 11
  - id: spam-do-1d4284
    when:
      - body: {has: do}
    then: spam
    weight: 1.3749
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-two-81c618
    when:
      - body: {has: two}
    then: ham
    weight: 1.3672
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-ruiz-225a28
    when:
      - from.name: {has: ruiz}
    then: ham
    weight: 1.3621
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-re-d3ed6d
    when:
      - subject: {has: re}
    then: ham
    weight: 1.2954
    accuracy: 1
    coverage: 0.1471
    covered: 5
    correct: 5
  - id: ham-that-aec045
    when:
      - body: {has: that}
    then: ham
    weight: 1.268
    accuracy: 1
    coverage: 0.2647
    covered: 9
    correct: 9
  - id: ham-week-7148a9
    when:
      - body: {has: week}
    then: ham
    weight: 1.2652
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-problem-4db990
    when:
      - body: {has: problem}
    then: ham
    weight: 1.233
    accuracy: 1
    coverage: 0.2353
    covered: 8
    correct: 8
  - id: ham-okoro-bca9da
    when:
      - from.name: {has: okoro}
    then: ham
    weight: 1.1104
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: spam-offer-d1ae20
    when:
      - body: {has: offer}
    then: spam
    weight: 1.1095
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: spam-tell-7803e0
    when:
      - body: {has: tell}
    then: spam
    weight: 1.0179
    accuracy: 0.8
    coverage: 0.1471
    covered: 5
    correct: 4
  - id: spam-body-capitals-012ed3
    when:
      - body.capitals: {le: 0.026}
    then: spam
    weight: 0.9457
    accuracy: 0.5
    coverage: 0.1176
    covered: 4
    correct: 2
  - id: spam-not-ccb4f7
    when:
      - body: {has: not}
    then: spam
    weight: 0.8878
    accuracy: 0.8
    coverage: 0.1471
    covered: 5
    correct: 4
  - id: ham-i-2868f2
    when:
      - body: {has: i}
    then: ham
    weight: 0.8556
    accuracy: 1
    coverage: 0.2059
    covered: 7
    correct: 7
  - id: ham-meeting-2d4b86
    when:
      - body: {has: meeting}
    then: ham
    weight: 0.8316
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: ham-we-578912
    when:
      - body: {has: we}
    then: ham
    weight: 0.8107
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: spam-only-53e075
    when:
      - body: {has: only}
    then: spam
    weight: 0.8027
    accuracy: 0.75
    coverage: 0.1176
    covered: 4
    correct: 3
  - id: ham-body-6dd77b
    when:
      - body: {contains: "?"}
    then: ham
    weight: 0.7343
    accuracy: 1
    coverage: 0.1765
    covered: 6
    correct: 6
  - id: spam-for-a-cba138
    when:
      - body: {has: for a}
    then: spam
    weight: 0.7323
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: spam-claim-your-dd51d0
    when:
      - body: {has: claim your}
    then: spam
    weight: 0.7275
    accuracy: 1
    coverage: 0.1176
    covered: 4
    correct: 4
  - id: ham-again-bdb692
    when:
      - body: {has: again}
    then: ham
    weight: 0.6669
    accuracy: 1
    coverage: 0.1471
    covered: 5
    correct: 5
  - id: ham-thanks-1e978d
    when:
      - body: {has: thanks}
    then: ham
    weight: 0.6657
    accuracy: 1
    coverage: 0.1471
    covered: 5
    correct: 5
  - id: spam-claim-the-3d7a5d
    when:
      - body: {has: claim the}
    then: spam
    weight: 0.5313
    accuracy: 1
    coverage: 0.08824
    covered: 3
    correct: 3
  - id: spam-for-28c619
    when:
      - subject: {has: for}
    then: spam
    weight: 0.4814
    accuracy: 0.4
    coverage: 0.1471
    covered: 5
    correct: 2
  - id: spam-body-size-f872d0
    when:
      - body.size: {gt: 89}
    then: spam
    weight: 0.415
    accuracy: 0.3704
    coverage: 0.7941
    covered: 27
    correct: 10
  - id: spam-body-size-d1479c
    when:
      - body.size: {gt: 87}
    then: spam
    weight: 0.3154
    accuracy: 0.3333
    coverage: 0.8824
    covered: 30
    correct: 10
# End of the learned rules.
