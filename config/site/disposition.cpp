#include "config/site/disposition.h"

namespace riddle {
namespace {

Action overruled(Action named, const Verdict& verdict, const Policy& policy) {
  if (verdict.listed && verdict.label == kSpam) return policy.on_block.value_or(named);
  if (verdict.reached == Reached::reject) return Action::reject;
  if (info(named).fate != Fate::deliver) return named;
  if (verdict.reached == Reached::hold) return Action::hold;
  return verdict.reached == Reached::quarantine ? Action::quarantine : named;
}

}  // namespace

Disposition disposition_of(const Verdict& verdict, const Policy& policy) {
  Disposition disposition;
  std::vector<const ActionSetting*> by_rank;
  for (const Rule* rule : verdict.rules) {
    // A rule that lost its vote has no say, even if points then give its label.
    if (rule->action != ActionSetting{} && !verdict.is_tipped()) by_rank.push_back(&rule->action);
  }
  if (const auto found = policy.actions.find(verdict.label); found != policy.actions.end()) {
    disposition.label = &found->second;
    by_rank.push_back(&found->second.action);
  }
  for (const ActionSetting* setting : by_rank) {
    if (!setting->kind) continue;
    disposition.action = *setting->kind;
    disposition.setting = setting;
    break;
  }
  disposition.action = overruled(disposition.action, verdict, policy);
  if (!info(disposition.action).refuses()) return disposition;
  std::string_view wording;
  for (const ActionSetting* setting : by_rank) {
    const bool suits = setting->kind.value_or(disposition.action) == disposition.action;
    if (suits && wording.empty()) wording = setting->reply;
  }
  disposition.reply = reply_for(disposition.action, wording);
  return disposition;
}

Disposition disposition_by_rule(const RuleSet& set, const Rule& rule, const Policy& policy) {
  Verdict verdict = decide_by_rule(set, rule);
  apply_points(verdict, {}, policy.thresholds);
  return disposition_of(verdict, policy);
}

Reply reply_for(Action action, std::string_view wording) {
  const bool final = info(action).fate == Fate::reject;
  Reply reply = parse_reply(wording);
  // A rule that leaves the action to the settings may have a code of the other class.
  if (!reply.code.starts_with(final ? '5' : '4')) {
    reply.code = final ? "550" : "451";
    reply.enhanced_code.clear();
  }
  if (reply.enhanced_code.empty()) reply.enhanced_code = final ? "5.7.1" : "4.7.1";
  if (reply.text.empty()) reply.text = final ? "Refused by the mail filter" : "Try again later";
  return reply;
}

}  // namespace riddle
