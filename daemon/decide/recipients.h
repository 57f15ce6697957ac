// The recipients of one message, each judged as if it were the only one.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/decide/live_checks.h"
#include "daemon/decide/loaded_config.h"
#include "daemon/decide/settlement.h"
#include "rules/match/truths.h"

namespace riddle {

/// All that can give one recipient another verdict than the next.
struct RecipientTraits {
  const Policy* policy;
  RecipientLists lists;
  /// Those that hold for this recipient.
  Hits conditions;

  auto operator<=>(const RecipientTraits&) const = default;
};

/// The message is scanned once. Recipients with the same traits form a group, and a group's verdict
/// follows from the message's truths with its conditions added. Until a recipient is known there is
/// one group, with nobody in it.
class Recipients {
 public:
  Recipients(const LoadedConfig& config, const Senders& senders);

  void add(std::string_view path, const RecipientTraits& traits);
  /// That of the first recipient; null if there is none yet.
  const Policy* first_policy() const {
    return group_of_.empty() ? nullptr : groups_.front().traits.policy;
  }
  Criteria criteria_of(const RecipientTraits& traits, bool has_all_headers) const;

  /// Fixes verdicts that nothing unknown can change, up to the first group that must wait.
  void judge_early(const Truths& message, Stage stage);
  /// Fixes every such verdict. The other groups get `on_limit` in place of a milder action.
  void reach_limit(const Truths& message, Stage stage, const Disposition& on_limit);
  void judge_finally(const Truths& message);
  /// Puts off those whose rejection or discard the missing answers could have prevented. Returns
  /// whether there are any.
  bool put_off_if_in_doubt(const Doubt& doubt, const Reply& reply);
  /// The groups that have no verdict get none.
  void give_up(const Disposition& disposition, Stage stage);
  void forget_verdicts();
  /// Everybody gets the message, whatever was decided.
  void release();
  /// Everybody is put off. The verdicts stay.
  void put_off(const Reply& reply);

  bool all_decided() const;
  bool has_more_to_report(const Truths& message) const;
  /// Complete once all are decided.
  std::span<const Judgement> judgements() const { return judgements_; }

 private:
  struct Group {
    RecipientTraits traits;
    bool decided = false;
    bool past_limit = false;
    bool decided_early = false;
  };

  bool try_early(std::size_t group, const Truths& message, Stage stage);
  void take_verdict(std::size_t group, Verdict verdict);

  const LoadedConfig& config_;
  const Senders& senders_;
  /// The two run side by side.
  std::vector<Group> groups_;
  std::vector<Judgement> judgements_;
  std::map<RecipientTraits, std::size_t> group_of_;
  Disposition on_limit_;
};

}  // namespace riddle
