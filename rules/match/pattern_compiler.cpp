#include "rules/match/pattern_compiler.h"

#include <hs.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>

#include "base/child_process.h"
#include "base/interruption.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kTimeForOne{10};
constexpr std::chrono::seconds kTimeForAll{1200};
// Up to these, compiling is too quick to be worth a process.
constexpr double kQuickSize = 4000;
constexpr std::size_t kQuickCount = 50;

// Roughly how large the regex is with its counted repeats and Unicode classes written out.
bool may_be_slow(std::string_view regex) {
  if (contains(regex, "\\p") || contains(regex, "\\P") || contains(regex, "(*")) return true;
  auto size = static_cast<double>(regex.size());
  for (std::size_t at = 1; at < regex.size(); ++at) {
    if (regex[at - 1] != '{' && regex[at - 1] != ',') continue;
    unsigned times = 1;
    std::from_chars(regex.begin() + at, regex.end(), times);
    size *= std::max(1U, times);
  }
  return size > kQuickSize;
}

unsigned regex_flags(RegexInput input, bool counted = false) {
  return (counted ? HS_FLAG_SOM_LEFTMOST : HS_FLAG_SINGLEMATCH) |
         (input == RegexInput::bytes ? 0 : HS_FLAG_UTF8) |
         (input == RegexInput::folded ? HS_FLAG_CASELESS : 0);
}

// Hyperscan's limit on a pattern's length counts the escapes too.
std::string as_regex(std::string_view literal) {
  std::string regex = "\\Q";
  for (const char c : literal) {
    if (c == 'E' && regex.ends_with('\\')) regex += "\\E\\Q";
    regex += c == '\0' ? "\\E\\x00\\Q" : std::string(1, c);
  }
  return regex + "\\E";
}

std::string take_reason(hs_compile_error_t* error) {
  std::string reason = error->message;
  hs_free_compile_error(error);
  if (reason.ends_with('.')) reason.pop_back();
  if (contains(reason, "assertions"))
    return reason + "; say it with \"not:\" or a second condition";
  if (contains(reason, "too large")) return reason + "; make its {n,m} repeats smaller";
  return reason;
}

PatternDatabase compile_here(const std::vector<Pattern>& patterns, RegexInput input,
                             bool streamed) {
  std::vector<std::string> regexes;
  std::vector<unsigned> flags;
  for (const Pattern& pattern : patterns) {
    regexes.push_back(pattern.is_regex ? pattern.text : as_regex(pattern.text));
    flags.push_back(regex_flags(pattern.is_regex ? input : RegexInput::bytes, pattern.is_counted));
  }
  unsigned mode = streamed ? HS_MODE_STREAM : HS_MODE_BLOCK;
  if (streamed && std::ranges::any_of(patterns, &Pattern::is_counted))
    mode |= HS_MODE_SOM_HORIZON_LARGE;
  std::vector<const char*> texts(regexes.size());
  std::ranges::transform(regexes, texts.begin(), &std::string::c_str);
  std::vector<unsigned> ids(regexes.size());
  std::iota(ids.begin(), ids.end(), 0);

  hs_database_t* database = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), ids.data(), static_cast<unsigned>(ids.size()),
                       mode, nullptr, &database, &error) != HS_SUCCESS) {
    const ConditionId condition = patterns[std::max(error->expression, 0)].condition;
    throw PatternRefused(condition, take_reason(error));
  }
  return {database, hs_free_database};
}

// `+` and the database, or the condition that was refused and the reason.
std::string compile_to_bytes(const std::vector<Pattern>& patterns, RegexInput input,
                             bool streamed) {
  try {
    char* bytes = nullptr;
    std::size_t size = 0;
    hs_serialize_database(compile_here(patterns, input, streamed).get(), &bytes, &size);
    const std::unique_ptr<char, void (*)(void*)> owned(bytes, std::free);
    return "+" + std::string(bytes, size);
  } catch (const PatternRefused& refusal) {
    return fmt::format("{} {}", refusal.condition(), refusal.what());
  }
}

std::string examine(const std::string& regex, RegexInput input) {
  hs_expr_info_t* facts = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_expression_info(regex.c_str(), regex_flags(input), &facts, &error) != HS_SUCCESS) {
    return take_reason(error);
  }
  const std::unique_ptr<hs_expr_info_t, void (*)(void*)> owned(facts, std::free);
  return facts->min_width == 0 ? "it matches empty text; use + for *, or \"exists\" or \"is\"" : "";
}

}  // namespace

PatternDatabase compile_patterns(const std::vector<Pattern>& patterns, RegexInput input,
                                 bool streamed) {
  const auto is_slow = [](const Pattern& one) {
    return one.is_regex && (one.is_counted || may_be_slow(one.text));
  };
  if (patterns.size() <= kQuickCount && std::ranges::none_of(patterns, is_slow)) {
    return compile_here(patterns, input, streamed);
  }
  const std::optional<std::string> answer =
      run_in_child([&] { return compile_to_bytes(patterns, input, streamed); }, kTimeForAll);
  if (!answer) {
    throw PatternRefused(
        patterns.front().condition,
        fmt::format("with the others on its field, it is past the limit of {} s of "
                    "compiling, or of memory; use fewer, or \"has\"",
                    kTimeForAll.count()));
  }
  if (!answer->starts_with('+')) {
    throw PatternRefused(static_cast<ConditionId>(std::stoul(*answer)),
                         answer->substr(answer->find(' ') + 1));
  }
  hs_database_t* database = nullptr;
  if (hs_deserialize_database(answer->data() + 1, answer->size() - 1, &database) != HS_SUCCESS) {
    throw std::bad_alloc();
  }
  return {database, hs_free_database};
}

std::string why_refused(const std::string& regex, RegexInput input, bool streamed) {
  Interruptible::check();
  if (!may_be_slow(regex)) return examine(regex, input);
  const auto try_alone = [&]() -> std::string {
    std::string reason = examine(regex, input);
    if (!reason.empty()) return reason;
    const std::string answer = compile_to_bytes({{0, regex, true}}, input, streamed);
    return answer.starts_with('+') ? "" : answer.substr(answer.find(' ') + 1);
  };
  return run_in_child(try_alone, kTimeForOne)
      .value_or(fmt::format("it is past the limit of {} s of compiling; make its {{n,m}} repeats "
                            "smaller, or write + for them",
                            kTimeForOne.count()));
}

}  // namespace riddle
