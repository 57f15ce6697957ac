#include "rules/explain/decision_tree.h"

#include <map>
#include <memory>

#include "rules/check/feasibility.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTreeDepth = 2'000;

class TreeBuilder {
 public:
  explicit TreeBuilder(const Matcher& matcher)
      : matcher_(matcher), testers_(matcher.conditions().size()) {}

  DecisionTree build() {
    tree_.root = subtree(0, {}, 0);
    return std::move(tree_);
  }

 private:
  using Answers = std::map<ConditionId, bool>;

  Truth truth_of(NodeId node, const Answers& answers) const {
    return matcher_.evaluate(node, [&](const Matcher::Node& leaf) {
      const auto answer = answers.find(leaf.first);
      if (answer == answers.end()) return Truth::unknown;
      return answer->second ? Truth::yes : Truth::no;
    });
  }

  ConditionId first_unknown(NodeId id, const Answers& answers) const {
    const Matcher::Node& node = matcher_.node(id);
    if (node.kind == Expression::Kind::condition) return node.first;
    NodeId child = node.first;
    while (truth_of(child, answers) != Truth::unknown) ++child;
    return first_unknown(child, answers);
  }

  const ConditionTester* tester(ConditionId id) {
    if (!testers_[id]) testers_[id] = std::make_unique<ConditionTester>(*matcher_.conditions()[id]);
    return testers_[id].get();
  }

  // Whether the answers on one field can all be given of one message.
  bool is_possible(const Answers& answers, const Field& field) {
    std::array<std::vector<const ConditionTester*>, 2> by_answer;
    for (const auto& [id, answer] : answers) {
      if (matcher_.conditions()[id]->field == field && !matcher_.conditions()[id]->is_counted())
        by_answer[answer ? 1 : 0].push_back(tester(id));
    }
    std::size_t steps = 0;
    return can_satisfy(info(field.kind), by_answer[1], by_answer[0], steps) != Truth::no;
  }

  // With `size > 5` answered, `size <= 5` needs no asking.
  Answers with_answer(Answers answers, ConditionId asked, bool answer) {
    answers[asked] = answer;
    const Field& field = matcher_.conditions()[asked]->field;
    for (ConditionId id = 0; id < testers_.size() && info(field.kind).single; ++id) {
      const Condition& other = *matcher_.conditions()[id];
      if (other.field != field || other.op == Operator::has || answers.contains(id)) continue;
      for (const bool guess : {true, false}) {
        answers[id] = guess;
        if (!is_possible(answers, field)) {
          answers[id] = !guess;
          break;
        }
        answers.erase(id);
      }
    }
    return answers;
  }

  std::size_t subtree(RuleId rule, Answers answers, std::size_t depth) {
    const RuleId end = matcher_.rules_of(0).end;
    while (rule < end && truth_of(matcher_.rules()[rule].root, answers) == Truth::no) ++rule;
    if (rule == end) return add({});
    const NodeId root = matcher_.rules()[rule].root;
    if (truth_of(root, answers) == Truth::yes) return add({.rule = matcher_.rules()[rule].rule});

    std::erase_if(answers, [&](const auto& answer) {
      return matcher_.rules_using(answer.first).back() < rule;
    });
    if (const auto known = built_.find({rule, answers}); known != built_.end())
      return known->second;
    if (built_.size() > kMaxTreeNodes || depth > kMaxTreeDepth) {
      fail("as a tree these rules are past the limit of {} nodes or {} levels; show them as a list",
           kMaxTreeNodes, kMaxTreeDepth);
    }
    const ConditionId asked = first_unknown(root, answers);
    const std::size_t if_true = subtree(rule, with_answer(answers, asked, true), depth + 1);
    const std::size_t if_false = subtree(rule, with_answer(answers, asked, false), depth + 1);
    return built_[{rule, answers}] = if_true == if_false
                                         ? if_true
                                         : add({matcher_.conditions()[asked], if_true, if_false});
  }

  std::size_t add(const DecisionTree::Node& node) {
    const auto [known, is_new] = shared_.try_emplace(
        {node.condition, node.if_true, node.if_false, node.rule}, tree_.nodes.size());
    if (is_new) tree_.nodes.push_back(node);
    return known->second;
  }

  const Matcher& matcher_;
  std::vector<std::unique_ptr<ConditionTester>> testers_;
  DecisionTree tree_;
  std::map<std::pair<RuleId, Answers>, std::size_t> built_;
  std::map<std::tuple<const Condition*, std::size_t, std::size_t, const Rule*>, std::size_t>
      shared_;
};

}  // namespace

DecisionTree tree_of_list(const Matcher& matcher) { return TreeBuilder(matcher).build(); }

}  // namespace riddle
