#include "daemon/decide/settlement.h"

#include <algorithm>
#include <tuple>

namespace riddle {
namespace {

Action action_of(const Judgement& judgement) { return judgement.disposition.action; }

Fate fate_of(const Judgement& judgement) { return info(action_of(judgement)).fate; }

std::string_view label_of(const Judgement& judgement) {
  return judgement.verdict ? judgement.verdict->label : "";
}

double points_of(const Judgement& judgement) {
  return judgement.verdict ? judgement.verdict->points.total() : 0;
}

bool have_same_reasons(const Verdict& a, const Verdict& b) {
  const auto list_of = [](const Verdict& one) { return one.listed ? one.listed->list : nullptr; };
  return a.rules == b.rules && a.shadow == b.shadow && a.point_rules == b.point_rules &&
         list_of(a) == list_of(b);
}

bool are_alike(const Judgement& a, const Judgement& b) {
  return action_of(a) == action_of(b) && label_of(a) == label_of(b) && a.policy == b.policy &&
         (!a.verdict || !b.verdict || have_same_reasons(*a.verdict, *b.verdict));
}

// The least is the mildest. Among those who get the message, that is the one whose tags are the
// least likely to have it filed away. If nobody gets or keeps it, the sender is told if possible.
auto severity(const Judgement& judgement) {
  const Action action = action_of(judgement);
  return std::tuple(fate_of(judgement), action == Action::quarantine, action == Action::redirect,
                    label_of(judgement) != kHam, info(action).tags, label_of(judgement) == kSpam,
                    points_of(judgement));
}

// With no journal: whether the recipients stay on a message that they would not have got alone.
bool is_to_be_kept(const Judgement& judgement) {
  return action_of(judgement) == Action::quarantine ||
         (fate_of(judgement) == Fate::reject && !judgement.by_own_rule);
}

// The MTA's quarantine serves only if that is right for everybody.
void hold_those_stopped(std::span<const Judgement> judgements, Settlement& settlement) {
  const bool is_for_all = std::ranges::all_of(
      judgements, [](const Judgement& one) { return action_of(one) == Action::quarantine; });
  const auto given = [&](Action alone) {
    return may_end_in_hold(alone) && !is_for_all ? Action::hold : alone;
  };
  settlement.action = given(settlement.action);
  for (const Judgement& one : judgements) {
    const Action action = given(action_of(one));
    const bool gets_it = action == Action::accept || action == Action::tag;
    settlement.actions.push_back(gets_it ? settlement.action : action);
  }
}

}  // namespace

bool may_end_in_hold(Action action) {
  return action == Action::hold || action == Action::quarantine || action == Action::reject;
}

Settlement settle(std::span<const Judgement> judgements, bool logged_in, bool has_journal) {
  auto leading = std::ranges::find(judgements, Fate::defer, fate_of);
  if (leading == judgements.end()) leading = std::ranges::min_element(judgements, {}, severity);
  Settlement settlement{&*leading, action_of(*leading)};
  const auto like_leading = [&](const Judgement& other) { return are_alike(*leading, other); };
  settlement.divided =
      fate_of(*leading) <= Fate::hold && !std::ranges::all_of(judgements, like_leading);
  if (settlement.divided && has_journal) {
    hold_those_stopped(judgements, settlement);
    return settlement;
  }

  // The MTA can only hold the whole message. That is right for a user's own mail, which may come
  // from a stolen account; anyone else's is delivered.
  if (settlement.divided && logged_in && std::ranges::any_of(judgements, is_to_be_kept)) {
    settlement.action = Action::quarantine;
  }
  const Action if_kept = settlement.action == Action::redirect ? Action::tag : settlement.action;
  for (const Judgement& one : judgements) {
    const bool leaves = action_of(one) == Action::redirect ||
                        (fate_of(one) != Fate::deliver && !is_to_be_kept(one));
    settlement.actions.push_back(!settlement.divided ? settlement.action
                                 : leaves            ? action_of(one)
                                                     : if_kept);
  }
  return settlement;
}

}  // namespace riddle
