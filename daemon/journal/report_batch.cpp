#include "daemon/journal/report_batch.h"

#include <algorithm>
#include <type_traits>

#include "rules/explain/reasons.h"
#include "store/journal/format.h"

namespace riddle {

template <class Value>
std::span<Value> ReportBatch::make(std::size_t count) {
  static_assert(std::is_trivially_copyable_v<Value>);
  if (!block_) block_ = std::make_unique_for_overwrite<decltype(block_)::element_type>();
  if (!memory_) memory_.emplace(block_->data(), block_->size());
  std::pmr::polymorphic_allocator<Value> allocator{&*memory_};
  const std::span values(allocator.allocate(count), count);
  bytes_ += values.size_bytes();
  return values;
}

template <class Value>
std::span<const Value> ReportBatch::keep(std::span<const Value> values) {
  if (values.empty()) return {};
  const std::span<Value> kept = make<Value>(values.size());
  std::ranges::copy(values, kept.data());
  return kept;
}

std::string_view ReportBatch::keep_text(std::string_view text) {
  return {keep<char>(text).data(), text.size()};
}

QueuedVerdict ReportBatch::keep_verdict(const Judgement& judgement, Action action) {
  const std::span recipients = make<std::string_view>(judgement.recipients.size());
  std::ranges::transform(judgement.recipients, recipients.begin(),
                         [this](std::string_view path) { return keep_text(path); });
  QueuedVerdict kept{recipients, judgement.policy, action, judgement.disposition.action,
                     judgement.stage};
  if (const auto& verdict = judgement.verdict) {
    kept.label = verdict->label;
    kept.points = verdict->points.total();
    kept.scale = verdict->scale();
    kept.note = keep_text(why_no_rule_decides(*verdict));
    kept.set = verdict->set;
    kept.of_set = {keep<const Rule*>(verdict->rules), keep<const Rule*>(verdict->against)};
    kept.point_rules = keep<const Rule*>(verdict->point_rules);
    kept.shadow = keep<const Rule*>(verdict->shadow);
  }
  return kept;
}

void ReportBatch::add(EntryId id, const MessageReport& report) {
  const Settlement& settled = report.settlement;
  const std::span verdicts = make<QueuedVerdict>(report.judgements.size());
  for (std::size_t i = 0; i < verdicts.size(); ++i)
    verdicts[i] = keep_verdict(report.judgements[i], settled.actions[i]);
  std::swap(verdicts.front(), verdicts[settled.leading - report.judgements.data()]);
  const auto text = [this](const std::optional<std::string>& value) {
    return value ? keep_text(*value) : "";
  };
  const Envelope& envelope = report.envelope;
  QueuedReport& queued = reports_.emplace_back(
      QueuedReport{id,
                   report.config,
                   keep_text(report.queue_id),
                   text(envelope.client_ip),
                   text(envelope.client_name),
                   text(envelope.helo),
                   text(envelope.auth_user),
                   text(envelope.mail_from),
                   text(report.headers->from),
                   text(report.headers->subject),
                   text(report.headers->message_id),
                   keep_text(report.trouble),
                   settled.action,
                   verdicts,
                   {keep_text(report.matched.text), keep(report.matched.places)},
                   report.receipt});
  if (report.dns != nullptr) queued.checks = keep_text(pack_checks(report.dns->checks));
  if (report.copy == nullptr) return;
  if (report.dns != nullptr)
    queued.result_headers =
        keep_text(result_header_lines(*report.dns, report.config->settings.parser));
  queued.end_of_copy = keep_text(report.copy->rest);
  queued.draft = std::move(report.copy->start);
}

void ReportBatch::clear() {
  reports_.clear();
  bytes_ = 0;
  memory_.reset();
}

}  // namespace riddle
