// Options that several subcommands share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "config/settings.h"
#include "learner/corpus/corpus.h"
#include "mail/fields/envelope.h"

namespace riddle {

constexpr std::string_view kDefaultSettingsPath = "/etc/riddle/riddle.yaml";

/// The settings file of a command that needs one.
class ConfigOption {
 public:
  void declare(Arguments& arguments);

  const std::string& path() const { return path_; }
  /// Fails unless they have `retrain.output`.
  Settings settings_with_learned_file() const;

 private:
  std::string path_{kDefaultSettingsPath};
};

class ThreadsOption {
 public:
  void declare(Arguments& arguments);
  unsigned count() const;

 private:
  std::size_t count_ = 0;
};

/// Which rules to apply, and with which settings.
class SiteOptions {
 public:
  void declare_rules(Arguments& arguments);
  void declare_settings(Arguments& arguments);

  /// The settings file, if there is one, with the command line laid over it.
  Settings settings() const;
  /// As above, but fails unless they name rules.
  Settings settings_with_rules() const;

  /// With neither --config nor --rules, the installed settings. Throws UsageError if there are
  /// none.
  std::string settings_path() const;
  void adjust(Settings& settings) const;

 private:
  std::string config_;
  std::vector<std::string> rules_;
  std::optional<std::string> default_charset_;
  std::vector<std::string> trusted_ids_;
};

void declare_envelope(Arguments& arguments, Envelope& envelope);

/// How to read mailboxes.
class MailOptions {
 public:
  void declare(Arguments& arguments);
  void declare_paths(Arguments& arguments, bool required = true);
  void declare_labels(Arguments& arguments);

  void take_labels_from(const RetrainSettings& retrain);

  unsigned threads() const { return threads_.count(); }
  bool has_paths() const { return !paths_.empty(); }
  std::vector<Mailbox> mailboxes() const;
  /// In the order that LabelledMail will have them.
  std::vector<std::string> labels() const;
  LabelledMail labelled_mail(bool read_again) const;

 private:
  ThreadsOption threads_;
  bool subfolders_ = false;
  std::vector<std::string> paths_;
  /// Each label with a path.
  std::vector<std::pair<std::string, std::string>> labelled_;
};

}  // namespace riddle
