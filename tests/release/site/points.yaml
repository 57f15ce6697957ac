# Points, references, counts and expiry.
version: 1
rules:
  - id: eager
    when: [body: {has: you, at_least: 2}]
    points: 0
  - id: eager-prize
    when: [{at_least: 2, of: [rule: eager, subject: {has: prize}, url: {exists: true}]}]
    points: 1.5
    expires: 2099-01-31
