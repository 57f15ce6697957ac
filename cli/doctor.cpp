#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "console/doctor/checks.h"

namespace riddle {
namespace {

constexpr auto kStatusNames = std::to_array<std::string_view>({"ok", "warning", "problem"});

class Doctor : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.text({"--postfix-config", "FOLDER", "Postfix's settings, if not its default ones"},
                   places_.postfix_folder);
    arguments.text({"--sendmail-config", "FILE", "Check this sendmail.cf, and not Postfix"},
                   places_.sendmail_file);
    arguments.flag("--json", "Print the findings as JSON", json_);
    arguments.examples(
        "  sudo riddle doctor\n\n"
        "Nothing is changed or delivered. The exit code is 1 if there is a problem.");
  }

  int run() override {
    std::optional<Settings> settings;
    examine("settings", [&](const CheckReport& report) {
      settings = load_settings(config_.path());
      report.ok(config_.path() + " is valid");
    });
    if (settings) {
      examine("rules",
              [&](const CheckReport& report) { check_rules(*settings, config_.path(), report); });
      examine("daemon", [&](const CheckReport& report) { check_daemon(*settings, report); });
      examine("mta", [&](const CheckReport& report) { check_mta(*settings, places_, report); });
      examine("dns", [&](const CheckReport& report) { check_dns(*settings, report); });
      examine("mailboxes", [&](const CheckReport& report) { check_mailboxes(*settings, report); });
      examine("retraining",
              [&](const CheckReport& report) { check_retraining(*settings, report); });
      examine("journal", [&](const CheckReport& report) { check_journal(*settings, report); });
      examine("fleet", [&](const CheckReport& report) { check_fleet(*settings, report); });
    }
    print(json_ ? json() : text());
    return count(CheckResult::Status::problem) == 0 ? kSuccess : kFailure;
  }

 private:
  void examine(const std::string& topic, const std::function<void(const CheckReport&)>& check) {
    const CheckReport report(topic, found_);
    try {
      check(report);
    } catch (const Error& error) {
      report.problem(error.what(), error.is_caused_by(std::errc::permission_denied)
                                       ? "run this as root"
                                       : "mend what is named here, and run this again");
    }
  }

  std::size_t count(CheckResult::Status status) const {
    return std::ranges::count(found_, status, &CheckResult::status);
  }

  std::string text() const {
    std::string lines;
    for (const auto& [status, topic, finding, fix] : found_) {
      for (const std::string_view line : split(finding, '\n')) {
        lines += fmt::format("{:<8} {}: {}\n", kStatusNames[static_cast<std::size_t>(status)],
                             topic, printable(line));
      }
      if (!fix.empty()) lines += fmt::format("         fix: {}\n", printable(fix));
    }
    return fmt::format("{}{}, {}\n", lines,
                       count_of(count(CheckResult::Status::problem), "problem"),
                       count_of(count(CheckResult::Status::warning), "warning"));
  }

  std::string json() const {
    Json checks = Json::array();
    for (const auto& [status, topic, finding, fix] : found_) {
      checks.push_back({{"status", kStatusNames[static_cast<std::size_t>(status)]},
                        {"topic", topic},
                        {"finding", finding},
                        {"fix", fix}});
    }
    return json_line({{"ok", count(CheckResult::Status::problem) == 0}, {"checks", checks}});
  }

  ConfigOption config_;
  MtaPlaces places_;
  bool json_ = false;
  std::vector<CheckResult> found_;
};

}  // namespace

std::unique_ptr<Command> make_doctor() { return std::make_unique<Doctor>(); }

}  // namespace riddle
