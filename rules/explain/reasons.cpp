#include "rules/explain/reasons.h"

#include <fmt/core.h>

#include "base/strings.h"

namespace riddle {
namespace {

void add_vote_to(Side& side, const Rule& rule, const Verdict& verdict, std::size_t shown) {
  if (side.strongest.size() < shown) {
    side.strongest.push_back(&rule);
  } else {
    ++side.weaker_rules;
    side.weaker_votes += verdict.vote_of(rule);
  }
}

}  // namespace

std::vector<Side> sides_of(const Verdict& verdict, std::size_t shown) {
  if (verdict.set == nullptr) return {};
  const RuleSet& set = *verdict.set;
  if (set.mode != Mode::vote) {
    return verdict.rules.empty() ? std::vector<Side>()
                                 : std::vector{Side{verdict.label, verdict.rules}};
  }
  std::vector<Side> sides;
  for (const auto& [label, total] : verdict.scores) {
    Side& side = sides.emplace_back(Side{.label = label, .total = total});
    if (const auto bias = set.bias.find(std::string(label)); bias != set.bias.end()) {
      side.bias = bias->second;
    }
    for (const auto* rules : {&verdict.rules, &verdict.against}) {
      for (const Rule* rule : *rules) {
        if (rule->label == label) add_vote_to(side, *rule, verdict, shown);
      }
    }
  }
  return sides;
}

std::vector<PointSource> sources_of_points(const Verdict& verdict) {
  std::vector<PointSource> sources;
  if (verdict.points.of_vote) {
    sources.push_back({"a vote starts from here", kSpamPoints});
    sources.push_back(
        {"spam's lead in the vote", from_millionths(to_millionths(verdict.lead_of(kSpam)))});
  }
  for (const Rule* rule : verdict.point_rules) {
    sources.push_back({"rule " + rule->id, rule->points.value_or(0)});
  }
  return sources;
}

std::string why_no_rule_decides(const Verdict& verdict) {
  if (verdict.is_released) return "it was released from the journal";
  if (const auto& listed = verdict.listed) {
    return fmt::format("the sender is {} by the entry {} ({})",
                       listed->list->allows ? "allowed" : "blocked", in_quotes(listed->entry.name),
                       printable(place_of(*listed)));
  }
  if (verdict.is_tipped()) {
    return fmt::format("the points {} the threshold for spam, so it is {}",
                       verdict.label == kSpam ? "reach" : "fall short of", verdict.label);
  }
  if (verdict.set == nullptr) return "no file decides, so it is ham";
  if (!verdict.rules.empty()) return {};
  if (!verdict.against.empty() && verdict.lead() > 0) {
    return fmt::format("the rules that trigger do not outweigh the bias for {}", verdict.label);
  }
  return fmt::format("{}, so the default rule of {} decides",
                     verdict.against.empty() ? "no rule triggers" : "the vote is tied",
                     printable(verdict.set->path));
}

std::string how_votes_are_scaled(const Verdict& verdict) {
  if (verdict.set == nullptr || !verdict.set->normalize_to || verdict.voters == 0) return {};
  const std::string why =
      verdict.scale() < kMaxScaleOfVotes
          ? fmt::format("the square root of {}/{}", *verdict.set->normalize_to, verdict.voters)
          : "the most that it can";
  return fmt::format("with {} voting, each weight counts {:.4g} times: {}",
                     count_of(verdict.voters, "rule"), verdict.scale(), why);
}

std::string how_votes_are_scaled(const RuleSet& set) {
  if (!set.normalize_to) return {};
  return fmt::format(
      "when n rules trigger, their votes are multiplied by the square root of {}/n, but by {} at "
      "most",
      *set.normalize_to, kMaxScaleOfVotes);
}

std::string votes_text(double votes) {
  return fmt::format("{}", from_millionths(to_millionths(votes)));
}

}  // namespace riddle
