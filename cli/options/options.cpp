#include "cli/options/options.h"

#include "base/net/network.h"
#include "base/strings.h"
#include "base/yaml/yaml_reader.h"
#include "cli/output/output.h"
#include "mail/text/charset.h"
#include "rules/rule.h"

namespace riddle {
namespace {

std::pair<std::string, std::string> split_at_equals(const std::string& text,
                                                    std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    fail("{} is not of the form {}", in_quotes(text), form);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

void ConfigOption::declare(Arguments& arguments) {
  arguments.text({"-c,--config", "FILE", fmt::format("The settings ({})", path_)}, path_);
}

Settings ConfigOption::settings_with_learned_file() const {
  Settings settings = load_settings(path_);
  if (settings.retrain.output.empty()) {
    fail_at(path_,
            "\"retrain\" is missing; add \"retrain: {{output: /var/lib/riddle/learned.yaml}}\"");
  }
  return settings;
}

void ThreadsOption::declare(Arguments& arguments) {
  arguments.count({"-j,--threads", "N", "Use at most this many threads (all cores)"}, 1, 1024,
                  count_);
}

unsigned ThreadsOption::count() const {
  return count_ == 0 ? available_cores() : static_cast<unsigned>(count_);
}

void SiteOptions::declare_rules(Arguments& arguments) {
  arguments.list({"-r,--rules", "FILE", "A rule file; repeat it for several, in order"}, rules_);
  declare_settings(arguments);
}

void SiteOptions::declare_settings(Arguments& arguments) {
  arguments.text({"-c,--config", "FILE", "A settings file; other options override it"}, config_);
  arguments.add({"--default-charset", "NAME", "For text that declares no charset (utf-8)"}, false,
                [this](const std::string& name) {
                  if (!is_known_charset(name)) fail("unknown charset {}", in_quotes(name));
                  default_charset_ = name;
                });
  arguments.list({"--trusted-authserv-id", "ID", "Believe Authentication-Results from this server"},
                 trusted_ids_);
}

Settings SiteOptions::settings() const {
  Settings loaded = config_.empty() ? Settings{} : load_settings(config_);
  adjust(loaded);
  return loaded;
}

Settings SiteOptions::settings_with_rules() const {
  const std::string path = settings_path();
  Settings loaded = path.empty() ? Settings{} : load_settings(path);
  adjust(loaded);
  return loaded;
}

std::string SiteOptions::settings_path() const {
  if (!config_.empty() || !rules_.empty()) return config_;
  std::string installed(kDefaultSettingsPath);
  if (is_missing(installed)) {
    fail<UsageError>("name the rules with --rules or --config; there is no {}", installed);
  }
  return installed;
}

void SiteOptions::adjust(Settings& settings) const {
  if (!rules_.empty()) settings.rules = rules_;
  if (default_charset_) settings.parser.default_charset = *default_charset_;
  if (!trusted_ids_.empty()) settings.parser.trusted_authserv_ids = trusted_ids_;
}

void declare_envelope(Arguments& arguments, Envelope& envelope) {
  arguments.heading("Envelope");
  arguments.add({"--client-ip", "ADDRESS", "The SMTP client's address"}, false,
                [&](const std::string& text) {
                  if (!is_ip_address(text)) fail("{} is not an IP address", in_quotes(text));
                  envelope.client_ip = text;
                });
  arguments.text({"--client-name", "NAME", "The client's host name"}, envelope.client_name);
  arguments.text({"--helo", "NAME", "The name in HELO"}, envelope.helo);
  arguments.text({"--auth-user", "NAME", "The SASL login; '' for none"}, envelope.auth_user);
  arguments.text({"--mail-from", "ADDRESS", "The sender; '' for a bounce"}, envelope.mail_from);
  arguments.list({"--rcpt", "ADDRESS", "A recipient; may be repeated"}, envelope.recipients);
  arguments.add({"--macro", "NAME=VALUE", "An MTA macro; may be repeated"}, true,
                [&](const std::string& text) {
                  const auto [name, value] = split_at_equals(text, "NAME=VALUE");
                  const std::optional<Field> field = parse_field("macro." + name);
                  if (!field) fail("{} cannot be the name of a macro", in_quotes(name));
                  envelope.macros.emplace_back(field->name, value);
                  envelope.macros_known = true;
                });
}

void MailOptions::declare(Arguments& arguments) {
  arguments.flag("--subfolders", "Also read the folders inside a mailbox", subfolders_);
  threads_.declare(arguments);
}

void MailOptions::declare_paths(Arguments& arguments, bool required) {
  arguments.list(
      {"PATH", "PATH", "A Maildir, an mbox, a folder of messages, a message, or -", required},
      paths_);
  declare(arguments);
}

void MailOptions::declare_labels(Arguments& arguments) {
  for (const std::string_view label : {kHam, kSpam}) {
    arguments.add({fmt::format("--{}", label), "PATH",
                   fmt::format("A mailbox of {}; may be repeated", label)},
                  true,
                  [this, label](const std::string& path) { labelled_.emplace_back(label, path); });
  }
  arguments.add({"--label", "NAME=PATH", "A mailbox with any other label; may be repeated"}, true,
                [this](const std::string& text) {
                  const std::string& label =
                      labelled_.emplace_back(split_at_equals(text, "NAME=PATH")).first;
                  if (!is_valid_name(label)) {
                    fail("{} cannot be a label; use letters, digits, \".\", \"_\" and \"-\"",
                         in_quotes(label));
                  }
                });
  declare(arguments);
}

void MailOptions::take_labels_from(const RetrainSettings& retrain) {
  labelled_ = retrain.mailboxes;
  subfolders_ |= retrain.subfolders;
}

std::vector<Mailbox> MailOptions::mailboxes() const {
  std::vector<Mailbox> found;
  for (const std::string& path : paths_) found.push_back(find_mailbox(path, {subfolders_}));
  return found;
}

std::vector<std::string> MailOptions::labels() const {
  LabelledMail without_files;
  for (const auto& [label, path] : labelled_) without_files.add(label, {});
  return without_files.labels;
}

LabelledMail MailOptions::labelled_mail(bool read_again) const {
  LabelledMail mail;
  for (const auto& [label, path] : labelled_) {
    MailboxOptions options = options_for_label(label, labelled_, subfolders_);
    options.read_again = read_again;
    Mailbox mailbox = find_mailbox(path, options);
    if (!mailbox.left_out.empty()) {
      tell(fmt::format("Not taken as {}: {}, such as {}; name one to have it read.", label,
                       count_of(mailbox.left_out.size(), "folder"),
                       printable(mailbox.left_out.front())));
    }
    mail.add(label, std::move(mailbox));
  }
  return mail;
}

}  // namespace riddle
