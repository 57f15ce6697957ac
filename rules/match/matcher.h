// All rule files, compiled.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bits.h"
#include "base/hash.h"
#include "rules/match/pattern_set.h"
#include "rules/match/phrase_index.h"
#include "rules/match/references.h"
#include "rules/match/value_index.h"
#include "rules/rule.h"
#include "rules/truth.h"

namespace riddle {

/// All conditions on one field.
struct FieldIndex {
  PhraseIndex phrases;
  ValueIndex values;
  std::optional<PatternSet> patterns;
  /// For `matches_verbatim`.
  std::optional<PatternSet> verbatim;
  /// For a byte field, in place of those two.
  std::vector<PatternSet> on_bytes;
};

/// The number of a rule within a Matcher. Those that can decide come first, in file order.
using RuleId = std::uint32_t;
using NodeId = std::uint32_t;

enum class Role : std::uint8_t { decides, gives_points, shadow };

/// Immutable, and safe to share between threads. A Scan applies it to one message.
class Matcher {
 public:
  /// An Expression, flattened.
  struct Node {
    Expression::Kind kind;
    /// For a condition: its field, and its id. Otherwise `first` is the first child. That of a
    /// reference is the root of the rule that it names.
    FieldKind field;
    std::uint32_t first;
    std::uint32_t children;
    /// For a group, how many children must hold. For a reference, the rule.
    std::uint32_t operand;
    const Expression* source;
  };

  struct CompiledRule {
    const Rule* rule;
    const RuleSet* set;
    NodeId root;
  };

  struct RuleRange {
    RuleId begin;
    RuleId end;
  };

  /// The sets must have loaded without error. With no `orders` there is one, of all the sets.
  /// Throws Error for a bad reference, and for a pattern that cannot be compiled.
  explicit Matcher(std::vector<RuleSet> sets, std::vector<FileOrder> orders = {});
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  std::span<const RuleSet> sets() const { return sets_; }
  std::span<const CompiledRule> rules() const { return rules_; }
  std::span<const FileOrder> orders() const { return orders_; }
  RuleRange rules_of(std::size_t set, Role role = Role::decides) const {
    const std::size_t at = static_cast<std::size_t>(role) * sets_.size() + set;
    return {starts_[at], starts_[at + 1]};
  }

  std::size_t count_expired_rules(std::time_t now) const;
  bool has_point_rules() const { return starts_[sets_.size()] < starts_[2 * sets_.size()]; }

  std::span<const Condition* const> conditions() const { return conditions_; }
  bool is_counted(ConditionId condition) const { return counted_.has(condition); }
  bool has_byte_fields() const { return has_byte_fields_; }
  /// Directly or through references, in rising order.
  std::span<const RuleId> rules_using(ConditionId condition) const { return users_[condition]; }
  const Node& node(NodeId id) const { return nodes_[id]; }

  /// Null if no condition tests the field.
  const FieldIndex* index_of(FieldRef field) const {
    const auto kind = static_cast<std::size_t>(field.kind);
    if (!field.name.empty()) return named_fields_[kind].find(field.name);
    const std::optional<FieldIndex>& index = plain_fields_[kind];
    return index ? &*index : nullptr;
  }
  /// The headers or macros that conditions test, sorted.
  std::vector<std::string> names_tested(FieldKind kind) const;

  /// A rule is indexed by a few of its conditions, without one of which it cannot hold.
  std::span<const RuleId> rules_indexed_by(ConditionId condition) const {
    return {indexed_rules_.begin() + starts_of_indexed_[condition],
            indexed_rules_.begin() + starts_of_indexed_[condition + 1]};
  }
  /// The rules that have no such conditions, or one of a stage that is not wholly `closed`. Any
  /// other is false if its conditions are.
  Bits open_without_hits(const FieldKinds& closed) const;

  /// `truth_of` gives the truth of a condition's node, and `truth_of_named` that of a reference's.
  template <class TruthOf, class TruthOfNamed>
  Truth evaluate(NodeId id, const TruthOf& truth_of, const TruthOfNamed& truth_of_named) const {
    const auto truth_of_part = [&](NodeId part) {
      const Node& node = nodes_[part];
      if (node.kind == Expression::Kind::condition) return truth_of(node);
      return node.kind == Expression::Kind::reference ? truth_of_named(node)
                                                      : evaluate(part, truth_of, truth_of_named);
    };
    const Node& at = nodes_[id];
    if (at.kind == Expression::Kind::condition || at.kind == Expression::Kind::reference)
      return truth_of_part(id);
    if (at.kind == Expression::Kind::negation) return !truth_of_part(at.first);
    std::uint32_t hold = 0;
    std::uint32_t may_hold = at.children;
    for (NodeId child = at.first; child < at.first + at.children; ++child) {
      const Truth truth = truth_of_part(child);
      if (truth == Truth::yes && ++hold == at.operand) break;
      if (truth == Truth::no && --may_hold < at.operand) break;
    }
    if (hold >= at.operand) return Truth::yes;
    return may_hold < at.operand ? Truth::no : Truth::unknown;
  }

  /// With each reference written out, as if no rule expired.
  template <class TruthOf>
  Truth evaluate(NodeId id, const TruthOf& truth_of) const {
    return evaluate(id, truth_of,
                    [&](const Node& named) { return evaluate(named.first, truth_of); });
  }

 private:
  void add_rule(const Rule& rule, const RuleSet& set, StringMap<ConditionId>& ids);
  void flatten(const Expression& expression, NodeId id, StringMap<ConditionId>& ids);
  void index_conditions();
  FieldIndex& index_for(const Field& field);
  void link(const References& references);
  void use_conditions_below(NodeId id, RuleId user);
  std::optional<Hits> necessary_conditions(NodeId id) const;
  void index_rules();

  std::vector<RuleSet> sets_;
  std::vector<FileOrder> orders_;
  std::vector<CompiledRule> rules_;
  /// By role, and then by set.
  std::vector<RuleId> starts_;
  std::vector<Node> nodes_;
  std::vector<const Condition*> conditions_;
  std::vector<std::vector<RuleId>> users_;
  Bits counted_;
  bool has_byte_fields_ = false;
  /// By condition.
  std::vector<RuleId> indexed_rules_;
  std::vector<std::uint32_t> starts_of_indexed_;
  /// By the stage at which a field of those conditions closes.
  std::array<Bits, kStageCount> rules_by_stage_;
  Bits unindexed_rules_;
  std::array<std::optional<FieldIndex>, kFieldKindCount> plain_fields_;
  std::array<StringTable<FieldIndex>, kFieldKindCount> named_fields_;
};

}  // namespace riddle
