#include "console/views/wording.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/clock.h"
#include "base/strings.h"
#include "rules/rule.h"

namespace riddle::web {

std::string grouped(std::size_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string with_sign(double points) {
  return fmt::format("{}{:.2f}", points < 0 ? "−" : "+", std::abs(points));
}

std::string vote_for(double vote, std::string_view label) {
  return fmt::format("{:.{}f} for {}", vote, vote < 0.1 ? 3 : 2, label);
}

std::string ago(std::time_t time) { return rough_duration(std::time(nullptr) - time) + " ago"; }

std::string short_time(std::time_t time) {
  const std::tm parts = fmt::localtime(time);
  return local_day(time) == local_day(std::time(nullptr))
             ? fmt::format("{:%R}", parts)
             : fmt::format("{} {:%b %R}", parts.tm_mday, parts);
}

std::string position(double share) { return percent(std::clamp(share, 0.0, 1.0)); }

std::string as_sentence(std::string_view message) {
  std::string text(trim(message));
  if (text.empty()) return text;
  const std::string_view first = words_between(text, " ").front();
  if (std::ranges::all_of(first, is_lower))
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return is_one_of(text.back(), ".?") ? text : text + ".";
}

View label_badge(std::string_view label) {
  return {{"text", label.empty() ? "no verdict" : label},
          {"tone", label == kHam || label == kSpam ? label : "other"}};
}

View action_badge(std::string_view action) {
  struct Wording {
    Action action;
    const char* text;
    const char* tone;
  };
  static constexpr auto kWordings = std::to_array<Wording>({
      {Action::accept, "Delivered", "quiet"},
      {Action::tag, "Delivered", "quiet"},
      {Action::quarantine, "Quarantined", "warning"},
      {Action::tempfail, "Put off", "warning"},
      {Action::reject, "Rejected", "problem"},
      {Action::discard, "Discarded", "problem"},
      {Action::redirect, "Redirected", "warning"},
      {Action::hold, "Held", "warning"},
  });
  static_assert(kWordings.size() == kActions.size());
  for (const auto& [known, text, tone] : kWordings) {
    if (to_string(known) == action) return {{"text", text}, {"tone", tone}};
  }
  return {{"text", action}, {"tone", "quiet"}};
}

View options_of(std::span<const Choice> choices, std::string_view chosen) {
  View options = View::array();
  for (const auto& [value, text] : choices)
    options.push_back({{"value", verbatim(value)}, {"text", text}, {"is_chosen", value == chosen}});
  return options;
}

}  // namespace riddle::web
