# A site with a journal, which never expires here.
version: 1
listen: inet:127.0.0.1:0
http: 127.0.0.1:0
rules: [holds.yaml, state/learned.yaml]
retrain:
  output: state/learned.yaml
  mailboxes: {ham: [../mail/ham.mbox], spam: [../mail/spam.mbox]}
  min_age_days: 0
  options: {max_rules: 40}
console: {listen: "127.0.0.1:0"}
journal: {days: 36500, copies: all, sendmail: [sh, -c, "cat >/dev/null"]}
