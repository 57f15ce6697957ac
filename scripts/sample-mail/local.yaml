version: 1
rules:
  - id: windows-program
    description: An attachment that Windows runs when it is opened
    when:
      - attachment.extension: {in: [exe, scr, bat]}
    then: spam
    action: reject

  - id: bank-details
    when:
      - body: {has: bank details}
    points: 2.5

  - id: our-suppliers
    when:
      - from.domain: {under: printshop.example}
    points: -1
