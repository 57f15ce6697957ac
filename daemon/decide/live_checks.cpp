#include "daemon/decide/live_checks.h"

#include "mail/field_values.h"
#include "mail/fields/auth_results.h"

namespace riddle {

LiveChecks::LiveChecks(std::unique_ptr<MessageChecks> checks, const LoadedConfig& config,
                       Scan& scan, Senders& senders)
    : checks_(std::move(checks)),
      config_(config),
      scan_(scan),
      senders_(senders),
      wants_links_(checks_->wants_links()) {
  own_fields_.add(FieldKind::listed);
  if (checks_->methods().contains(AuthMethod::spf)) {
    own_fields_.add(FieldKind::auth_spf);
    own_fields_.add(FieldKind::auth_spf_domain);
  }
  senders_.awaits_results = !checks_->methods().empty();
}

bool LiveChecks::must_wait(Stage stage, const Wake& wake) {
  using enum MessageChecks::Scope;
  const bool at_end = stage == Stage::end;
  if (!at_end && !config_.may_refuse_by_lists && !config_.may_refuse_by_spf) return false;
  const bool is_answered = checks_->is_answered(at_end                      ? all
                                                : config_.may_refuse_by_spf ? lists_and_spf
                                                                            : lists,
                                                wake);
  if (is_answered && !waiting_since_) return false;
  const Clock::time_point now = Clock::now();
  if (!waiting_since_) {
    // A list that is down must leave time for the keys of DKIM, which are asked for later.
    const Clock::duration timeout = config_.settings.dns.timeout;
    deadline_ = now + (at_end ? timeout - waited_ : timeout / 2);
    waiting_since_ = now;
  }
  if (!is_answered && now < deadline_) return true;
  waited_ += now - *waiting_since_;
  waiting_since_.reset();
  return false;
}

void LiveChecks::update() {
  results_ = checks_->results_so_far();
  tell_scan([&](FieldSink& sink) { emit_certain(results_, false, sink); });
  awaited_ = conditions_from(emit_possible);
  scan_.await(awaited_);
  scan_.close(own_fields_);
}

void LiveChecks::copy_to(Scan& other) const {
  emit_certain(results_, false, other);
  other.await(awaited_);
  other.close(own_fields_);
}

std::optional<Doubt> LiveChecks::finish() {
  results_ = checks_->finish();
  senders_.awaits_results = false;
  std::optional<Doubt> doubt;
  if (!results_.names_unanswered().empty()) {
    tell_scan([&](FieldSink& sink) { emit_certain(results_, true, sink); });
    doubt = {scan_.with({}), senders_};
    doubt->truths.await(conditions_from(emit_possible));
    Scan of_senders(config_.matcher, &doubt->senders);
    emit_as_if_passed(results_, of_senders);
  }
  tell_scan([&](FieldSink& sink) { emit_final(results_, sink); });
  scan_.await({});
  return doubt;
}

Truths LiveChecks::with_results(const Truths& earlier) const {
  Truths truths = earlier.with(conditions_from(
      [](const DnsResults& results, FieldSink& sink) { emit_certain(results, true, sink); }));
  truths.await(conditions_from(emit_possible));
  return truths;
}

bool LiveChecks::could_change_verdict() const {
  // Before the end of the headers, the values that From could have are not known.
  return !awaited_.empty() ||
         (senders_.awaits_results && (config_.sender_lists.size() > 0 || wants_auth_fields(scan_)));
}

void LiveChecks::text(FieldRef field, std::string_view value) {
  if (is_link(field.kind)) checks_->link(value);
  scan_.text(field, value);
}

void LiveChecks::tell_scan(const std::function<void(FieldSink&)>& emit) {
  FieldValues values;
  emit(values);
  auto unmatched = told_;
  for (const auto& [field, texts] : values.all()) {
    for (const std::string& value : texts) {
      if (!unmatched.extract({field.kind, value}).empty()) continue;
      scan_.text(field.kind, value);
      told_.emplace(field.kind, value);
    }
  }
}

Hits LiveChecks::conditions_from(void (*emit)(const DnsResults&, FieldSink&)) const {
  Scan scan(config_.matcher);
  emit(results_, scan);
  return scan.true_conditions();
}

}  // namespace riddle
