#include "daemon/milter/milter_client.h"

#include <sys/socket.h>

#include <algorithm>

#include "base/strings.h"
#include "mail/mailbox/mbox.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

constexpr std::uint32_t kAllActions = SMFI_CURR_ACTS;
constexpr std::uint32_t kAllSteps = SMFI_CURR_PROT;
constexpr std::uint32_t kClientPort = 49152;

std::string terminated(std::string_view text) {
  return std::string(text.substr(0, text.find('\0'))) + '\0';
}

std::string as_path(const std::string& address) {
  return terminated(address.starts_with('<') ? address : "<" + address + ">");
}

// Removes a header, and returns its value with folds that end in LF, as MTAs pass it.
std::string take_header_value(std::string_view& text) {
  const std::string_view first = take_line(text);
  std::string value(first.substr(first.find(':') + 1));
  while (!text.empty() && is_blank(text.front())) value.append("\n").append(take_line(text));
  return value;
}

Edit read_header_edit(char command, Payload payload) {
  const std::uint32_t index = command == SMFIR_ADDHEADER ? 0 : payload.take_number();
  Edit edit{command == SMFIR_INSHEADER ? Edit::Kind::prepend_header : Edit::Kind::add_header,
            std::string(payload.take_string())};
  const std::string_view value = payload.take_string();
  edit.value = trim(value);
  if (command == SMFIR_CHGHEADER) {
    edit.kind = value.empty() ? Edit::Kind::remove_header : Edit::Kind::change_header;
    edit.index = index;
  }
  return edit;
}

// False if the packet is not a change to the message.
bool take_edit(Packet packet, SendResult& result) {
  const auto add = [&](Edit::Kind kind) {
    result.edits.push_back({kind, "", std::string(packet.payload.take_string())});
  };
  const char command = packet.command;
  if (command == SMFIR_ADDHEADER || command == SMFIR_INSHEADER || command == SMFIR_CHGHEADER) {
    result.edits.push_back(read_header_edit(command, packet.payload));
  } else if (command == SMFIR_ADDRCPT || command == SMFIR_ADDRCPT_PAR) {
    add(Edit::Kind::add_recipient);
  } else if (command == SMFIR_DELRCPT) {
    add(Edit::Kind::remove_recipient);
  } else if (command == SMFIR_QUARANTINE) {
    add(Edit::Kind::quarantine);
  } else if (command == SMFIR_REPLBODY) {
    result.body_replaced = true;
  } else {
    return command == SMFIR_PROGRESS || command == SMFIR_CHGFROM;
  }
  return true;
}

std::string unescape_percent(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); i += text.substr(i).starts_with("%%") ? 2 : 1) {
    plain += text[i];
  }
  return plain;
}

}  // namespace

Envelope with_example_values(Envelope envelope) {
  if (!envelope.client_ip) envelope.client_ip = "192.0.2.1";
  if (!envelope.client_name) envelope.client_name = "client.example.net";
  if (!envelope.helo) envelope.helo = "client.example.net";
  if (!envelope.mail_from) envelope.mail_from = "sender@example.net";
  if (envelope.recipients.empty()) envelope.recipients = {"recipient@example.org"};
  return envelope;
}

MilterClient::MilterClient(const MilterTarget& target)
    : name_(to_string(target.address)),
      socket_(connect_to(target.address, target.timeout)),
      envelope_(target.envelope) {
  negotiate();
}

MilterClient::~MilterClient() {
  PacketWriter(output_, SMFIC_QUIT).bytes({});
  ::send(socket_.get(), output_.data(), output_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void MilterClient::negotiate() {
  PacketWriter(output_, SMFIC_OPTNEG)
      .number(SMFI_PROT_VERSION)
      .number(kAllActions)
      .number(kAllSteps);
  Packet answer = receive();
  if (answer.command != SMFIC_OPTNEG) fail_at(name_, "this is not a milter");
  answer.payload.take_number();
  answer.payload.take_number();
  steps_ = answer.payload.take_number();
}

SendResult MilterClient::send(std::string_view message, const std::string& queue_id) {
  SendResult result;
  if (!std::exchange(greeted_, true) && !greet(result)) standing_answer_ = result;
  if (standing_answer_) return *standing_answer_;
  if (send_envelope(queue_id, result) && send_content(message, result)) {
    ask({SMFIC_BODYEOB, 0, 0, Stage::end}, {}, result);
  }
  PacketWriter(output_, SMFIC_ABORT).bytes({});
  return result;
}

bool MilterClient::greet(SendResult& result) {
  const std::string address = envelope_.client_ip.value_or("");
  std::string client = terminated(envelope_.client_name.value_or(""));
  if (address.empty()) {
    client += SMFIA_UNKNOWN;
  } else {
    client += contains(address, ":") ? SMFIA_INET6 : SMFIA_INET;
    client += {static_cast<char>(kClientPort >> 8), static_cast<char>(kClientPort & 0xff)};
    client += terminated(address);
  }
  return ask({SMFIC_CONNECT, SMFIP_NOCONNECT, SMFIP_NR_CONN, Stage::connect}, client, result) &&
         ask({SMFIC_HELO, SMFIP_NOHELO, SMFIP_NR_HELO, Stage::helo},
             terminated(envelope_.helo.value_or("")), result);
}

bool MilterClient::send_envelope(const std::string& queue_id, SendResult& result) {
  PacketWriter macros(output_, SMFIC_MACRO);
  macros.number(SMFIC_MAIL, 1).string("i").string(queue_id);
  if (envelope_.auth_user) macros.string("{auth_authen}").string(*envelope_.auth_user);
  for (const auto& [name, value] : envelope_.macros) {
    macros.string(name.size() == 1 ? name : "{" + name + "}").string(value);
  }
  if (!ask({SMFIC_MAIL, SMFIP_NOMAIL, SMFIP_NR_MAIL, Stage::mail},
           as_path(envelope_.mail_from.value_or("")), result)) {
    return false;
  }
  for (const std::string& recipient : envelope_.recipients) {
    if (ask({SMFIC_RCPT, SMFIP_NORCPT, SMFIP_NR_RCPT, Stage::recipients}, as_path(recipient),
            result)) {
      continue;
    }
    if (result.answer != Action::reject && result.answer != Action::tempfail) return false;
    result.refused_recipients.emplace_back(recipient, result.reply);
  }
  if (result.refused_recipients.size() == envelope_.recipients.size()) return false;
  result = {.refused_recipients = std::move(result.refused_recipients)};
  return ask({SMFIC_DATA, SMFIP_NODATA, SMFIP_NR_DATA, Stage::recipients}, {}, result);
}

bool MilterClient::send_content(std::string_view message, SendResult& result) {
  if (opens_mbox(message)) take_line(message);
  for (std::string_view name; !(name = header_name_in(message)).empty();) {
    std::string value = take_header_value(message);
    if ((steps_ & SMFIP_HDR_LEADSPC) == 0 && value.starts_with(' ')) value.erase(0, 1);
    if (!ask({SMFIC_HEADER, SMFIP_NOHDRS, SMFIP_NR_HDR, Stage::headers},
             terminated(name) + terminated(value), result)) {
      return false;
    }
  }
  if (message.starts_with('\n') || message.starts_with("\r\n")) take_line(message);
  if (!ask({SMFIC_EOH, SMFIP_NOEOH, SMFIP_NR_EOH, Stage::headers}, {}, result)) return false;

  std::string body;
  while (!message.empty()) body.append(take_line(message)).append("\r\n");
  skip_ = false;
  for (std::size_t start = 0; start < body.size() && !skip_; start += MILTER_CHUNK_SIZE) {
    if (!ask({SMFIC_BODY, SMFIP_NOBODY, SMFIP_NR_BODY, Stage::end},
             std::string_view(body).substr(start, MILTER_CHUNK_SIZE), result)) {
      return false;
    }
  }
  return true;
}

bool MilterClient::ask(const Step& step, std::string_view payload, SendResult& result) {
  if ((steps_ & step.unwanted) != 0) return true;
  PacketWriter(output_, step.command).bytes(payload);
  if ((steps_ & step.unanswered) != 0) return true;
  Packet packet = receive();
  while (take_edit(packet, result)) packet = receive();
  if (take_answer(packet, result)) return true;
  result.stage = step.stage;
  return false;
}

bool MilterClient::take_answer(Packet packet, SendResult& result) {
  skip_ = packet.command == SMFIR_SKIP;
  switch (packet.command) {
    case SMFIR_CONTINUE:
    case SMFIR_SKIP:
      return true;
    case SMFIR_ACCEPT:
    case SMFIR_DISCARD:
      result.answer = packet.command == SMFIR_ACCEPT ? Action::accept : Action::discard;
      result.reply.clear();
      return false;
    case SMFIR_REJECT:
      result.reply = "550 5.7.1 Command rejected";
      break;
    case SMFIR_TEMPFAIL:
    case SMFIR_SHUTDOWN:
    case SMFIR_CONN_FAIL:
      result.reply = "451 4.7.1 Service unavailable";
      break;
    case SMFIR_REPLYCODE:
      result.reply = unescape_percent(packet.payload.take_string());
      break;
    default:
      fail_at(name_, "unknown milter reply {}", in_quotes({&packet.command, 1}));
  }
  result.answer = result.reply.starts_with('5') ? Action::reject : Action::tempfail;
  return false;
}

Packet MilterClient::receive() {
  const auto check = [&](ssize_t count) -> std::size_t {
    if (count < 0 && errno == EAGAIN) fail_at(name_, "the milter does not answer");
    if (count < 0) fail_errno(name_, "the connection broke");
    if (count == 0) fail_at(name_, "the milter closed the connection");
    return count;
  };
  for (std::string_view unsent = output_; !unsent.empty();) {
    unsent.remove_prefix(check(::send(socket_.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL)));
  }
  output_.clear();
  while (true) {
    if (const auto packet = reader_.next(unread_)) {
      if (packet->too_large) fail_at(name_, "this is not a milter");
      return *packet;
    }
    unread_ = {input_.data(), check(::recv(socket_.get(), input_.data(), input_.size(), 0))};
  }
}

}  // namespace riddle
