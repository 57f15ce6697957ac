# yaml-language-server: $schema=rules.schema.json
# Your own rules. They are tried from the top, and the first that matches decides.
# Mail that none matches goes on to the next file. Run `riddle check` on this file after a change.
version: 1
mode: first-match
rules:
  - id: authenticated-users
    description: Mail from our own users, who logged in to send it
    when:
      - auth.user: {exists: true}
    then: ham
    examples:
      match: [{auth.user: jo}]
      no_match: [{from: jo@example.org}]

  - id: gtube
    description: The standard test string for spam filters, to prove that mail comes this way
    when:
      - body: {contains: GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL}
    then: spam
    examples:
      match: [{body: XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X}]

  # A shadow rule is only logged. When the log shows that it is right for your mail, remove
  # `shadow: true`.
  - id: windows-program
    description: An attachment that Windows runs when it is opened
    when:
      - attachment.extension: {in: [exe, scr, pif, com, bat, cmd, vbs, lnk, hta]}
    then: spam
    shadow: true
    examples:
      match: [{attachment.name: Invoice.pdf.exe}]
      no_match: [{attachment.name: Invoice.pdf}]

  # Senders you always want. The list has one domain to a line. From is easy to forge, so this
  # asks that it be verified, which needs `verify` in the settings.
  # - id: partners
  #   when:
  #     - from.verified: {under: {file: partners.txt}}
  #   then: ham
