# yaml-language-server: $schema=settings.schema.json
# Settings for riddle. Paths are relative to this file. Changes apply within a second,
# except that those of listen and http need a restart.
version: 1

listen: inet:127.0.0.1:8895

# The first file that decides wins, so your own rules go before the learned ones.
# The starter rules only add points, and catch spam before anything is learned.
rules:
  - local.yaml
  - starter.yaml
  - /var/lib/riddle/learned.yaml

# To learn from your users' mail, fill in the mailboxes and run `riddle retrain`.
retrain:
  output: /var/lib/riddle/learned.yaml
  mailboxes:
    # ham: [/home/*/Maildir]
    # spam: [/home/*/Maildir/.Junk]
  # For marks by users who move mail into or out of Junk; riddle-help-desk(7) has the steps.
  # spool: /var/spool/riddle

# Keep each verdict for `riddle why`, and copies for `riddle release`; the action `hold` needs it.
# It holds people's mail, under /var/lib/riddle/journal.
# journal: {days: 30, copies: not-ham, max_size: 2GB}

# The web console; riddle-web-console(7) has the steps.
# console: {listen: 127.0.0.1:8897}

# Every label is only tagged with an X-Riddle header, unless you say otherwise here.
# actions:
#   spam: {action: tag, subject_prefix: "[SPAM]", headers: {X-Spam-Flag: "YES"}}

# Points from which mail is tagged as spam, quarantined and refused; `riddle eval` helps to choose them.
# thresholds: {spam: 5, quarantine: 10, reject: 15}
# X-Spam-Flag, -Score, -Level and -Status, for Sieve scripts and mail clients.
# spam_headers: true

# Each recipient takes the first policy that holds; see riddle-policies(7).
# policies:
#   - name: unfiltered
#     when: [{rcpt: {in: ["postmaster@*", "abuse@*"]}}]
#     rules: []
# A folder with files such as alice@example.org.allow and example.org.block.
# sender_lists: lists
# recipient_delimiter: "+"

# /metrics and /healthz.
# http: 127.0.0.1:8896

# For several mail servers: `riddle publish` stores the learned file here, and daemons follow it.
# fleet: {redis: "redis://127.0.0.1:6379"}

# Check SPF, DKIM and DMARC, and write Authentication-Results; see riddle-dns(7).
# verify: [spf, dkim, dmarc]
# With it, name your own servers, devices and relays, or their mail fails those checks.
# own_networks: [127.0.0.1, "::1", 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]
# Block and allow lists, for rules on `listed`. Each has terms of use; see riddle-cookbook(7).
# dns_lists:
#   - {name: bad-hosts, zone: hosts.list.example, of: client.ip, answers: [127.0.0.2/31]}

# In place of `verify`: the names that your OpenDKIM, OpenDMARC or Rspamd put in Authentication-Results.
# trusted_authserv_ids: [mx.example.org]
