#include "daemon/decide/reporter.h"

namespace riddle {

void Reporter::log(std::span<const Judgement> judgements, const Settlement& settled) const {
  for (std::size_t i = 0; settled.divided && i < judgements.size(); ++i) {
    Outcome outcome = outcome_of(judgements[i], settled.actions[i]);
    outcome.action_alone = judgements[i].disposition.action;
    outcome.repeats_verdict = &judgements[i] == settled.leading;
    for (const std::string& path : judgements[i].recipients) {
      outcome.recipient = path;
      site.report(outcome);
      outcome.repeats_verdict = true;
    }
  }
  site.report(outcome_of(*settled.leading, settled.action));
}

void Reporter::tell_journal(std::span<const Judgement> judgements, const Settlement& settled,
                            Stage reached) const {
  if (notes == nullptr) return;
  // What is put off comes again.
  const bool is_whole = reached == Stage::end && info(settled.action).fate != Fate::defer;
  notes->send(report_of(judgements, settled),
              is_whole && (receipt || notes->is_copy_due(judgements)));
}

void Reporter::report_refusal(Judgement judgement, std::string_view recipient,
                              bool is_split_off) const {
  const Action action = judgement.disposition.action;
  Outcome outcome = outcome_of(judgement, action);
  outcome.recipient = recipient;
  outcome.is_split_off = is_split_off;
  site.report(outcome);
  if (notes == nullptr) return;
  if (!recipient.empty()) judgement.recipients.emplace_back(recipient);
  notes->send(report_of({&judgement, 1}, {&judgement, action, {action}}), false);
}

MessageReport Reporter::report_of(std::span<const Judgement> judgements,
                                  const Settlement& settled) const {
  const std::string_view why = trouble ? std::string_view(trouble->text) : "";
  return {config, queue_id, envelope, judgements, settled, why, receipt, dns};
}

Outcome Reporter::outcome_of(const Judgement& judgement, Action action) const {
  return {.queue_id = queue_id,
          .envelope = envelope,
          .policy = *judgement.policy,
          .undecided_policies = undecided_policies,
          .verdict = judgement.verdict ? &*judgement.verdict : nullptr,
          .trouble = trouble,
          .action = action,
          .action_alone = action,
          .dry_run = config->settings.dry_run,
          .stage = judgement.stage,
          .config = *config,
          .busy = busy,
          .dns = dns,
          .waited_for_dns = waited_for_dns};
}

}  // namespace riddle
