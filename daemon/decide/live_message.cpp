#include "daemon/decide/live_message.h"

#include <algorithm>
#include <iterator>

#include "daemon/decide/actions.h"
#include "mail/defect.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

// Far more than the recipients and macros of any message that an MTA takes.
constexpr std::size_t kMaxEnvelopeBytes = 8 << 20;
constexpr std::size_t kBytesPerEntry = 64;
// Well within the MTAs' own timeouts.
constexpr std::chrono::seconds kMaxWaitForHold{15};

}  // namespace

LiveMessage::LiveMessage(Site& site, Envelope envelope, Origin origin, const Wake& wake)
    : site_(site),
      config_(site.config.get()),
      settings_(config_->settings),
      envelope_(std::move(envelope)),
      wake_(wake),
      is_local_(origin.is_local),
      scan_(config_->matcher, config_->sender_lists.size() == 0 ? nullptr : &senders_),
      tagger_(*config_),
      recipients_(*config_, senders_) {
  envelope_.macros_known = true;
  if (settings_.journal) {
    scan_.keep_values_in(notes_.emplace(*site_.journal, *config_, origin.may_be_release).matched());
  }
  ++site_.open_messages;
}

LiveMessage::~LiveMessage() { --site_.open_messages; }

template <class Step>
void LiveMessage::attempt(const Step& step) {
  if (trouble_ && trouble_->kind != Trouble::Kind::limit) return;
  const Clock::time_point start = Clock::now();
  try {
    step();
  } catch (const std::exception& error) {
    fail_with(error);
  }
  busy_ += Clock::now() - start;
}

// A verdict that was fixed before the limit stands. Unless the message is refused for it, the rest
// is still read, so that padding buys a sender nothing.
void LiveMessage::exceed_limit(const std::string& limit) {
  if (trouble_) return;
  trouble_ = {Trouble::Kind::limit, limit};
  if (checks_ && checks_->could_change_verdict()) {
    at_limit_ = scan_.with({});
  } else {
    apply_limit(scan_, settings_.on_limit);
  }
  scan_.text(FieldKind::defect, to_string(Defect::past_limit));
}

void LiveMessage::apply_limit(const Truths& so_far, Action given) {
  const ActionInfo& action = info(given);
  Disposition on_limit{.action = given};
  recipients_.reach_limit(so_far, stage_of_verdict(), on_limit);
  if (!action.refuses() || settings_.dry_run || !trouble_) return;
  const std::string_view codes = action.fate == Fate::reject ? "552 5.3.4" : "452 4.3.4";
  on_limit.reply =
      reply_for(given, fmt::format("{} Cannot filter this message: {}", codes, trouble_->text));
  recipients_.give_up(on_limit, stage_);
}

void LiveMessage::miss_packet(const std::string& limit) {
  if (notes_) notes_->drop_copy();
  exceed_limit(limit);
}

void LiveMessage::fail_with(const std::exception& error) {
  trouble_ = {Trouble::Kind::error, error.what()};
  Disposition on_error{.action = settings_.on_error};
  if (info(on_error.action).refuses()) {
    on_error.reply =
        reply_for(on_error.action, "451 4.3.0 The mail filter failed; try again later");
  }
  recipients_.give_up(on_error, stage_);
}

Response LiveMessage::turn_away(Trouble reason) {
  trouble_ = std::move(reason);
  reporter().report_refusal({.policy = &config_->policies.of_site(),
                             .disposition = {Action::tempfail},
                             .stage = envelope_.mail_from ? Stage::mail : Stage::connect});
  return {Response::Kind::refuse, {"451", "4.3.2", trouble_->text}};
}

void LiveMessage::macro(std::string name, std::string_view value) {
  if (name == "i") queue_id_ = value;
  const FieldRef field{FieldKind::macro, name};
  const bool tested =
      scan_.wants(field) || config_->policies.conditions().index_of(field) != nullptr;
  if (stage_ >= Stage::recipients || !tested) return;
  envelope_bytes_ += kBytesPerEntry + value.size();
  std::pair<std::string, std::string> entry(std::move(name), value);
  auto& macros = envelope_.macros;
  if (envelope_bytes_ < kMaxEnvelopeBytes && std::ranges::count(macros, entry) == 0) {
    macros.push_back(std::move(entry));
  }
}

Response LiveMessage::begin(Stage stage) {
  attempt([&] {
    scan_.close(emit_sender(envelope_, scan_));
    emit_macros(envelope_, scan_);
    // Not before MAIL, since the client may yet log in.
    if (stage == Stage::mail && settings_.dns.is_used() && !is_local_)
      checks_.emplace(site_.dns->begin(*config_, envelope_), *config_, scan_, senders_);
  });
  return judge_sender(stage);
}

Response LiveMessage::judge_sender(Stage stage) {
  if (checks_ && checks_->must_wait(stage, wake_)) return {Response::Kind::wait};
  attempt([&] {
    if (checks_) checks_->update();
    reach(stage);
  });
  return respond();
}

Truths LiveMessage::judge_alone(std::string_view path, const Envelope& own_macros) const {
  // The fields that speak of all recipients stay unknown.
  Scan scan(config_->matcher);
  scan.close(emit_sender(envelope_, scan));
  emit_macros(own_macros, scan);
  scan.close(emit_macros(envelope_, scan));
  scan.close(emit_recipient(path, scan));
  if (checks_) checks_->copy_to(scan);
  return scan.with({});
}

Response LiveMessage::recipient(std::string_view path,
                                const std::map<std::string, std::string>& macros) {
  envelope_bytes_ += kBytesPerEntry + path.size();
  if (envelope_bytes_ > kMaxEnvelopeBytes) {
    return {Response::Kind::refuse, {"452", "4.5.3", "Too many recipients"}};
  }
  const Policies& policies = config_->policies;
  RecipientTraits traits{&policies.of_site()};
  Response response;
  attempt([&] {
    const Envelope own_macros{.macros = {macros.begin(), macros.end()}};
    const PolicyChoice choice = policies.of(envelope_, path, own_macros);
    traits.policy = &choice.policy;
    undecided_policies_.insert(choice.past_regex_limit.begin(), choice.past_regex_limit.end());
    traits.lists = policies.lists_of(path, *traits.policy, config_->sender_lists);
    if (scan_.wants(FieldKind::rcpt) || scan_.wants(FieldKind::rcpt_domain) ||
        !envelope_.macros.empty() || !macros.empty()) {
      const Truths alone = judge_alone(path, own_macros);
      traits.conditions = alone.true_conditions();
      response = refuse_if_certain(path, traits, alone);
    } else if (!policies.has_only_the_sites() || config_->sender_lists.size() > 0) {
      // Otherwise MAIL had all that there is to go by.
      response = refuse_if_certain(path, traits, scan_);
    }
    if (response.kind == Response::Kind::proceed) response = split_off_if_due(path, *traits.policy);
  });
  if (response.kind == Response::Kind::proceed) {
    envelope_.recipients.emplace_back(path);
    recipients_.add(path, traits);
  }
  return response;
}

Response LiveMessage::refuse_if_certain(std::string_view path, const RecipientTraits& traits,
                                        const Truths& alone) {
  if (!config_->may_refuse || recipients_.all_decided() || is_local_) return {};
  Judgement judgement{.policy = traits.policy,
                      .verdict = alone.early_verdict(recipients_.criteria_of(traits, false)),
                      .stage = Stage::recipients};
  if (!judgement.verdict) return {};
  const Disposition disposition = judgement.disposition =
      disposition_of(*judgement.verdict, *traits.policy);
  if (!info(disposition.action).refuses()) return {};
  reporter().report_refusal(judgement, path);
  return {Response::Kind::refuse, disposition.reply};
}

// RFC 5321, 4.5.3.1.10: a client takes this for a limit, and sends the rest in another transaction.
Response LiveMessage::split_off_if_due(std::string_view path, const Policy& policy) {
  const Policy* first = recipients_.first_policy();
  if (first == nullptr || first == &policy || !may_split_recipients(settings_, envelope_))
    return {};
  reporter().report_refusal(
      {.policy = &policy, .disposition = {Action::tempfail}, .stage = Stage::recipients}, path,
      true);
  return {Response::Kind::refuse,
          {"452", "4.5.3", "Too many recipients; send to this one separately"}};
}

Response LiveMessage::data() {
  attempt([&] { close_envelope(); });
  return respond();
}

void LiveMessage::header(std::string_view name, std::string_view value) {
  tagger_.note(name, value);
  if (notes_) notes_->header(name, value);
  attempt([&] {
    close_envelope();
    if (stage_ != Stage::recipients) return;
    if (checks_) checks_->input().header(name, value);
    if (needs_content() && !claims_own_results(trim(name), value, settings_.parser))
      parser_->header(name, value);
  });
}

Response LiveMessage::end_of_headers() {
  attempt([&] { close_headers(); });
  return respond();
}

void LiveMessage::take_body(std::string_view chunk) {
  if (notes_) notes_->body(chunk);
  attempt([&] {
    close_headers();
    if (checks_) checks_->input().body(chunk);
    if (!needs_content()) return;
    parser_->feed(chunk);
    reach(Stage::headers);
  });
  drop_needless_copy();
}

void LiveMessage::drop_needless_copy() {
  if (!notes_ || !notes_->needs_body() || !recipients_.all_decided()) return;
  // An error in what is left cannot make a hold of it, since `on_error` never holds.
  if (!settlement().holds() && !notes_->is_copy_due(recipients_.judgements())) notes_->drop_copy();
}

Response LiveMessage::body(std::string_view chunk) {
  take_body(chunk);
  Response response = respond();
  if (response.kind == Response::Kind::proceed && !needs_content() &&
      !(notes_ && notes_->needs_body()) && !(checks_ && checks_->needs_body())) {
    response.kind = Response::Kind::skip_body;
  }
  return response;
}

Response LiveMessage::end_of_message() {
  if (hold_) return await_hold(*hold_);
  if (!std::exchange(is_read_, true)) read_to_end();
  if (checks_ && !is_released_ && checks_->must_wait(Stage::end, wake_))
    return {Response::Kind::wait};
  attempt([&] { judge_finally(); });
  stage_ = Stage::end;
  if (is_released_) {
    trouble_.reset();
    recipients_.release();
  }
  return conclude();
}

void LiveMessage::read_to_end() {
  attempt([&] {
    close_headers();
    if (!needs_content()) return;
    parser_->finish();
    scan_.close(Stage::end);
  });
  is_released_ = notes_ && notes_->has_valid_pass();
}

void LiveMessage::judge_finally() {
  const std::optional<Doubt> doubt = checks_ ? checks_->finish() : std::nullopt;
  if (at_limit_) {
    const bool may_be_spared = doubt && settings_.on_limit == Action::reject;
    apply_limit(checks_->with_results(*at_limit_),
                may_be_spared ? Action::tempfail : settings_.on_limit);
  }
  recipients_.judge_finally(scan_);
  const Reply later{"451", "4.4.3", "A DNS look-up failed; try again later"};
  if (doubt && recipients_.put_off_if_in_doubt(*doubt, later))
    trouble_ = {Trouble::Kind::dns,
                "no answer from DNS for " + checks_->results().names_unanswered()};
}

Response LiveMessage::conclude() {
  Response response = respond();
  if (response.kind != Response::Kind::proceed) return response;
  try {
    response.edits = edits(settlement());
  } catch (const std::exception& error) {
    // A verdict that cannot be carried out does not stand.
    recipients_.forget_verdicts();
    fail_with(error);
    response = respond();
    if (response.kind != Response::Kind::proceed) return response;
    response.edits = edits(settlement());
  }
  const Settlement settled = settlement();
  if (!settled.holds() || settings_.dry_run) {
    report(settled);
    return response;
  }
  if (settled.action == Action::hold) response = {Response::Kind::discard};
  hold_ = {std::make_shared<HoldReceipt>(), Clock::now() + kMaxWaitForHold, std::move(response)};
  reporter().tell_journal(recipients_.judgements(), settled, stage_);
  return await_hold(*hold_);
}

Response LiveMessage::await_hold(OpenHold& hold) {
  using enum HoldReceipt::State;
  HoldReceipt& receipt = *hold.receipt;
  if (Clock::now() > hold.deadline) receipt.settle(failed);
  if (receipt.state() == open) return {Response::Kind::wait};
  if (receipt.state() == safe) {
    report(settlement());
    return std::move(hold.response);
  }
  const bool is_full = receipt.state() == full;
  hold_.reset();
  trouble_ = {Trouble::Kind::hold, is_full ? "The mail filter has no room to hold this message"
                                           : "The mail filter cannot store this message"};
  recipients_.put_off({"451", is_full ? "4.3.1" : "4.3.0", trouble_->text + "; try again later"});
  return respond();
}

// An old MTA sends no DATA, and a message without headers may come with no end of them.
void LiveMessage::close_envelope() {
  if (stage_ >= Stage::recipients) return;
  scan_.close(emit_macros(envelope_, scan_));
  // Each recipient's own fields are with its group.
  emit_recipient_list(envelope_, scan_);
  if (!envelope_.recipients.empty()) scan_.close(Stage::recipients);
  parser_.emplace(settings_.parser, checks_ ? static_cast<FieldSink&>(*checks_) : scan_,
                  [this](const std::string& limit) { exceed_limit(limit); });
  parser_->take_as_arriving(checks_ ? checks_->input().methods() : AuthMethods());
  parser_->take_envelope(envelope_);
  if (checks_) checks_->update();
  reach(Stage::recipients);
}

void LiveMessage::close_headers() {
  close_envelope();
  if (stage_ >= Stage::headers) return;
  if (checks_) {
    checks_->input().end_headers();
    checks_->update();
  }
  if (needs_content()) {
    parser_->end_headers();
    scan_.close(Stage::headers);
  }
  reach(Stage::headers);
}

void LiveMessage::reach(Stage stage) {
  const Stage fixed_at = std::max(stage, stage_of_verdict());
  stage_ = stage;
  if (!config_->decides_only_at_end && !at_limit_) recipients_.judge_early(scan_, fixed_at);
}

// The log has no stage for within the body.
Stage LiveMessage::stage_of_verdict() const {
  return stage_ == Stage::headers ? Stage::end : stage_;
}

bool LiveMessage::needs_content() const {
  if (!recipients_.all_decided()) return true;
  return !trouble_ &&
         ((checks_ && checks_->wants_links()) || recipients_.has_more_to_report(scan_));
}

Settlement LiveMessage::settlement() const {
  return settle(recipients_.judgements(), !envelope_.auth_user.value_or("").empty(),
                notes_.has_value());
}

// A copy or a pass needs all of the message. The sender cannot tell, once it has begun to upload.
bool LiveMessage::waits_for_end(Fate fate) const {
  if (stage_ == Stage::end || !notes_) return false;
  const bool is_uploaded =
      fate == Fate::discard || (fate == Fate::reject && stage_ >= Stage::headers);
  return notes_->shows_pass() ||
         (is_uploaded && !trouble_ && notes_->is_copy_due(recipients_.judgements()));
}

Response LiveMessage::respond() {
  if (!recipients_.all_decided() || settings_.dry_run || (is_local_ && stage_ != Stage::end))
    return {};
  const Settlement settled = settlement();
  const ActionInfo& action = info(settled.action);
  // MTAs ignore a discard before MAIL.
  const bool discards = action.fate == Fate::discard && stage_ >= Stage::mail;
  if ((!discards && !action.refuses()) || waits_for_end(action.fate)) return {};
  report(settled);
  return {discards ? Response::Kind::discard : Response::Kind::refuse,
          settled.leading->disposition.reply};
}

std::vector<Edit> LiveMessage::edits(const Settlement& settled) const {
  const Judgement& leading = *settled.leading;
  const ActionInfo& action = info(leading.disposition.action);
  std::vector<Edit> edits;
  tagger_.strip(edits);
  // A released copy comes with the results of its first arrival.
  if (!is_released_) tagger_.strip_results(edits);
  if (const DnsResults* results = dns_results())
    std::ranges::move(result_headers(*results, settings_.parser), std::back_inserter(edits));
  // A dry run delivers what it would have stopped, and tags it.
  if (leading.verdict && (action.tags || action.fate != Fate::deliver)) {
    edits.push_back(
        {Edit::Kind::add_header, std::string(kVerdictHeader), verdict_header(*leading.verdict)});
  }
  if (settings_.dry_run) return edits;

  tagger_.mark(leading, edits);
  carry_out(recipients_.judgements(), settled, edits);
  return edits;
}

void LiveMessage::report(const Settlement& settled) {
  reporter().log(recipients_.judgements(), settled);
  // A held message is in the journal already.
  if (!hold_) reporter().tell_journal(recipients_.judgements(), settled, stage_);
}

Reporter LiveMessage::reporter() {
  return {.site = site_,
          .config = config_,
          .notes = notes_ ? &*notes_ : nullptr,
          .queue_id = queue_id_,
          .envelope = envelope_,
          .undecided_policies = undecided_policies_,
          .trouble = trouble_,
          .receipt = hold_ ? hold_->receipt : nullptr,
          .busy = busy_,
          .dns = dns_results(),
          .waited_for_dns = checks_ ? checks_->waited() : Clock::duration()};
}

}  // namespace riddle
