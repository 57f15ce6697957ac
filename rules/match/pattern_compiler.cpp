#include "rules/match/pattern_compiler.h"

#include <hs.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <utility>

#include "base/cache.h"
#include "base/child_process.h"
#include "base/interruption.h"
#include "base/strings.h"
#include "rules/match/regex_syntax.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kTimeForOne{10};
constexpr std::chrono::seconds kTimeForAll{1200};
// Up to these, compiling is too quick to be worth a process.
constexpr double kQuickSize = 4000;
constexpr std::size_t kQuickCount = 50;
constexpr std::chrono::milliseconds kWorthCaching{1};
constexpr std::chrono::milliseconds kWorthKeepingOverUpgrade{5};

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

// Shorter than `escape_regex` gives, since Hyperscan's limit on length counts the escapes too.
std::string as_quoted_regex(std::string_view literal) {
  std::string regex = "\\Q";
  for (const char c : literal) {
    if (c == 'E' && regex.ends_with('\\')) regex += "\\E\\Q";
    regex += c == '\0' ? "\\E\\x00\\Q" : std::string(1, c);
  }
  return regex + "\\E";
}

// Each repeated group inside another doubles the time that Hyperscan takes even to read a regex.
bool nests_repeats_deeply(std::string_view regex) {
  constexpr std::size_t kDeepest = 10;
  // For each open group, the deepest nesting in it so far.
  std::vector<std::size_t> depths{0};
  std::optional<std::size_t> just_closed;
  for (const std::string_view item : regex_items(regex)) {
    if (const std::optional<std::size_t> depth = std::exchange(just_closed, std::nullopt))
      depths.back() = std::max(depths.back(), *depth + (is_repeat(item) && item != "?" ? 1 : 0));
    if (item == "(") depths.push_back(0);
    if (item != ")" || depths.size() == 1) continue;
    just_closed = depths.back();
    depths.pop_back();
  }
  return std::max(depths.back(), just_closed.value_or(0)) > kDeepest;
}

// Nothing if Hyperscan refuses the regex, or cannot be given it.
std::optional<bool> matches_empty_text(const std::string& regex, unsigned flags) {
  if (nests_repeats_deeply(regex)) return std::nullopt;
  hs_expr_info_t* facts = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_expression_info(regex.c_str(), flags, &facts, &error) != HS_SUCCESS) {
    hs_free_compile_error(error);
    return std::nullopt;
  }
  const std::unique_ptr<hs_expr_info_t, void (*)(void*)> owned(facts, std::free);
  return facts->min_width == 0;
}

// With `+` or `*` for each wide repeat, which Hyperscan would write out. A prefilter leaves out
// look-around, so this only ever makes it match more.
std::string without_wide_repeats(std::string_view regex) {
  constexpr unsigned kWidest = 4;
  std::string wider;
  for (const std::string_view item : regex_items(regex)) {
    const std::optional<Repeats> repeats = repeats_in(item);
    const bool is_wide =
        repeats && repeats->most != Repeats::kNoMost && repeats->most > repeats->least + kWidest;
    wider += is_wide ? fmt::format("{{{},}}", repeats->least) : std::string(item);
  }
  return wider;
}

std::string without_anchors(std::string_view regex) {
  std::string wider;
  for (const std::string_view item : regex_items(regex)) {
    const bool is_anchor = item == "$" || (item == "^" && !wider.ends_with("(?"));
    wider += is_anchor ? "(?:)" : item;
  }
  return wider;
}

// One pattern as Hyperscan gets it.
struct Input {
  RegexEngine engine = RegexEngine::hyperscan;
  std::string regex;
  unsigned flags = 0;
};

Input as_prefilter(const Pattern& pattern, RegexInput input) {
  const unsigned flags = regex_flags(input) | HS_FLAG_PREFILTER;
  std::string wider = pattern.text;
  // Hyperscan refuses some anchors in the middle of a regex.
  for (const auto widen : {without_wide_repeats, without_anchors}) {
    wider = widen(wider);
    if (matches_empty_text(wider, flags) == false)
      return {RegexEngine::pcre_after_prefilter, wider, flags};
  }
  return {RegexEngine::pcre};
}

Input first_try(const Pattern& pattern, RegexInput input) {
  if (!pattern.is_regex) {
    return {RegexEngine::hyperscan, as_quoted_regex(pattern.text),
            regex_flags(RegexInput::bytes, pattern.is_counted())};
  }
  const bool suits_pcre = pattern.is_perls && (pattern.is_counted() ||
                                               without_wide_repeats(pattern.text) != pattern.text);
  if (suits_pcre || matches_empty_text(pattern.text, regex_flags(input)).value_or(true))
    return as_prefilter(pattern, input);
  return {RegexEngine::hyperscan, pattern.text, regex_flags(input, pattern.is_counted())};
}

// A database serves only the version of Hyperscan, and the kind of processor, that made it.
const std::string& hyperscan_version() {
  static const std::string kVersion = [] {
    hs_platform_info_t platform{};
    hs_populate_platform(&platform);
    return fmt::format("{} {} {}", hs_version(), platform.tune, platform.cpu_features);
  }();
  return kVersion;
}

std::string cache_key_of(const std::vector<Pattern>& patterns, RegexInput input, bool streamed) {
  std::string key = fmt::format("patterns {} {}\n", static_cast<int>(input), streamed);
  for (const Pattern& one : patterns) {
    key += fmt::format("{} {} {} {} {}\n", one.is_regex, one.is_counted(), one.is_perls,
                       one.text.size(), one.text);
  }
  return key;
}

std::string cache_key_of(const std::vector<Input>& inputs, bool streamed) {
  std::string key = fmt::format("hyperscan {}\n", streamed);
  for (const auto& [engine, regex, flags] : inputs)
    key += fmt::format("{} {} {} {}\n", static_cast<char>(engine), flags, regex.size(), regex);
  return key;
}

// `+` and any database; or the place of the input that is refused, and the reason. Throws Error if
// Hyperscan blames none, as for want of memory, so that this is not cached.
std::string compile_inputs(const std::vector<Input>& inputs, bool streamed) {
  std::vector<const char*> texts;
  std::vector<unsigned> flags;
  std::vector<unsigned> ids;
  unsigned mode = streamed ? HS_MODE_STREAM : HS_MODE_BLOCK;
  for (unsigned id = 0; id < inputs.size(); ++id) {
    if (inputs[id].engine == RegexEngine::pcre) continue;
    texts.push_back(inputs[id].regex.c_str());
    flags.push_back(inputs[id].flags);
    ids.push_back(id);
    if (streamed && (flags.back() & HS_FLAG_SOM_LEFTMOST) != 0) mode |= HS_MODE_SOM_HORIZON_LARGE;
  }
  if (ids.empty()) return "+";
  hs_database_t* made = nullptr;
  hs_compile_error_t* failure = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), ids.data(), static_cast<unsigned>(ids.size()),
                       mode, nullptr, &made, &failure) != HS_SUCCESS) {
    const std::unique_ptr<hs_compile_error_t, int (*)(hs_compile_error_t*)> error(
        failure, hs_free_compile_error);
    if (error->expression < 0) throw Error(error->message);
    return fmt::format("{} {}", ids[error->expression], error->message);
  }
  const PatternDatabase database(made, hs_free_database);
  char* bytes = nullptr;
  std::size_t size = 0;
  if (hs_serialize_database(database.get(), &bytes, &size) != HS_SUCCESS) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(void*)> owned(bytes, std::free);
  return std::string("+").append(bytes, size);
}

std::string reason_in(const std::string& refusal) { return refusal.substr(refusal.find(' ') + 1); }

// `+`, the engines and any database; or the place of the pattern that is refused, and the reason.
std::string compile_to_bytes(const std::vector<Pattern>& patterns, RegexInput input,
                             bool streamed) try {
  std::vector<Input> inputs;
  inputs.reserve(patterns.size());
  for (const Pattern& pattern : patterns) inputs.push_back(first_try(pattern, input));
  while (true) {
    std::string answer =
        CacheEntry(cache_key_of(inputs, streamed), hyperscan_version())
            .read_or([&] { return compile_inputs(inputs, streamed); }, kWorthKeepingOverUpgrade);
    if (answer.starts_with('+')) {
      std::string engines;
      for (const Input& one : inputs) engines += static_cast<char>(one.engine);
      return answer.insert(1, engines);
    }
    // That a regex is too large shows only now.
    const std::size_t at = std::stoul(answer);
    if (!patterns[at].is_regex) return answer;
    inputs[at] = inputs[at].engine == RegexEngine::hyperscan ? as_prefilter(patterns[at], input)
                                                             : Input{RegexEngine::pcre};
  }
} catch (const Error& error) {
  return fmt::format("0 {}", error.what());
}

CompiledPatterns from_bytes(std::string_view bytes, std::size_t patterns) {
  CompiledPatterns compiled{{nullptr, hs_free_database}};
  for (const char engine : bytes.substr(0, patterns))
    compiled.engines.push_back(static_cast<RegexEngine>(engine));
  bytes.remove_prefix(patterns);
  hs_database_t* database = nullptr;
  if (!bytes.empty() &&
      hs_deserialize_database(bytes.data(), bytes.size(), &database) != HS_SUCCESS) {
    throw std::bad_alloc();
  }
  compiled.database.reset(database);
  return compiled;
}

std::string examine(const std::string& regex, RegexInput input) {
  const std::optional<bool> is_empty = matches_empty_text(regex, regex_flags(input));
  if (!is_empty) return why_pcre_refuses(regex, input);
  return *is_empty ? "it matches empty text; use + for *, or \"exists\" or \"is\"" : "";
}

// The engines and any database. Throws PatternRefused.
std::string compile_in_time(const std::vector<Pattern>& patterns, RegexInput input, bool streamed) {
  const auto is_slow = [](const Pattern& one) {
    return one.is_regex && (one.is_counted() || may_be_slow(one.text));
  };
  const auto compile = [&] { return compile_to_bytes(patterns, input, streamed); };
  const bool is_quick = patterns.size() <= kQuickCount && std::ranges::none_of(patterns, is_slow);
  const std::optional<std::string> answer =
      is_quick ? compile() : run_in_child(compile, kTimeForAll);
  if (!answer) {
    throw PatternRefused(
        patterns.front().condition,
        fmt::format("with the others on its field, it is past the limit of {} s of "
                    "compiling, or of memory; use fewer, or \"has\"",
                    kTimeForAll.count()));
  }
  if (!answer->starts_with('+'))
    throw PatternRefused(patterns[std::stoul(*answer)].condition, reason_in(*answer));
  return answer->substr(1);
}

}  // namespace

// This entry spares the child process and Hyperscan's reading of each regex. The one within, whose
// key is what Hyperscan gets, spares the compiling after an upgrade of riddle.
CompiledPatterns compile_patterns(const std::vector<Pattern>& patterns, RegexInput input,
                                  bool streamed) {
  const CacheEntry entry =
      CacheEntry::of_this_program(cache_key_of(patterns, input, streamed), hyperscan_version());
  const auto compile = [&] { return compile_in_time(patterns, input, streamed); };
  return from_bytes(entry.read_or(compile, kWorthCaching), patterns.size());
}

std::string why_pcre_refuses(const std::string& regex, RegexInput input) {
  try {
    const BacktrackingRegex compiled(regex, input);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

std::string why_refused(const std::string& regex, RegexInput input, bool streamed) {
  Interruptible::check();
  if (!may_be_slow(regex)) return examine(regex, input);
  const auto try_alone = [&]() -> std::string {
    std::string reason = examine(regex, input);
    if (!reason.empty()) return reason;
    const std::string answer = compile_to_bytes({{0, regex, true}}, input, streamed);
    if (!answer.starts_with('+')) return reason_in(answer);
    return answer[1] == static_cast<char>(RegexEngine::hyperscan) ? ""
                                                                  : why_pcre_refuses(regex, input);
  };
  return run_in_child(try_alone, kTimeForOne)
      .value_or(fmt::format("it is past the limit of {} s of compiling; make its {{n,m}} repeats "
                            "smaller, or write + for them",
                            kTimeForOne.count()));
}

}  // namespace riddle
