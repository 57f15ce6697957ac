# Learned by riddle with --algorithm boost --seed 1
# from 24 ham, 24 spam. Coverage and accuracy are on that mail.
# You may edit this file, but learning again replaces it.
version: 1
mode: vote
bias: {spam: 0.8224}
default: ham
rules:
  - id: ham-body-size-2cfeae
    when:
      - body.size: {le: 88}
    then: ham
    weight: 3.0682
    accuracy: 1
    coverage: 0.1042
    covered: 5
    correct: 5
  - id: ham-the-d53720
    when:
      - subject: {has: the}
    then: ham
    weight: 2.9687
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: ham-body-capitals-a15dc7
    when:
      - body.capitals: {gt: 0.038}
    then: ham
    weight: 2.6359
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-mei-909632
    when:
      - header.from: {has: mei}
    then: ham
    weight: 2.2025
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-harbour-c1c395
    when:
      - header.from: {has: harbour}
    then: ham
    weight: 2.2014
    accuracy: 1
    coverage: 0.2292
    covered: 11
    correct: 11
  - id: ham-subject-capitals-6ebef2
    when:
      - subject.capitals: {le: 0.037}
    then: ham
    weight: 2.1803
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-claim-8da2c3
    when:
      - body: {has: claim}
    then: spam
    weight: 1.9108
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: ham-tom-73a7c6
    when:
      - from.name: {has: tom}
    then: ham
    weight: 1.7254
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-have-f65ff2
    when:
      - body: {has: have}
    then: ham
    weight: 1.7199
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: spam-do-1d4284
    when:
      - body: {has: do}
    then: spam
    weight: 1.6259
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-soon-3bf5a4
    when:
      - body: {has: soon}
    then: ham
    weight: 1.5878
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-you-8b2578
    when:
      - subject: {has: you}
    then: spam
    weight: 1.5282
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-re-d3ed6d
    when:
      - subject: {has: re}
    then: ham
    weight: 1.5181
    accuracy: 1
    coverage: 0.1042
    covered: 5
    correct: 5
  - id: ham-iris-2788b5
    when:
      - from.name: {has: iris}
    then: ham
    weight: 1.5123
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-now-1cf287
    when:
      - body: {has: now}
    then: spam
    weight: 1.5
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: spam-before-d6d06e
    when:
      - body: {has: before}
    then: spam
    weight: 1.4991
    accuracy: 1
    coverage: 0.1875
    covered: 9
    correct: 9
  - id: ham-body-capitals-4d0265
    when:
      - body.capitals: {gt: 0.047}
    then: ham
    weight: 1.4782
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-if-3dd9f5
    when:
      - body: {has: if}
    then: ham
    weight: 1.4714
    accuracy: 1
    coverage: 0.2292
    covered: 11
    correct: 11
  - id: ham-me-afb47b
    when:
      - body: {has: me}
    then: ham
    weight: 1.4541
    accuracy: 1
    coverage: 0.2083
    covered: 10
    correct: 10
  - id: spam-act-249cf7
    when:
      - body: {has: act}
    then: spam
    weight: 1.4243
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: ham-two-81c618
    when:
      - body: {has: two}
    then: ham
    weight: 1.4019
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: spam-guaranteed-b4fc18
    when:
      - body: {has: guaranteed}
    then: spam
    weight: 1.3923
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-a-043f0b
    when:
      - subject: {has: a}
    then: spam
    weight: 1.3881
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-open-038dfb
    when:
      - body: {has: open}
    then: spam
    weight: 1.2975
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-offer-d1ae20
    when:
      - body: {has: offer}
    then: spam
    weight: 1.2953
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-verify-f81a8a
    when:
      - body: {has: verify}
    then: spam
    weight: 1.2801
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: ham-know-ea3342
    when:
      - body: {has: know}
    then: ham
    weight: 1.1492
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-not-ccb4f7
    when:
      - body: {has: not}
    then: spam
    weight: 1.1177
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: ham-i-2868f2
    when:
      - body: {has: i}
    then: ham
    weight: 1.1037
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: spam-tell-7803e0
    when:
      - body: {has: tell}
    then: spam
    weight: 1.0948
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: ham-good-abe1b3
    when:
      - body: {has: good}
    then: ham
    weight: 1.0792
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: ham-ruiz-225a28
    when:
      - from.name: {has: ruiz}
    then: ham
    weight: 0.9829
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-thanks-1e978d
    when:
      - body: {has: thanks}
    then: ham
    weight: 0.8758
    accuracy: 1
    coverage: 0.1042
    covered: 5
    correct: 5
  - id: spam-short-9371c7
    when:
      - body: {has: short}
    then: spam
    weight: 0.8746
    accuracy: 0.875
    coverage: 0.1667
    covered: 8
    correct: 7
  - id: ham-meeting-2d4b86
    when:
      - body: {has: meeting}
    then: ham
    weight: 0.8005
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-card-3026c1
    when:
      - body: {has: card}
    then: spam
    weight: 0.7966
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-minutes-ec9209
    when:
      - body: {has: minutes}
    then: ham
    weight: 0.7684
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-okoro-bca9da
    when:
      - from.name: {has: okoro}
    then: ham
    weight: 0.7354
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-body-capitals-509bf8
    when:
      - body.capitals: {le: 0.028}
    then: spam
    weight: 0.7083
    accuracy: 0.8
    coverage: 0.2083
    covered: 10
    correct: 8
  - id: ham-body-size-09a48f
    when:
      - body.size: {le: 98}
    then: ham
    weight: 0.6945
    accuracy: 0.7
    coverage: 0.2083
    covered: 10
    correct: 7
  - id: spam-password-2da801
    when:
      - body: {has: password}
    then: spam
    weight: 0.6735
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-for-a-cba138
    when:
      - body: {has: for a}
    then: spam
    weight: 0.6481
    accuracy: 1
    coverage: 0.1667
    covered: 8
    correct: 8
  - id: spam-offer-is-2693fd
    when:
      - body: {has: offer is}
    then: spam
    weight: 0.5517
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: ham-that-aec045
    when:
      - body: {has: that}
    then: ham
    weight: 0.5512
    accuracy: 0.9
    coverage: 0.2083
    covered: 10
    correct: 9
  - id: ham-body-6dd77b
    when:
      - body: {contains: "?"}
    then: ham
    weight: 0.5467
    accuracy: 1
    coverage: 0.125
    covered: 6
    correct: 6
  - id: ham-with-the-71a7ab
    when:
      - body: {has: with the}
    then: ham
    weight: 0.539
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-body-size-5b3d44
    when:
      - body.size: {gt: 136}
    then: ham
    weight: 0.5377
    accuracy: 0.6667
    coverage: 0.0625
    covered: 3
    correct: 2
  - id: spam-to-6fe88f
    when:
      - body: {has: to}
    then: spam
    weight: 0.5326
    accuracy: 0.7
    coverage: 0.2083
    covered: 10
    correct: 7
  - id: ham-week-7148a9
    when:
      - body: {has: week}
    then: ham
    weight: 0.5181
    accuracy: 0.8
    coverage: 0.1042
    covered: 5
    correct: 4
  - id: ham-next-week-8896fa
    when:
      - body: {has: next week}
    then: ham
    weight: 0.5134
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-your-e6cbb4
    when:
      - subject: {has: your}
    then: spam
    weight: 0.5118
    accuracy: 0.75
    coverage: 0.08333
    covered: 4
    correct: 3
  - id: ham-next-b095e5
    when:
      - body: {has: next}
    then: ham
    weight: 0.5114
    accuracy: 0.75
    coverage: 0.08333
    covered: 4
    correct: 3
  - id: ham-subject-capitals-b3228b
    when:
      - subject.capitals: {gt: 0.083}
    then: ham
    weight: 0.4821
    accuracy: 0.75
    coverage: 0.08333
    covered: 4
    correct: 3
  - id: ham-in-the-3792dd
    when:
      - body: {has: in the}
    then: ham
    weight: 0.4574
    accuracy: 1
    coverage: 0.1458
    covered: 7
    correct: 7
  - id: ham-problem-4db990
    when:
      - body: {has: problem}
    then: ham
    weight: 0.4539
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: spam-subject-capitals-a32f29
    when:
      - subject.capitals: {le: 0.05}
    then: spam
    weight: 0.4365
    accuracy: 0.5714
    coverage: 0.2917
    covered: 14
    correct: 8
  - id: spam-only-53e075
    when:
      - body: {has: only}
    then: spam
    weight: 0.4227
    accuracy: 0.8889
    coverage: 0.1875
    covered: 9
    correct: 8
  - id: ham-at-the-c8c361
    when:
      - body: {has: at the}
    then: ham
    weight: 0.3955
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-is-guaranteed-27763a
    when:
      - body: {has: is guaranteed}
    then: spam
    weight: 0.3661
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-claim-your-dd51d0
    when:
      - body: {has: claim your}
    then: spam
    weight: 0.3578
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: ham-for-the-756125
    when:
      - subject: {has: for the}
    then: ham
    weight: 0.3545
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-body-size-81c89c
    when:
      - body.size: {gt: 88}
    then: spam
    weight: 0.3499
    accuracy: 0.5581
    coverage: 0.8958
    covered: 43
    correct: 24
  - id: spam-time-f47ce9
    when:
      - body: {has: time}
    then: spam
    weight: 0.3476
    accuracy: 0.875
    coverage: 0.1667
    covered: 8
    correct: 7
  - id: spam-claim-the-3d7a5d
    when:
      - body: {has: claim the}
    then: spam
    weight: 0.3458
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: spam-guaranteed-act-13d18a
    when:
      - body: {has: guaranteed act}
    then: spam
    weight: 0.3367
    accuracy: 1
    coverage: 0.0625
    covered: 3
    correct: 3
  - id: ham-you-b5cf02
    when:
      - body: {has: you}
    then: ham
    weight: 0.3289
    accuracy: 0.75
    coverage: 0.3333
    covered: 16
    correct: 12
  - id: ham-at-d7b73b
    when:
      - body: {has: at}
    then: ham
    weight: 0.3282
    accuracy: 0.6667
    coverage: 0.125
    covered: 6
    correct: 4
  - id: spam-body-capitals-012ed3
    when:
      - body.capitals: {le: 0.026}
    then: spam
    weight: 0.314
    accuracy: 0.6667
    coverage: 0.125
    covered: 6
    correct: 4
  - id: spam-your-421026
    when:
      - body: {has: your}
    then: spam
    weight: 0.2968
    accuracy: 0.7619
    coverage: 0.4375
    covered: 21
    correct: 16
  - id: ham-body-capitals-529983
    when:
      - body.capitals: {gt: 0.028}
    then: ham
    weight: 0.2957
    accuracy: 0.5789
    coverage: 0.7917
    covered: 38
    correct: 22
  - id: ham-body-size-c167f7
    when:
      - body.size: {gt: 112}
    then: ham
    weight: 0.2574
    accuracy: 0.6818
    coverage: 0.4583
    covered: 22
    correct: 15
  - id: spam-subject-capitals-7d74c1
    when:
      - subject.capitals: {le: 0.056}
    then: spam
    weight: 0.2559
    accuracy: 0.5789
    coverage: 0.3958
    covered: 19
    correct: 11
  - id: spam-it-ec2274
    when:
      - body: {has: it}
    then: spam
    weight: 0.254
    accuracy: 0.625
    coverage: 0.1667
    covered: 8
    correct: 5
  - id: ham-body-capitals-6f585b
    when:
      - body.capitals: {le: 0.033}
    then: ham
    weight: 0.2503
    accuracy: 0.5385
    coverage: 0.5417
    covered: 26
    correct: 14
  - id: ham-subject-capitals-afcafd
    when:
      - subject.capitals: {gt: 0.056}
    then: ham
    weight: 0.2458
    accuracy: 0.5517
    coverage: 0.6042
    covered: 29
    correct: 16
  - id: spam-body-size-52ebbc
    when:
      - body.size: {gt: 98}
    then: spam
    weight: 0.2417
    accuracy: 0.5526
    coverage: 0.7917
    covered: 38
    correct: 21
  - id: spam-body-capitals-6eb02b
    when:
      - body.capitals: {gt: 0.033}
    then: spam
    weight: 0.2377
    accuracy: 0.5455
    coverage: 0.4583
    covered: 22
    correct: 12
  - id: ham-subject-capitals-bf1795
    when:
      - subject.capitals: {gt: 0.05}
    then: ham
    weight: 0.2294
    accuracy: 0.5294
    coverage: 0.7083
    covered: 34
    correct: 18
  - id: spam-desk-c15a11
    when:
      - header.from: {has: desk}
    then: spam
    weight: 0.2039
    accuracy: 0.75
    coverage: 0.08333
    covered: 4
    correct: 3
  - id: spam-no-7b2d0f
    when:
      - body: {has: "no"}
    then: spam
    weight: 0.1734
    accuracy: 0.75
    coverage: 0.08333
    covered: 4
    correct: 3
  - id: ham-can-1cf681
    when:
      - body: {has: can}
    then: ham
    weight: 0.1523
    accuracy: 0.6667
    coverage: 0.0625
    covered: 3
    correct: 2
  - id: ham-body-size-a072ef
    when:
      - body.size: {gt: 131}
    then: ham
    weight: 0.1521
    accuracy: 0.6667
    coverage: 0.1875
    covered: 9
    correct: 6
  - id: spam-of-f8f935
    when:
      - body: {has: of}
    then: spam
    weight: 0.1372
    accuracy: 0.6667
    coverage: 0.125
    covered: 6
    correct: 4
  - id: spam-body-a25e3a
    when:
      - body: {contains: ","}
    then: spam
    weight: 0.1295
    accuracy: 0.5833
    coverage: 0.75
    covered: 36
    correct: 21
  - id: ham-body-capitals-a82190
    when:
      - body.capitals: {gt: 0.026}
    then: ham
    weight: 0.1095
    accuracy: 0.5238
    coverage: 0.875
    covered: 42
    correct: 22
  - id: ham-in-af7b31
    when:
      - body: {has: in}
    then: ham
    weight: 0.1071
    accuracy: 0.625
    coverage: 0.3333
    covered: 16
    correct: 10
  - id: ham-for-1f2a23
    when:
      - body: {has: for}
    then: ham
    weight: 0.1041
    accuracy: 0.619
    coverage: 0.4375
    covered: 21
    correct: 13
  - id: spam-body-capitals-600dca
    when:
      - body.capitals: {le: 0.038}
    then: spam
    weight: 0.1035
    accuracy: 0.6
    coverage: 0.8333
    covered: 40
    correct: 24
  - id: ham-again-bdb692
    when:
      - body: {has: again}
    then: ham
    weight: 0.0885
    accuracy: 0.8333
    coverage: 0.125
    covered: 6
    correct: 5
  - id: ham-url-count-880c21
    when:
      - url.count: {le: 0}
    then: ham
    weight: 0.0837
    accuracy: 0.5217
    coverage: 0.9583
    covered: 46
    correct: 24
  - id: ham-for-the-c94244
    when:
      - body: {has: for the}
    then: ham
    weight: 0.0805
    accuracy: 1
    coverage: 0.08333
    covered: 4
    correct: 4
  - id: spam-body-size-5d2d83
    when:
      - body.size: {le: 112}
    then: spam
    weight: 0.0686
    accuracy: 0.6538
    coverage: 0.5417
    covered: 26
    correct: 17
  - id: ham-are-b1c41e
    when:
      - body: {has: are}
    then: ham
    weight: 0.0613
    accuracy: 0.5714
    coverage: 0.1458
    covered: 7
    correct: 4
  - id: ham-body-capitals-57ad03
    when:
      - body.capitals: {gt: 0.024}
    then: ham
    weight: 0.0529
    accuracy: 0.5217
    coverage: 0.9583
    covered: 46
    correct: 24
  - id: spam-with-30b1db
    when:
      - body: {has: with}
    then: spam
    weight: 0.0403
    accuracy: 0.5714
    coverage: 0.1458
    covered: 7
    correct: 4
  - id: ham-one-d14257
    when:
      - body: {has: one}
    then: ham
    weight: 0.0288
    accuracy: 0.5
    coverage: 0.08333
    covered: 4
    correct: 2
  - id: spam-subject-capitals-12a26e
    when:
      - subject.capitals: {gt: 0.037}
    then: spam
    weight: 0.0284
    accuracy: 0.5333
    coverage: 0.9375
    covered: 45
    correct: 24
  - id: spam-body-size-0b5568
    when:
      - body.size: {gt: 82}
    then: spam
    weight: 0.0208
    accuracy: 0.5217
    coverage: 0.9583
    covered: 46
    correct: 24
  - id: ham-and-d8bee0
    when:
      - body: {has: and}
    then: ham
    weight: 0.0208
    accuracy: 0.5417
    coverage: 0.5
    covered: 24
    correct: 13
  - id: spam-body-size-26cd76
    when:
      - body.size: {le: 145}
    then: spam
    weight: 0.018
    accuracy: 0.5106
    coverage: 0.9792
    covered: 47
    correct: 24
  - id: ham-a-358be7
    when:
      - body: {has: a}
    then: ham
    weight: 0.0168
    accuracy: 0.5588
    coverage: 0.7083
    covered: 34
    correct: 19
  - id: spam-body-size-8aa2d0
    when:
      - body.size: {le: 136}
    then: spam
    weight: 0.0069
    accuracy: 0.5111
    coverage: 0.9375
    covered: 45
    correct: 23
# End of the learned rules.
