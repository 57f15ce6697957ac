#include "daemon/decide/transaction.h"

#include <utility>

#include "base/strings.h"
#include "daemon/decide/live_message.h"

namespace riddle {
namespace {

// MTAs send a few dozen at most.
constexpr std::size_t kMaxMacros = 256;
constexpr std::size_t kMaxMacroBytes = 4096;

}  // namespace

Transaction::Transaction(Site& site)
    : site_(site), limits_(site.config.get()->settings.limits), rank_(++site.connections) {}

Transaction::~Transaction() { --site_.connections; }

void Transaction::macro(std::string_view name, std::string_view value) {
  if (name.starts_with('{') && name.ends_with('}')) name = name.substr(1, name.size() - 2);
  if (name.empty() || name.size() > kMaxMacroBytes || new_macros_.size() == kMaxMacros) return;
  new_macros_[lower(name)] = value.substr(0, kMaxMacroBytes);
}

void Transaction::take_client(const Client& client) {
  // Sendmail marks IPv6 addresses.
  const bool marked = equals_ignoring_case(client.address.substr(0, 5), "ipv6:");
  connection_ = {.client_ip = client.address.substr(marked ? 5 : 0), .client_name = client.name};
  // So Postfix shows mail from the machine itself. A proxy's client may have no port either.
  submitted_locally_ = client.port == 0 && is_from_loopback();
  lasting_macros_.clear();
  keep_macros();
  look_ahead();
}

void Transaction::look_ahead() {
  if (site_.dns != nullptr && !submitted_locally_ && !is_past_limit())
    site_.dns->look_ahead(*site_.config.get(), connection_);
}

bool Transaction::is_from_loopback() const {
  return connection_.client_ip == "127.0.0.1" || connection_.client_ip == "::1" ||
         connection_.client_ip == "0:0:0:0:0:0:0:1";
}

void Transaction::take_helo(std::string_view name) {
  connection_.helo = name;
  keep_macros();
  look_ahead();
}

void Transaction::keep_macros() {
  message_.reset();
  for (auto& [name, value] : std::exchange(new_macros_, {})) {
    if (lasting_macros_.size() < kMaxMacros) lasting_macros_[name] = std::move(value);
  }
}

Response Transaction::connect(const Client& client) {
  take_client(client);
  return judge_connection(Stage::connect);
}

Response Transaction::helo(std::string_view name) {
  take_helo(name);
  return judge_connection(Stage::helo);
}

Response Transaction::judge_connection(Stage stage) {
  open_message(connection_);
  const Response response = begin(stage);
  message_.reset();
  return response;
}

Response Transaction::mail(std::string_view sender) {
  Envelope envelope = connection_;
  for (auto* unsent : {&envelope.client_ip, &envelope.client_name, &envelope.helo}) {
    if (!*unsent) unsent->emplace();
  }
  envelope.mail_from = sender;
  const auto login = new_macros_.find("auth_authen");
  envelope.auth_user = login == new_macros_.end() ? "" : login->second;
  open_message(std::move(envelope));
  return conclude(begin(Stage::mail));
}

Response Transaction::begin(Stage stage) {
  // Never a rejection: the limit is ours, and says nothing about the mail.
  if (is_past_limit()) {
    return message().turn_away(
        {Trouble::Kind::limit, fmt::format("The mail filter is at its limit of {}",
                                           count_of(limits_.connections, "connection"))});
  }
  // The message counts as open before the look at `draining`, so a drain cannot miss it.
  if (stage == Stage::mail && site_.draining) {
    return message().turn_away({Trouble::Kind::stopping, "The mail filter is restarting"});
  }
  return message().begin(stage);
}

void Transaction::open_message(Envelope envelope) {
  // Only Sendmail has a queue id by now, and only its `sendmail` comes in over loopback.
  const auto queue_id = new_macros_.find("i");
  const bool has_queue_id = queue_id != new_macros_.end() && !queue_id->second.empty();
  const LiveMessage::Origin origin{
      .is_local = submitted_locally_,
      .may_be_release = submitted_locally_ || (has_queue_id && is_from_loopback())};
  message_ = std::make_unique<LiveMessage>(site_, std::move(envelope), origin, wake_);
  is_at_end_ = false;
  for (const auto& [name, value] : lasting_macros_) message_->macro(name, value);
}

LiveMessage& Transaction::message() {
  if (!message_) open_message(connection_);
  for (const auto& [name, value] : new_macros_) message_->macro(name, value);
  new_macros_.clear();
  return *message_;
}

Response Transaction::conclude(Response response) {
  using enum Response::Kind;
  if (response.kind == refuse || response.kind == discard || (is_at_end_ && response.kind != wait))
    abort();
  return response;
}

Response Transaction::recipient(std::string_view path) {
  // Macros such as rcpt_addr speak of this recipient alone.
  const std::map<std::string, std::string> own = std::exchange(new_macros_, {});
  return message().recipient(path, own);
}

Response Transaction::data() { return conclude(message().data()); }

void Transaction::header(std::string_view name, std::string_view value) {
  message().header(name, value);
}

Response Transaction::end_of_headers() { return conclude(message().end_of_headers()); }

void Transaction::take_body(std::string_view chunk) { message().take_body(chunk); }

Response Transaction::body(std::string_view chunk) { return conclude(message().body(chunk)); }

Response Transaction::end_of_message() {
  const Response response = message().end_of_message();
  is_at_end_ = true;
  return conclude(response);
}

Response Transaction::resume() { return conclude(message().resume()); }

std::chrono::steady_clock::time_point Transaction::end_of_pause() const {
  const auto for_dns = message_ ? message_->deadline_for_dns() : std::nullopt;
  return for_dns.value_or(std::chrono::steady_clock::now() + kPauseForJournal);
}

bool Transaction::is_ahead_of_journal() const {
  return message_ && message_->is_ahead_of_journal();
}

void Transaction::abort() {
  message_.reset();
  new_macros_.clear();
}

void Transaction::exceed_packet_limit() {
  message().miss_packet(
      fmt::format("a milter packet is larger than the limit of {} bytes", limits_.packet_bytes));
}

}  // namespace riddle
