# Settings with every key. They are only checked, never served.
version: 1
listen: unix:milter.sock
socket: {owner: riddle, group: postfix, mode: "0660"}
user: riddle
engine: libmilter
http: 8896
log: {to: syslog, format: json}
rules: local.yaml
actions:
  spam: {action: reject, reply: 550 5.7.1 No thanks}
  phish: {action: redirect, redirect_to: security@example.test}
  bulk: {subject_prefix: "[Werbung für alle]", headers: {X-Bulk: "yes"}}
thresholds: {spam: 4.5, quarantine: 10, reject: 15}
spam_headers: true
policies:
  - name: unfiltered
    when: [rcpt: {in: ["abuse@*"]}]
    rules: []
  - name: outbound
    when: [any: [auth.user: {exists: true}, client.ip: {in: {file: lists/networks.txt}}]]
    rules: [points.yaml]
    thresholds: {spam: 12, hold: 12}
    actions: {spam: {subject_prefix: "[{points}]"}}
sender_lists: senders
on_block: discard
recipient_delimiter: "+-"
split_recipients: false
dry_run: no
on_error: tempfail
on_limit: quarantine
limits:
  mime_depth: 50
  mime_parts: 5000
  header_bytes: 512KB
  packet_bytes: 2MB
  connections: 500
  idle_seconds: 600
  drain_seconds: 10
default_charset: windows-1252
trusted_authserv_ids: [mx.example.test, mx2.example.test]
verify: [spf, dkim, dmarc]
authserv_id: riddle.example.test
own_networks: [127.0.0.1, "fd00::/8"]
allow_only_verified: true
dns: {servers: ["127.0.0.1:5353"], timeout: 500ms}
dns_lists: [{name: bad, zone: list.example, of: [client.ip, url.domain], answers: [127.0.0.2/31]}]
threads: 2
state: state
retrain:
  output: local.yaml
  mailboxes: {ham: [mail/ham.mbox, ~/Maildir], spam: mail/spam.mbox}
  subfolders: true
  min_age_days: 0.5
  max_age_days: 365
  max_messages: 1000
  correction_weight: 2
  spool: spool
  keep: 5
  max_false_positives: 0.5%
  algorithm: c5.0
  options: {trials: 3, winnow: true, min_leaf: 3}
  pinned_rules: [our-users]
  veto_rules: [spam-claim-000000]
  veto_words: [lunch, card number]
  ignore_fields: [header.x-mailer, url]
  own_domains: [example.test]
  allow_headers: [X-Acme]
console: {listen: 127.0.0.1:8897, hosts: [riddle.example.org], idle_minutes: 30}
journal: {days: 7, copies: all, max_size: 1GB, sendmail: [/usr/sbin/sendmail, -oem]}
fleet:
  redis: rediss://redis.example.test:6380/3
  user: node
  password_file: redis-password
  ca_file: ca.pem
  cert_file: node.pem
  key_file: node.key
  node: mx1
