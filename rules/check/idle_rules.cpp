#include "rules/check/idle_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "rules/check/solver.h"
#include "rules/operand.h"

namespace riddle {
namespace {

// A word that a rule cannot trigger without, or nothing. A rule can be hidden only by rules whose
// key word it mentions, which spares comparing every pair.
std::string key_word(const Rule& rule) {
  for (const Expression& part : rule.when.children) {
    const Condition& condition = part.condition;
    const bool by_words = condition.op == Operator::has || compares_whole_values(condition.op);
    const FieldType type = info(condition.field.kind).type;
    if (!by_words || condition.operands().size() != 1) continue;
    if (type == FieldType::ip || type == FieldType::number) continue;
    const std::vector<std::string> words = words_of(condition.operands().front());
    if (!words.empty()) return std::ranges::max(words, {}, &std::string::size);
  }
  return {};
}

// Those of the rules that it names too.
void gather_words(const Matcher& matcher, NodeId id, std::vector<std::string>& words) {
  constexpr std::size_t kMaxOperandsRead = 100;
  const Matcher::Node& node = matcher.node(id);
  const auto& operands = node.source->condition.operands();
  for (std::size_t i = 0; i < std::min(operands.size(), kMaxOperandsRead); ++i) {
    for (std::string& word : words_of(operands[i])) words.push_back(std::move(word));
  }
  for (NodeId i = 0; i < node.children; ++i) gather_words(matcher, node.first + i, words);
}

class EarlierRules {
 public:
  void add(RuleId id, const Rule& rule) { by_key_word_[key_word(rule)].push_back(id); }

  std::vector<RuleId> that_may_hide(const Matcher& matcher, RuleId id) const {
    std::vector<std::string> words{""};
    gather_words(matcher, matcher.rules()[id].root, words);
    std::vector<RuleId> found;
    for (const std::string& word : words) {
      if (const auto rules = by_key_word_.find(word); rules != by_key_word_.end()) {
        found.insert(found.end(), rules->second.begin(), rules->second.end());
      }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  StringMap<std::vector<RuleId>> by_key_word_;
};

constexpr std::string_view kNeverHolds =
    "no message meets all its conditions; is an \"any:\" missing?";

bool can_never_trigger(const Matcher& matcher, Solver& solver, RuleId id) {
  return solver.is_impossible(std::array{Goal{matcher.rules()[id].root, true}});
}

struct Hiding {
  /// Null if it takes several earlier rules together.
  const Matcher::CompiledRule* by = nullptr;
};

std::optional<Hiding> find_hiding(const Matcher& matcher, Solver& solver, RuleId id,
                                  const std::vector<RuleId>& earlier) {
  std::vector<Goal> goals{{matcher.rules()[id].root, true}};
  for (const RuleId other : earlier) goals.push_back({matcher.rules()[other].root, false});
  if (earlier.empty() || !solver.is_impossible(goals)) return std::nullopt;
  for (const RuleId other : earlier) {
    const Matcher::CompiledRule& rule = matcher.rules()[other];
    if (solver.is_impossible(std::array{goals.front(), Goal{rule.root, false}}))
      return Hiding{&rule};
  }
  return Hiding{};
}

std::string why_hidden(Hiding hiding) {
  if (hiding.by == nullptr)
    return "is hidden by earlier rules, one of which triggers whenever it does; move it up";
  return fmt::format(
      "is hidden by the earlier rule \"{}\" ({}:{}), which triggers whenever it does; move it up, "
      "or remove it",
      hiding.by->rule->id, hiding.by->set->path, hiding.by->rule->where.line);
}

// One policy may well override what another uses, so only what is idle in all is reported.
class IdleRules {
 public:
  explicit IdleRules(const Matcher& matcher) : matcher_(matcher), solver_(matcher) {}

  void report(Diagnostics& diagnostics) {
    for (RuleId id = 0; id < matcher_.rules().size() && !solver_.exhausted(); ++id) {
      if (can_never_trigger(matcher_, solver_, id))
        of_rules_[id] = fmt::format("can never trigger: {}", kNeverHolds);
    }
    for (const auto& [id, problem] : of_rules_) impossible_.insert(id);
    for (const FileOrder& order : std::set(matcher_.orders().begin(), matcher_.orders().end())) {
      examine_files(order);
      examine_lists(order);
    }
    for (const auto& [set, problem] : of_files_) {
      if (!problem.empty()) diagnostics.warning(set->path, {1, 1}, problem);
    }
    for (const auto& [id, problem] : of_rules_) {
      const auto& [rule, set, root] = matcher_.rules()[id];
      if (problem.empty()) continue;
      diagnostics.warning(set->path, rule->where, fmt::format("rule \"{}\" {}", rule->id, problem));
    }
  }

 private:
  // Once empty, it stays so.
  static void note(auto& problems, auto key, const std::string& problem) {
    const auto known = problems.emplace(key, problem).first;
    if (problem.empty()) known->second.clear();
  }

  void examine_files(const FileOrder& order) {
    std::string problem;
    for (const std::size_t place : order) {
      const RuleSet& set = matcher_.sets()[place];
      const auto gives_points = [](const Rule& rule) { return rule.points.has_value(); };
      const bool is_for_points = std::ranges::any_of(set.rules, gives_points) &&
                                 std::ranges::none_of(set.rules, &Rule::can_decide);
      note(of_files_, &set, is_for_points ? "" : problem);
      if (set.default_label.empty() || !problem.empty()) continue;
      problem = fmt::format(
          "this file never decides if it comes after {}, which has a "
          "default rule; put it first, or remove that \"default\"",
          set.path);
    }
  }

  void examine_lists(const FileOrder& order) {
    EarlierRules earlier;
    for (const std::size_t place : order) {
      // In a vote, a rule that an earlier file hides is only idle, and the learner's business.
      if (matcher_.sets()[place].mode == Mode::vote) continue;
      const auto [begin, end] = matcher_.rules_of(place);
      for (RuleId id = begin; id < end; ++id) {
        if (impossible_.contains(id)) continue;
        const Rule& rule = *matcher_.rules()[id].rule;
        const auto hiding = solver_.exhausted() ? std::nullopt
                                                : find_hiding(matcher_, solver_, id,
                                                              earlier.that_may_hide(matcher_, id));
        note(of_rules_, id, hiding ? why_hidden(*hiding) : "");
        // One that expires hides others only for a while.
        if (!hiding && !rule.expires) earlier.add(id, rule);
      }
    }
  }

  const Matcher& matcher_;
  Solver solver_;
  std::set<RuleId> impossible_;
  std::map<const RuleSet*, std::string> of_files_;
  std::map<RuleId, std::string> of_rules_;
};

// The solver takes each field alone, so it would not see that a domain holds its addresses.
void test_addresses_for_domains(Expression& expression) {
  for (Expression& child : expression.children) test_addresses_for_domains(child);
  Condition& condition = expression.condition;
  const FieldKind kind = condition.field.kind;
  const bool is_whole = compares_whole_values(condition.op);
  if (kind != FieldKind::rcpt_domain && kind != FieldKind::mail_from_domain) return;
  if (!is_whole && condition.op != Operator::under) return;
  condition.typed = comparable_operands(condition);
  condition.list = nullptr;
  condition.field.kind = kind == FieldKind::rcpt_domain ? FieldKind::rcpt : FieldKind::mail_from;
  for (std::string& domain : condition.typed) domain.insert(0, is_whole ? "*@" : "");
}

}  // namespace

void warn_of_idle_rules(const Matcher& matcher, Diagnostics& diagnostics) {
  IdleRules(matcher).report(diagnostics);
}

void warn_of_idle_policies(RuleSet policies, Diagnostics& diagnostics) {
  for (Rule& policy : policies.rules) test_addresses_for_domains(policy.when);
  const Matcher matcher({std::move(policies)});
  Solver solver(matcher);
  std::vector<RuleId> earlier;
  for (RuleId id = 0; id < matcher.rules().size() && !solver.exhausted(); earlier.push_back(id++)) {
    std::string problem;
    if (can_never_trigger(matcher, solver, id)) {
      problem = fmt::format("can never hold: {}", kNeverHolds);
    } else if (const auto hiding = find_hiding(matcher, solver, id, earlier)) {
      const Rule* by = hiding->by == nullptr ? nullptr : hiding->by->rule;
      problem = fmt::format(
          "is shadowed by {} holds whenever it does; move it up",
          by == nullptr
              ? "earlier ones, one of which"
              : fmt::format("the earlier policy \"{}\" (line {}), which", by->id, by->where.line));
    }
    if (problem.empty()) continue;
    const auto& [policy, set, root] = matcher.rules()[id];
    diagnostics.warning(set->path, policy->where,
                        fmt::format("policy \"{}\" {}", policy->id, problem));
  }
}

}  // namespace riddle
