#include "daemon/milter/milter_wire.h"

#include <algorithm>

namespace riddle {
namespace {

constexpr std::size_t kLengthBytes = MILTER_LEN_BYTES;
constexpr std::size_t kHeadBytes = kLengthBytes + 1;

void store_big_endian(char* at, std::size_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) at[i] = static_cast<char>(value >> (8 * (size - 1 - i)));
}

}  // namespace

std::string_view Payload::take_string() {
  const std::size_t end = rest_.find('\0');
  if (end == std::string_view::npos) throw ProtocolError("a packet ends inside a string");
  const std::string_view text = rest_.substr(0, end);
  rest_.remove_prefix(end + 1);
  return text;
}

std::uint32_t Payload::take_number(std::size_t bytes) {
  if (rest_.size() < bytes) throw ProtocolError("a packet ends inside a number");
  std::uint32_t value = 0;
  for (const char c : rest_.substr(0, bytes)) value = value << 8 | static_cast<unsigned char>(c);
  rest_.remove_prefix(bytes);
  return value;
}

std::optional<Packet> PacketReader::next(std::string_view& input) {
  if (std::exchange(held_is_delivered_, false)) std::string().swap(held_);
  const std::size_t dropped = std::min(to_drop_, input.size());
  to_drop_ -= dropped;
  input.remove_prefix(dropped);

  const bool in_place = held_.empty() && input.size() >= kHeadBytes;
  if (!in_place && !gather(input, kHeadBytes)) return std::nullopt;
  const std::string_view head = in_place ? input : held_;
  const std::size_t length = Payload(head).take_number();
  const char command = head[kLengthBytes];
  if (length == 0) throw ProtocolError("a packet has no command");
  if (length > max_bytes_) {
    if (in_place) input.remove_prefix(kHeadBytes);
    held_.clear();
    to_drop_ = length - 1;
    return Packet{command, Payload(), true};
  }
  if (in_place && input.size() >= kLengthBytes + length) {
    input.remove_prefix(kLengthBytes + length);
    return Packet{command, Payload(head.substr(kHeadBytes, length - 1))};
  }
  if (!gather(input, kLengthBytes + length)) return std::nullopt;
  held_is_delivered_ = true;
  return Packet{command, Payload(std::string_view(held_).substr(kHeadBytes))};
}

bool PacketReader::gather(std::string_view& input, std::size_t size) {
  const std::string_view taken = input.substr(0, size - std::min(size, held_.size()));
  held_ += taken;
  input.remove_prefix(taken.size());
  return held_.size() >= size;
}

PacketWriter::PacketWriter(std::string& out, char command) : out_(out), start_(out.size()) {
  out_.append(kLengthBytes, '\0');
  bytes({&command, 1});
}

PacketWriter& PacketWriter::string(std::string_view text) {
  return bytes(text.substr(0, text.find('\0'))).number(0, 1);
}

PacketWriter& PacketWriter::number(std::uint32_t value, std::size_t size) {
  std::string encoded(size, '\0');
  store_big_endian(encoded.data(), value, size);
  return bytes(encoded);
}

PacketWriter& PacketWriter::bytes(std::string_view raw) {
  out_ += raw;
  store_big_endian(&out_[start_], out_.size() - start_ - kLengthBytes, kLengthBytes);
  return *this;
}

}  // namespace riddle
