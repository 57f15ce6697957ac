// What a subcommand is. CLI11 is slow to compile, so only main.cpp sees it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {

constexpr int kSuccess = 0;
/// A check or an input failed, or a retraining was refused.
constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

class UsageError : public Error {
 public:
  using Error::Error;
};

/// Declares a subcommand's arguments. A name without dashes is a positional argument.
class Arguments {
 public:
  struct Spec {
    std::string names;
    /// What help calls the value; empty for a switch.
    std::string value;
    std::string help;
    bool required = false;
  };
  using Take = std::function<void(const std::string&)>;

  virtual ~Arguments() = default;

  /// Puts the following options under a heading in the help.
  virtual void heading(const std::string& title) = 0;
  virtual void examples(const std::string& text) = 0;
  /// `take` is called with each value, or once with "" for a switch. It may throw Error.
  virtual void add(const Spec& spec, bool repeats, Take take) = 0;

  void flag(const std::string& names, const std::string& help, bool& target) {
    add({names, "", help}, false, [&](const std::string& /*value*/) { target = true; });
  }
  template <class Text>
  void text(const Spec& spec, Text& target) {
    add(spec, false, [&](const std::string& value) { target = value; });
  }
  void list(const Spec& spec, std::vector<std::string>& target) {
    add(spec, true, [&](const std::string& value) { target.push_back(value); });
  }
  /// `names` are in the order of the enumeration. `noun` is what errors call the value.
  template <class Enum>
  void choice(const Spec& spec, std::string_view noun, std::span<const std::string_view> names,
              std::optional<Enum>& target) {
    add(spec, false, [=, &target](const std::string& name) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end())
        fail("unknown {} {}{}", noun, in_quotes(name), suggest(name, names));
      target = static_cast<Enum>(found - names.begin());
    });
  }
  void count(const Spec& spec, std::size_t least, std::size_t most, std::size_t& target);
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Arguments& arguments) = 0;
  /// Returns the exit code. Throws UsageError or Error.
  virtual int run() = 0;
};

std::unique_ptr<Command> make_account();
std::unique_ptr<Command> make_backtest();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_classify();
std::unique_ptr<Command> make_console();
std::unique_ptr<Command> make_diff();
std::unique_ptr<Command> make_doctor();
std::unique_ptr<Command> make_erase();
std::unique_ptr<Command> make_eval();
std::unique_ptr<Command> make_explain();
std::unique_ptr<Command> make_fleet();
std::unique_ptr<Command> make_history();
std::unique_ptr<Command> make_import();
std::unique_ptr<Command> make_inspect();
std::unique_ptr<Command> make_learn();
std::unique_ptr<Command> make_mark();
std::unique_ptr<Command> make_publish();
std::unique_ptr<Command> make_release();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_retrain();
std::unique_ptr<Command> make_rollback();
std::unique_ptr<Command> make_schema();
std::unique_ptr<Command> make_send();
std::unique_ptr<Command> make_serve();
std::unique_ptr<Command> make_show();
std::unique_ptr<Command> make_suggest();
std::unique_ptr<Command> make_why();

}  // namespace riddle
