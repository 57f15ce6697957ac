version: 1
listen: inet:127.0.0.1:0
http: 127.0.0.1:0
rules: [local.yaml, vote.yaml, state/learned.yaml]
actions:
  spam: {action: tag, subject_prefix: "[SPAM]", headers: {X-Spam-Flag: "YES"}}
  phish: {action: redirect, redirect_to: security@example.test}
  bulk: {action: quarantine}
limits: {mime_depth: 5}
trusted_authserv_ids: [mx.example.test]
retrain:
  output: state/learned.yaml
  mailboxes: {ham: [mail/ham.mbox], spam: [mail/spam.mbox]}
  min_age_days: 0
  options: {max_rules: 40}
fleet: {redis: "redis://127.0.0.1:6379", node: trainer}
