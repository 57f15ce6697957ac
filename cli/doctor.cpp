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
    examine("settings", [&](const Chart& chart) {
      settings = load_settings(config_.path());
      chart.ok(config_.path() + " is valid");
    });
    if (settings) {
      examine("rules", [&](const Chart& chart) { check_rules(*settings, config_.path(), chart); });
      examine("daemon", [&](const Chart& chart) { check_daemon(*settings, chart); });
      examine("mta", [&](const Chart& chart) { check_mta(*settings, places_, chart); });
      examine("mailboxes", [&](const Chart& chart) { check_mailboxes(*settings, chart); });
      examine("retraining", [&](const Chart& chart) { check_retraining(*settings, chart); });
      examine("fleet", [&](const Chart& chart) { check_fleet(*settings, chart); });
    }
    print(json_ ? json() : text());
    return count(Diagnosis::Status::problem) == 0 ? kSuccess : kFailure;
  }

 private:
  void examine(const std::string& topic, const std::function<void(const Chart&)>& check) {
    const Chart chart(topic, found_);
    try {
      check(chart);
    } catch (const Error& error) {
      chart.problem(error.what(), contains(error.what(), "Permission")
                                      ? "run this as root"
                                      : "mend what is named here, and run this again");
    }
  }

  std::size_t count(Diagnosis::Status status) const {
    return std::ranges::count(found_, status, &Diagnosis::status);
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
    return fmt::format("{}{}, {}\n", lines, count_of(count(Diagnosis::Status::problem), "problem"),
                       count_of(count(Diagnosis::Status::warning), "warning"));
  }

  std::string json() const {
    Json checks = Json::array();
    for (const auto& [status, topic, finding, fix] : found_) {
      checks.push_back({{"status", kStatusNames[static_cast<std::size_t>(status)]},
                        {"topic", topic},
                        {"finding", finding},
                        {"fix", fix}});
    }
    return json_line({{"ok", count(Diagnosis::Status::problem) == 0}, {"checks", checks}});
  }

  ConfigOption config_;
  MtaPlaces places_;
  bool json_ = false;
  std::vector<Diagnosis> found_;
};

}  // namespace

std::unique_ptr<Command> make_doctor() { return std::make_unique<Doctor>(); }

}  // namespace riddle
