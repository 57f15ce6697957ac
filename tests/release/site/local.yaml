# Every operator and action, and every key of a rule.
version: 1
mode: first-match
rules:
  - id: our-users
    description: Logged in, or on our own network
    when:
      - any:
          - auth.user: {exists: true}
          - client.ip: {in: {file: lists/networks.txt}}
    then: ham
    action: accept
    examples:
      match: [{auth.user: jo}, {client.ip: "2001:db8::25"}]
      no_match: [{client.ip: 203.0.113.1}]
  - id: retired-address
    when: [rcpt: {is: sales1999@example.test}]
    then: spam
    action: reject
    reply: 550 5.1.1 This address is no longer in use
  - id: busy
    when: [helo: {under: busy.example}, macro.daemon_name: {is: MTA}]
    then: spam
    action: tempfail
    reply: Come back later
  - id: listed-sender
    when: [from.domain: {under: {file: lists/domains.txt}}]
    then: spam
    action: discard
  - id: asks-for-a-card
    when:
      - all:
          - body: {has: [card number, bank details]}
          - subject: {matches: '^(tax|you) '}
      - not: {from.domain: {is: seaprize.example}}
    then: phish
    accuracy: 0.9
    coverage: 0.04
    covered: 10
    correct: 9
  - id: passport
    when: [raw.body: {contains: passport}, body.size: {gt: 10, le: 1KB}]
    then: spam
    action: redirect
    redirect_to: abuse@example.test
  - id: calm-subject
    when: [subject.capitals: {lt: 20%}, subject.length: {ge: 19}]
    then: ham
    shadow: true
  - id: imported
    when: [sa.body: {matches: 'prize(?!s)'}, postfix.header: {has: prize}]
    then: spam
    shadow: true
