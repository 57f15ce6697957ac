#include "daemon/milter/milter_session.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "daemon/milter/negotiation.h"

namespace riddle {
namespace {

constexpr std::uint32_t kOldestVersion = 2;

Client read_client(Payload payload) {
  Client client{.name = std::string(payload.take_string())};
  const auto family = static_cast<char>(payload.take_number(1));
  if (family == SMFIA_INET || family == SMFIA_INET6) {
    client.port = payload.take_number(2);
    client.address = payload.take_string();
  }
  return client;
}

}  // namespace

MilterSession::MilterSession(Site& site)
    : site_(site), transaction_(site), reader_(transaction_.limits().packet_bytes) {}

bool MilterSession::feed(std::string_view bytes, std::string& out) {
  std::string waiting;
  if (owes_answer_) {
    write(transaction_.resume(), out);
    bytes = waiting = std::exchange(unread_, {}).append(bytes);
  }
  while (auto packet = owes_answer_ ? std::nullopt : reader_.next(bytes)) {
    if (packet->command == SMFIC_OPTNEG && !packet->too_large) {
      negotiate(packet->payload, out);
    } else if (!negotiated_) {
      throw ProtocolError("this is not the milter protocol");
    } else if (packet->command == SMFIC_QUIT) {
      return false;
    } else {
      handle(*packet, out);
    }
  }
  if (owes_answer_) unread_ = bytes;
  return true;
}

void MilterSession::negotiate(Payload offer, std::string& out) {
  const std::uint32_t version = offer.take_number();
  if (version < kOldestVersion) fail<ProtocolError>("milter protocol {} is too old", version);
  actions_ = offer.take_number() & kActionsWanted;
  const std::shared_ptr<const LoadedConfig> config = site_.config.get();
  steps_ = offer.take_number() &
           (kStepsWanted | (transaction_.is_past_limit() ? 0 : steps_to_spare(*config)));
  negotiated_ = true;

  PacketWriter answer(out, SMFIC_OPTNEG);
  answer.number(std::min<std::uint32_t>(version, SMFI_PROT_VERSION))
      .number(actions_)
      .number(steps_);
  if ((actions_ & SMFIF_SETSYMLIST) == 0) return;
  for (const auto& [stage, names] : macros_wanted(*config)) {
    answer.number(stage).string(names);
  }
}

void MilterSession::handle(Packet& packet, std::string& out) {
  Payload& payload = packet.payload;
  if (packet.too_large) {
    // Without its envelope a message cannot be judged at all.
    if (packet.command != SMFIC_HEADER && packet.command != SMFIC_BODY) {
      fail<ProtocolError>("a packet is larger than the limit of {} bytes",
                          transaction_.limits().packet_bytes);
    }
    transaction_.exceed_packet_limit();
  }
  switch (packet.command) {
    case SMFIC_MACRO:
      payload.take_number(1);
      while (!payload.rest().empty()) {
        const std::string_view name = payload.take_string();
        transaction_.macro(name, payload.take_string());
      }
      return;
    case SMFIC_ABORT:
    case SMFIC_QUIT_NC:
      transaction_.abort();
      return;
    case SMFIC_HEADER:
      if (!packet.too_large) {
        const std::string_view name = payload.take_string();
        const std::string_view value = payload.take_string();
        const bool has_space = (steps_ & SMFIP_HDR_LEADSPC) != 0;
        transaction_.header(name, has_space ? value : std::string_view(" " + std::string(value)));
      }
      if ((steps_ & SMFIP_NR_HDR) == 0) write(Response{}, out);
      return;
    default:
      if (!take_unanswered(packet.command, payload))
        write(respond_to(packet.command, payload), out);
  }
}

bool MilterSession::take_unanswered(char command, Payload payload) {
  if (command == SMFIC_CONNECT && (steps_ & SMFIP_NR_CONN) != 0) {
    transaction_.take_client(read_client(payload));
  } else if (command == SMFIC_HELO && (steps_ & SMFIP_NR_HELO) != 0) {
    transaction_.take_helo(payload.take_string());
  } else if (command == SMFIC_BODY && (steps_ & SMFIP_NR_BODY) != 0) {
    transaction_.take_body(payload.rest());
  } else {
    return false;
  }
  return true;
}

Response MilterSession::respond_to(char command, Payload payload) {
  switch (command) {
    case SMFIC_CONNECT:
      return transaction_.connect(read_client(payload));
    case SMFIC_HELO:
      return transaction_.helo(payload.take_string());
    case SMFIC_MAIL:
      return transaction_.mail(payload.take_string());
    case SMFIC_RCPT:
      return transaction_.recipient(payload.take_string());
    case SMFIC_DATA:
      return transaction_.data();
    case SMFIC_EOH:
      return transaction_.end_of_headers();
    case SMFIC_BODY:
      return transaction_.body(payload.rest());
    case SMFIC_BODYEOB:
      // The last chunk may ride along.
      if (!payload.rest().empty()) {
        Response early = transaction_.body(payload.rest());
        if (early.kind == Response::Kind::refuse || early.kind == Response::Kind::discard)
          return early;
      }
      return transaction_.end_of_message();
    case SMFIC_UNKNOWN:
      return {};
    default:
      fail<ProtocolError>("unknown milter command {}", in_quotes({&command, 1}));
  }
}

void MilterSession::write(const Response& response, std::string& out) {
  owes_answer_ = response.kind == Response::Kind::wait;
  if (owes_answer_) return;
  for (const Edit& edit : response.edits) write(edit, out);
  if (response.kind == Response::Kind::refuse) {
    const auto& [code, enhanced_code, text] = response.reply;
    PacketWriter(out, SMFIR_REPLYCODE)
        .string(fmt::format("{} {} {}", code, enhanced_code, escape_percent(text)));
    return;
  }
  const bool skips = response.kind == Response::Kind::skip_body && (steps_ & SMFIP_SKIP) != 0;
  const char go_on = skips ? SMFIR_SKIP : SMFIR_CONTINUE;
  PacketWriter(out, response.kind == Response::Kind::discard ? SMFIR_DISCARD : go_on).bytes({});
}

void MilterSession::write(const Edit& edit, std::string& out) const {
  if (!is_allowed(edit.kind, actions_)) return;
  const std::string value = ((steps_ & SMFIP_HDR_LEADSPC) != 0 ? " " : "") + edit.value;
  switch (edit.kind) {
    case Edit::Kind::add_header:
      PacketWriter(out, SMFIR_ADDHEADER).string(edit.name).string(value);
      break;
    case Edit::Kind::prepend_header:
      PacketWriter(out, SMFIR_INSHEADER).number(0).string(edit.name).string(value);
      break;
    case Edit::Kind::change_header:
      PacketWriter(out, SMFIR_CHGHEADER).number(edit.index).string(edit.name).string(value);
      break;
    case Edit::Kind::remove_header:
      PacketWriter(out, SMFIR_CHGHEADER).number(edit.index).string(edit.name).string("");
      break;
    case Edit::Kind::add_recipient:
      PacketWriter(out, SMFIR_ADDRCPT).string(edit.value);
      break;
    case Edit::Kind::remove_recipient:
      PacketWriter(out, SMFIR_DELRCPT).string(edit.value);
      break;
    case Edit::Kind::quarantine:
      PacketWriter(out, SMFIR_QUARANTINE).string(edit.value);
      break;
  }
}

}  // namespace riddle
