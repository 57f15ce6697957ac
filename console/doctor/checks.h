// The checks of `riddle doctor`. They change nothing, and each fault comes with its fix.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "config/settings.h"

namespace riddle {

struct CheckResult {
  enum class Status : std::uint8_t { ok, warning, problem };

  Status status;
  std::string topic;
  std::string finding;
  std::string fix;
};

/// Takes the findings on one topic.
class CheckReport {
 public:
  CheckReport(std::string topic, std::vector<CheckResult>& all)
      : topic_(std::move(topic)), all_(all) {}

  void ok(const std::string& finding) const { add(CheckResult::Status::ok, finding, ""); }
  void warning(const std::string& finding, const std::string& fix) const {
    add(CheckResult::Status::warning, finding, fix);
  }
  void problem(const std::string& finding, const std::string& fix) const {
    add(CheckResult::Status::problem, finding, fix);
  }

 private:
  void add(CheckResult::Status status, const std::string& finding, const std::string& fix) const {
    all_.push_back({status, topic_, finding, fix});
  }

  std::string topic_;
  std::vector<CheckResult>& all_;
};

void check_rules(const Settings& settings, const std::string& settings_path,
                 const CheckReport& report);
/// Sends a test message to the daemon's socket. Nothing is delivered.
void check_daemon(const Settings& settings, const CheckReport& report);

/// Empty for the machine's own.
struct MtaPlaces {
  std::string postfix_folder;
  std::string sendmail_file;
};
void check_mta(const Settings& settings, const MtaPlaces& places, const CheckReport& report);

/// Asks the resolver, and each list for its test entries.
void check_dns(const Settings& settings, const CheckReport& report);
void check_mailboxes(const Settings& settings, const CheckReport& report);
void check_retraining(const Settings& settings, const CheckReport& report);
void check_journal(const Settings& settings, const CheckReport& report);
void check_fleet(const Settings& settings, const CheckReport& report);

}  // namespace riddle
