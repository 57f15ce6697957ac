#include "config/file/setting_table.h"

#include "config/file/dns_values.h"
#include "config/file/policy_values.h"
#include "config/file/setting_values.h"

namespace riddle {
namespace {

constexpr bool kRestart = true;
constexpr bool kReload = false;
constexpr double kMaxDays = 36'500;

// clang-format off
SettingTable socket_table(SocketAccess& socket) {
  return {
    {"owner", as_text(socket.owner), "The user that owns it; by default the daemon's."},
    {"group", as_text(socket.group), "Its group, such as postfix."},
    {"mode", as_file_mode(socket.mode), "Its permissions. By default 0660 with a `group`, and else as the umask has it."},
  };
}

SettingTable log_table(LogSettings& log) {
  return {
    {"to", as_choice(log.to, "log", kLogTargetNames), "Where it goes; syslog's facility is `mail`."},
    {"format", as_choice(log.format, "format", kLogFormatNames), "How its lines are written."},
  };
}

SettingTable label_table(LabelSettings& label) {
  SettingTable rows = action_table();
  rows.insert(rows.end(), {
    {"subject_prefix", as_subject_prefix(label.subject_prefix), "Put before the subject, as in `\"[SPAM]\"` or `\"[SPAM {points}]\"`."},
    {"headers", as_headers(label.headers), "Headers to add, as in `{X-Spam-Flag: \"YES\", X-Points: \"{points}\"}`."},
  });
  return rows;
}

SettingValue as_actions(LabelActions& actions) { return as_labels(actions, label_table); }

SettingValue as_threshold_table(Thresholds& thresholds) {
  return as_thresholds(thresholds, {
    {"spam", as_number(thresholds.spam, -kMaxPoints, kMaxPoints), "From these points up, the label is spam."},
    {"hold", as_number(thresholds.hold, -kMaxPoints, kMaxPoints), "From these up, spam that would be delivered is held in the journal. In place of `quarantine`."},
    {"quarantine", as_number(thresholds.quarantine, -kMaxPoints, kMaxPoints), "From these up, spam that would be delivered is quarantined."},
    {"reject", as_number(thresholds.reject, -kMaxPoints, kMaxPoints), "From these up, it is rejected, with any `reply` of the label spam, which then names no `action`."},
  });
}

SettingTable policy_table(PolicySettings& policy) {
  return {
    {"name", as_name(policy.name), "For the log, the metrics and `explain`.", kReload, "a name, as in \"name: outbound\""},
    {"when", as_envelope_conditions(), "Conditions as in a rule, on the client, the login, the sender, the recipient or macros.", kReload, "\"when:\" and its conditions"},
    {"rules", as_optional(policy.rules, as_rule_files_or_none), "In place of the site's; `[]` for no filtering."},
    {"thresholds", as_optional(policy.thresholds, as_threshold_table), "In place of all the site's."},
    {"actions", as_optional(policy.actions, as_actions), "In place of all the site's."},
    {"allow_only_verified", as_optional(policy.allow_only_verified, as_flag), "In place of the site's."},
  };
}

SettingTable dns_table(DnsSettings& dns) {
  return {
    {"servers", as_dns_servers(dns.servers), "Resolvers, as `ADDRESS` or `ADDRESS:PORT`; by default those of `/etc/resolv.conf`."},
    {"timeout", as_dns_timeout(dns.timeout), "How long a message may wait for its answers, in all. From `10ms` to `20s`."},
  };
}

SettingTable dns_list_table(DnsList& list) {
  return {
    {"name", as_name(list.name), "What `listed`, headers and logs call it.", kReload, "a name, as in \"name: bad-hosts\""},
    {"zone", as_zone(list.zone), "The list's domain, with any key in it. It is never shown.", kReload, "its zone, as in \"zone: hosts.list.example\""},
    {"of", as_listed_fields(list.of), "What is looked up: `client.ip`, `client.name`, `helo`, `mail_from.domain`, `from.domain` or `url.domain`, or several of them.", kReload, "what to look up, as in \"of: client.ip\""},
    {"answers", as_list_answers(list.answers), "The addresses and CIDR blocks that are hits; by default any answer that is no error code."},
  };
}

SettingTable limit_table(MessageLimits& message, ConnectionLimits& connection) {
  return {
    {"mime_depth", as_count(message.mime_depth, 1, 1000), "Levels of nesting, of which an encoded attached message counts as 10. Past it, `on_limit`."},
    {"mime_parts", as_count(message.mime_parts, 1, 1'000'000), "Parts of a message. Past it, `on_limit`."},
    {"header_bytes", as_bytes(message.header_bytes, 1 << 10, 64 << 20), "For the message, and for each part. Past it, `on_limit`."},
    // MTAs send the body in packets of 64 KB.
    {"packet_bytes", as_bytes(connection.packet_bytes, 1 << 16, 64 << 20), "Of a milter packet. Past it, `on_limit` for a header or the body; else the connection is closed."},
    {"connections", as_count(connection.connections, 1, 1'000'000), "Past it, a 451 that names the limit."},
    {"idle_seconds", as_seconds(connection.idle, 1, 86'400), "Past it, the connection is closed."},
    {"drain_seconds", as_seconds(connection.drain, 1, 3600), "Past it, a daemon that is stopping ends, and the MTA answers 451 to what was still open."},
  };
}

SettingTable retrain_table(RetrainSettings& retrain) {
  return {
    {"output", as_path(retrain.output), "The learned file. Name it in `rules` too. Until it exists, the daemon runs without it.", kReload, "\"output: /var/lib/riddle/learned.yaml\""},
    {"mailboxes", as_mailboxes(retrain), "For each label, mailboxes, with wildcards. Trash, Drafts and Sent are read only if named."},
    {"subfolders", as_subfolders(retrain), "Also read the folders inside each Maildir."},
    {"min_age_days", as_number(retrain.min_age_days, 0, kMaxDays), "Younger mail is left out, as nobody may have sorted it yet."},
    {"max_age_days", as_number(retrain.max_age_days, 0, kMaxDays), "Older mail is left out."},
    {"max_messages", as_count(retrain.max_messages, 10, 10'000'000), "For each label; the newest are taken."},
    {"correction_weight", as_number(retrain.correction_weight, 1, 100), "How many messages a user's correction counts as."},
    {"spool", as_path(retrain.spool), "Where `riddle mark` leaves marks for the next run; by default `spool` in the `state` folder."},
    {"keep", as_count(retrain.keep, 2, 1000), "How many generations are kept."},
    {"algorithm", as_text(retrain.algorithm), "As for `riddle learn`, and with the same default."},
    {"options", as_learner_options(retrain), "Options of `riddle learn`, as in `{max_rules: 500}`."},
    {"max_false_positives", as_learner_option(retrain, "max-false-positives"), "The share of ham that may be called spam; for `boost`, 0.1% by default."},
    {"pinned_rules", as_texts(retrain.pinned_rules), "Ids of rules in `output` that are carried over as they are, your edits included."},
    {"veto_rules", as_texts(retrain.veto_rules), "Ids of rules never to learn."},
    {"veto_words", as_texts(retrain.veto_words), "Words and phrases never to use."},
    {"ignore_fields", as_texts(retrain.ignore_fields), "Fields never to use."},
    {"own_domains", as_texts(retrain.own_domains), "The site's own, which are no evidence."},
    {"allow_headers", as_texts(retrain.allow_headers), "Headers to learn from, though they may give the label away."},
  };
}

SettingTable journal_table(JournalSettings& journal) {
  return {
    {"days", as_number(journal.days, 0.00001, kMaxDays), "How long all is kept, held mail included."},
    {"copies", as_choice(journal.copies, "copies", kCopiesNames), "Which messages are kept whole, besides held ones."},
    {"max_size", as_bytes(journal.max_size, 256 << 10, std::size_t{1} << 42), "The oldest that is not held makes room. Held mail may take four fifths of it."},
    {"sendmail", as_command(journal.sendmail), "The MTA's program through which `release` delivers, and its first arguments."},
  };
}

SettingTable console_table(ConsoleSettings& console) {
  return {
    {"listen", as_address(console.listen), "`HOST:PORT`; a port alone is on loopback. A change needs a restart of the console."},
    {"hosts", as_texts(console.hosts), "The host names in its address, such as a proxy's. Those of loopback and of `listen` always count."},
    {"idle_minutes", as_number(console.idle_minutes, 0.01, 720), "A session ends after so long without a request, and after 12 hours in any case."},
  };
}

SettingTable fleet_table(FleetSettings& fleet) {
  return {
    {"redis", as_redis_address(fleet.redis), "`redis://HOST:PORT`, `rediss://HOST:PORT` for TLS, or `unix:/PATH`. `/3` after the port picks a database.", kReload, "\"redis: redis://127.0.0.1:6379\""},
    {"user", as_text(fleet.user), "An ACL user, in place of Redis's default one."},
    {"password_file", as_path(fleet.password_file), "Holds the password alone. The daemon reads it at each connection, so give it the group `riddle` and mode 0640."},
    {"ca_file", as_path(fleet.ca_file), "Who must have signed the server's certificate; by default, the system's authorities."},
    {"cert_file", as_path(fleet.cert_file), "A client certificate."},
    {"key_file", as_path(fleet.key_file), "Its key, if that is not in the same file."},
    {"node", as_name(fleet.node), "The node's name in `riddle fleet`; by default the host name, and the port or path of `listen`."},
  };
}

}  // namespace

SettingTable setting_table(Settings& settings) {
  ProcessSettings& process = settings.process;
  return {
    {"version", as_version(), "The version of the format, which is 1.", kReload, kVersionHint},
    {"listen", as_address(process.listen), "`inet:HOST:PORT`, `inet:PORT@HOST` or `unix:PATH`.", kRestart},
    {"socket", as_section(socket_table(process.socket)), "Who may use a unix socket.", kRestart},
    {"user", as_text(process.user), "Started as root, the daemon opens its sockets and then becomes this user, who must be able to read all the files.", kRestart},
    {"engine", as_choice(process.engine, "engine", kEngineNames), "The milter front end.", kRestart},
    {"http", as_address(process.http), "`HOST:PORT` for `/metrics` and `/healthz`; a port alone is on loopback.", kRestart},
    {"log", as_section(log_table(process.log)), "Where the log goes, and in which form.", kRestart},
    {"rules", as_rule_files(settings.rules), "Rule files, in order.", kReload, "\"rules: [local.yaml]\""},
    {"actions", as_actions(settings.actions), "By label, what is done with its mail. Any other label is tagged."},
    {"thresholds", as_threshold_table(settings.thresholds), "The points from which mail is spam, is quarantined and is rejected."},
    {"spam_headers", as_flag(settings.parser.spam_headers), "Add `X-Spam-Flag`, `X-Spam-Score`, `X-Spam-Level` and `X-Spam-Status`, in place of any that a message came with."},
    {"policies", as_policies(settings, policy_table), "Other rules, thresholds or actions for some mail. Each recipient takes the first that holds."},
    {"sender_lists", as_path(settings.sender_lists), "A folder with the allow and block lists of users and domains."},
    {"on_block", as_block_action(settings.on_block), "The action for a blocked sender's mail; by default that of the label spam."},
    {"allow_only_verified", as_flag(settings.allow_only_verified), "An allow list believes From only if SPF or DKIM verified it."},
    {"recipient_delimiter", as_delimiters(settings.recipient_delimiter), "As in Postfix. With `\"+\"`, `alice+shop@` takes the policy and the lists of `alice@`."},
    {"split_recipients", as_flag(settings.split_recipients), "Have a remote client send a message once for each policy, by a 452 at RCPT."},
    {"dry_run", as_flag(settings.dry_run), "Only log, and add `X-Riddle`."},
    {"on_error", as_fallback(settings.on_error, Fallback::on_limit_or_error), "The action after an internal error."},
    {"on_limit", as_fallback(settings.on_limit, Fallback::on_limit), "The action for a message past a limit. A reply names the limit."},
    {"limits", as_section(limit_table(settings.parser.limits, settings.limits)), "Bounds on messages and connections."},
    {"default_charset", as_charset(settings.parser.default_charset), "For text that declares no charset, or an unknown one."},
    {"trusted_authserv_ids", as_authserv_ids(settings.parser.trusted_authserv_ids), "Whose `Authentication-Results` give `auth.*`. An earlier milter must remove forged ones with these ids."},
    {"verify", as_auth_methods(settings.dns.verify), "The checks to make, of `spf`, `dkim` and `dmarc`. The last brings the other two."},
    {"authserv_id", as_own_authserv_id(settings.parser.own_authserv_id), "riddle's name in its `Authentication-Results`; with `verify`, by default the host name."},
    {"dns_lists", as_dns_lists(settings.dns.lists, dns_list_table), "Block and allow lists in the DNS, for the field `listed`."},
    {"own_networks", as_networks(settings.dns.own_networks), "The addresses of the site's own relays and programs, whose mail is not verified."},
    {"dns", as_section(dns_table(settings.dns)), "The resolvers for `verify` and `dns_lists`."},
    {"threads", as_count(process.threads, 1, 1024), "For the `asio` engine; by default one to each core.", kRestart},
    {"state", as_path(settings.state), "Where generations, marks and the journal are kept; by default the folder of `retrain.output`."},
    {"retrain", as_section(retrain_table(settings.retrain)), "The mailboxes to learn from, and the learned file."},
    {"journal", as_section(settings.journal, journal_table), "Keep each verdict, and copies of mail, for `why` and `release`."},
    {"fleet", as_section(settings.fleet, fleet_table), "The Redis through which several servers share the learned file."},
    {"console", as_section(settings.console, console_table), "Turns on the web console, and the rules, lists and vetoes that are made in it."},
  };
}
// clang-format on

SettingTable action_table() {
  SettingTable rows{
      {"action", {.schema = schema::choice(action_names())}, "What is done with the message."}};
  for (const auto& [key, value, summary] : kActionArguments)
    rows.push_back({key, {.schema = schema::text()}, summary});
  return rows;
}

}  // namespace riddle
