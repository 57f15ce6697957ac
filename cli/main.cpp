#include <CLI/CLI.hpp>
#include <array>
#include <csignal>

#include "base/strings.h"
#include "cli/command.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

struct Entry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

constexpr auto kCommands = std::to_array<Entry>({
    {"learn", "Learn a rule file from labelled mailboxes", make_learn},
    {"classify", "Give verdicts for stored mail", make_classify},
    {"check", "Validate rule and settings files, and run their examples", make_check},
    {"explain", "Show why a message got its verdict", make_explain},
    {"inspect", "Show the fields that rules see in a message", make_inspect},
    {"eval", "Measure rules on labelled mail", make_eval},
    {"diff", "Show what changes between two rule sets", make_diff},
    {"backtest", "Show what a draft of rules would have done to kept and labelled mail",
     make_backtest},
    {"show", "Print rules as a list or a tree", make_show},
    {"report", "Write an HTML page on rules and labelled mail", make_report},
    {"serve", "Run the milter daemon in the foreground", make_serve},
    {"send", "Play the MTA against a milter", make_send},
    {"why", "Find mail in the journal, and show its verdict as it was given", make_why},
    {"release", "Deliver a held or refused message from the journal", make_release},
    {"mark", "Correct a verdict, for every later retraining", make_mark},
    {"suggest", "Write rules against a wave of spam, from a few samples", make_suggest},
    {"import", "Translate SpamAssassin's rules or Postfix's header_checks", make_import},
    {"erase", "Erase all that is kept about an address", make_erase},
    {"console", "Serve the web console", make_console},
    {"account", "Add, change, remove and list the console's accounts", make_account},
    {"retrain", "Learn from the configured mailboxes, and install the result if it is good",
     make_retrain},
    {"history", "List the kept generations of the learned rules", make_history},
    {"rollback", "Restore an earlier generation of the learned rules", make_rollback},
    {"publish", "Hand the learned rules to the fleet, through Redis", make_publish},
    {"fleet", "List the nodes that follow the published rules", make_fleet},
    {"doctor", "Check an installation, and print the fix for each problem", make_doctor},
    {"schema", "Print the JSON Schema of rule or settings files", make_schema},
});

class Cli11Arguments : public Arguments {
 public:
  explicit Cli11Arguments(CLI::App& app) : app_(app) {}

  void heading(const std::string& title) override { heading_ = title; }
  void examples(const std::string& text) override { app_.footer("Examples:\n" + text); }

  void add(const Spec& spec, bool repeats, Take take) override {
    if (spec.value.empty()) {
      app_.add_flag_callback(spec.names, [take] { take(""); }, spec.help)->group(heading_);
      return;
    }
    const auto take_all = [take, name = spec.names](const CLI::results_t& values) {
      try {
        for (const std::string& value : values) take(value);
      } catch (const Error& error) {
        throw CLI::ValidationError(name, error.what());
      }
      return true;
    };
    const bool positional = !spec.names.starts_with('-');
    CLI::Option* option = app_.add_option(spec.names, take_all, spec.help);
    option->required(spec.required)->group(heading_);
    option->option_text(positional ? " " : spec.value + (spec.required ? " (required)" : ""));
    if (repeats) option->take_all();
    if (repeats && positional) option->expected(1, -1)->allow_extra_args();
  }

 private:
  CLI::App& app_;
  std::string heading_ = "Options";
};

int wrong_usage(const CLI::App& app, std::string_view message) {
  const auto chosen = app.get_subcommands();
  const std::string command = chosen.empty() ? "riddle" : "riddle " + chosen.front()->get_name();
  tell(fmt::format("{0}: {1}\nTry `{0} --help`.", command, message));
  return kWrongUsage;
}

int run(int count, char** words) {
  CLI::App app("A mail filter whose rules you can read and change.", "riddle");
  app.set_version_flag("--version", "riddle " RIDDLE_VERSION);
  app.footer(
      "Run `riddle COMMAND --help` for a command's options.\n"
      "Exit codes: 0 on success, 1 when a check or an input fails, 2 on wrong usage.");
  app.require_subcommand(1);
  std::map<std::string, std::unique_ptr<Command>> commands;
  std::vector<std::string_view> names;
  for (const Entry& entry : kCommands) {
    const std::string name(names.emplace_back(entry.name));
    Cli11Arguments arguments(*app.add_subcommand(name, std::string(entry.summary)));
    (commands[name] = entry.make())->declare(arguments);
  }
  if (count < 2) {
    tell(app.help());
    return kWrongUsage;
  }
  if (const std::string first = words[1]; !first.starts_with('-') && !commands.contains(first)) {
    return wrong_usage(app, "unknown command " + in_quotes(first) + suggest(first, names));
  }
  try {
    app.parse(count, words);
    const int status = commands.at(app.get_subcommands().front()->get_name())->run();
    finish_output();
    return status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return wrong_usage(app, error.what());
  } catch (const UsageError& error) {
    return wrong_usage(app, error.what());
  }
}

}  // namespace

void Arguments::count(const Spec& spec, std::size_t least, std::size_t most, std::size_t& target) {
  add(spec, false, [=, &target](std::string_view value) {
    const std::optional<std::size_t> number = parse_integer<std::size_t>(value);
    if (!number || *number < least || *number > most) {
      fail("{} is not a whole number from {} to {}", in_quotes(value), least, most);
    }
    target = *number;
  });
}

}  // namespace riddle

int main(int count, char** words) {
  // A write past the file size limit must fail like any other, so that its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // If the caller had it ignored, no child's exit code could be read.
  std::signal(SIGCHLD, SIG_DFL);
  try {
    return riddle::run(count, words);
  } catch (const riddle::Error& error) {
    riddle::tell(error.what());
  } catch (const std::exception& error) {
    riddle::tell(std::string("riddle: internal error: ") + error.what());
  }
  return riddle::kFailure;
}
