#include "daemon/decide/live_message.h"

#include <algorithm>

#include "daemon/decide/actions.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

// Far more than the recipients and macros of any message that an MTA takes.
constexpr std::size_t kMaxEnvelopeBytes = 8 << 20;
constexpr std::size_t kBytesPerEntry = 64;

}  // namespace

LiveMessage::LiveMessage(Site& site, Envelope envelope, bool refuse_at_end)
    : site_(site),
      config_(site.config.get()),
      settings_(config_->settings),
      envelope_(std::move(envelope)),
      refuse_at_end_(refuse_at_end),
      scan_(config_->matcher),
      tagger_(settings_) {
  envelope_.macros_known = true;
  ++site_.open_messages;
}

LiveMessage::~LiveMessage() { --site_.open_messages; }

template <class Step>
void LiveMessage::attempt(const Step& step) {
  if (trouble_) return;
  const Clock::time_point start = Clock::now();
  try {
    step();
  } catch (const LimitExceeded& limit) {
    exceed_limit(limit.what());
  } catch (const std::exception& error) {
    fail_with(error);
  }
  busy_ += Clock::now() - start;
}

void LiveMessage::exceed_limit(const std::string& limit) {
  const std::string_view codes =
      info(settings_.on_limit).fate == Fate::reject ? "552 5.3.4" : "452 4.3.4";
  give_up(settings_.on_limit, {Trouble::Kind::limit, limit},
          fmt::format("{} Cannot filter this message: {}", codes, limit));
}

void LiveMessage::fail_with(const std::exception& error) {
  give_up(settings_.on_error, {Trouble::Kind::error, error.what()},
          "451 4.3.0 The mail filter failed; try again later");
}

Response LiveMessage::turn_away(Trouble reason) {
  trouble_ = std::move(reason);
  decided_at_ = envelope_.mail_from ? Stage::mail : Stage::connect;
  report(nullptr, Action::tempfail, {});
  return {Response::Kind::refuse, {"451", "4.3.2", trouble_->text}};
}

void LiveMessage::give_up(Action action, Trouble trouble, std::string_view wording) {
  if (trouble_) return;
  trouble_ = std::move(trouble);
  // A verdict that was fixed before the trouble stands.
  if (verdict_) return;
  disposition_ = {.action = action};
  if (info(action).refuses()) disposition_->reply = reply_for(action, wording);
  decided_at_ = stage_;
}

void LiveMessage::macro(std::string name, std::string_view value) {
  if (name == "i") queue_id_ = value;
  if (stage_ >= Stage::recipients || !scan_.wants({FieldKind::macro, name})) return;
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
    reach(stage);
  });
  return respond();
}

Response LiveMessage::recipient(std::string_view path) {
  Response response;
  const bool tested = scan_.wants(FieldKind::rcpt) || scan_.wants(FieldKind::rcpt_domain) ||
                      !envelope_.macros.empty();
  attempt([&] {
    if (disposition_ || !tested || refuse_at_end_ || settings_.dry_run) return;
    // Judged as if it were the only recipient, except by the fields that speak of all of them.
    Scan scan(config_->matcher);
    scan.close(emit_sender(envelope_, scan));
    scan.close(emit_macros(envelope_, scan));
    scan.close(emit_recipient(path, scan));
    const std::optional<Verdict> verdict = scan.early_verdict();
    if (!verdict) return;
    const Disposition disposition = disposition_of(*verdict, settings_);
    if (!info(disposition.action).refuses()) return;
    response = {Response::Kind::refuse, disposition.reply};
    report(&*verdict, disposition.action, path);
  });
  envelope_bytes_ += kBytesPerEntry + path.size();
  if (envelope_bytes_ > kMaxEnvelopeBytes) {
    return {Response::Kind::refuse, {"452", "4.5.3", "Too many recipients"}};
  }
  if (response.kind == Response::Kind::proceed) envelope_.recipients.emplace_back(path);
  return response;
}

Response LiveMessage::data() {
  attempt([&] { close_envelope(); });
  return respond();
}

void LiveMessage::header(std::string_view name, std::string_view value) {
  tagger_.note(name, value);
  attempt([&] {
    close_envelope();
    if (stage_ == Stage::recipients && needs_content()) parser_->header(name, value);
  });
}

Response LiveMessage::end_of_headers() {
  attempt([&] { close_headers(); });
  return respond();
}

void LiveMessage::take_body(std::string_view chunk) {
  attempt([&] {
    close_headers();
    if (!needs_content()) return;
    parser_->feed(chunk);
    reach(Stage::headers);
  });
}

Response LiveMessage::body(std::string_view chunk) {
  take_body(chunk);
  Response response = respond();
  if (response.kind == Response::Kind::proceed && !needs_content()) {
    response.kind = Response::Kind::skip_body;
  }
  return response;
}

Response LiveMessage::end_of_message() {
  attempt([&] {
    close_headers();
    if (needs_content()) {
      parser_->finish();
      scan_.close(Stage::end);
    }
    // Shadow rules may have come true since the verdict was fixed.
    if (!verdict_) decided_at_ = Stage::end;
    verdict_ = scan_.final_verdict();
    disposition_ = disposition_of(*verdict_, settings_);
  });
  stage_ = Stage::end;
  Response response = respond();
  if (response.kind != Response::Kind::proceed) return response;
  try {
    response.edits = edits();
  } catch (const std::exception& error) {
    // A verdict that cannot be carried out does not stand.
    verdict_.reset();
    trouble_.reset();
    fail_with(error);
    response = respond();
    if (response.kind != Response::Kind::proceed) return response;
    response.edits = edits();
  }
  report(verdict_ ? &*verdict_ : nullptr, disposition_->action, {});
  return response;
}

// An old MTA sends no DATA, and a message without headers may come with no end of them.
void LiveMessage::close_envelope() {
  if (stage_ >= Stage::recipients) return;
  scan_.close(emit_recipients(envelope_, scan_));
  scan_.close(emit_macros(envelope_, scan_));
  parser_.emplace(settings_.parser, scan_);
  reach(Stage::recipients);
}

void LiveMessage::close_headers() {
  close_envelope();
  if (stage_ >= Stage::headers) return;
  if (needs_content()) {
    parser_->end_headers();
    scan_.close(Stage::headers);
  }
  reach(Stage::headers);
}

void LiveMessage::reach(Stage stage) {
  const bool in_body = stage_ == Stage::headers;
  stage_ = stage;
  if (verdict_ || config_->decides_only_at_end) return;
  verdict_ = scan_.early_verdict();
  if (!verdict_) return;
  disposition_ = disposition_of(*verdict_, settings_);
  decided_at_ = in_body ? Stage::end : stage;
}

bool LiveMessage::needs_content() const {
  return !trouble_ && (!verdict_ || scan_.has_unknown_shadow_rules());
}

Response LiveMessage::respond() {
  if (!disposition_ || settings_.dry_run || (refuse_at_end_ && stage_ != Stage::end)) return {};
  const Action action = disposition_->action;
  // MTAs ignore a discard before MAIL.
  const bool discards = info(action).fate == Fate::discard && stage_ >= Stage::mail;
  if (!discards && !info(action).refuses()) return {};
  report(verdict_ ? &*verdict_ : nullptr, action, {});
  return {discards ? Response::Kind::discard : Response::Kind::refuse, disposition_->reply};
}

std::vector<Edit> LiveMessage::edits() const {
  std::vector<Edit> edits;
  tagger_.strip(edits);
  const ActionInfo& action = info(disposition_->action);
  // A dry run delivers what it would have stopped, and tags it.
  if (verdict_ && (action.tags || action.fate != Fate::deliver)) {
    edits.push_back(
        {Edit::Kind::add_header, std::string(kVerdictHeader), verdict_header(*verdict_)});
  }
  if (settings_.dry_run) return edits;

  if (action.tags && disposition_->label != nullptr) tagger_.mark(*disposition_->label, edits);
  carry_out(*disposition_, {envelope_, verdict_ ? &*verdict_ : nullptr, trouble_}, edits);
  return edits;
}

void LiveMessage::report(const Verdict* verdict, Action action, std::string_view recipient) const {
  site_.report({.queue_id = queue_id_,
                .envelope = envelope_,
                .recipient = recipient,
                .verdict = verdict,
                .trouble = trouble_,
                .action = action,
                .dry_run = settings_.dry_run,
                .stage = recipient.empty() ? decided_at_ : Stage::recipients,
                .config = *config_,
                .busy = busy_});
}

}  // namespace riddle
