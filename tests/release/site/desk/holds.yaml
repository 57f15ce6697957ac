version: 1
rules:
  - {id: wary, when: {rcpt: {is: wary@example.test}}, then: spam, action: hold}
