// Milter framing: a 32-bit length, a command byte, and its arguments.
#pragma once

#include <libmilter/mfapi.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace riddle {

/// The peer does not speak the milter protocol; the connection must be closed.
class ProtocolError : public Error {
 public:
  using Error::Error;
};

/// The arguments of a packet, read from the front. Throws ProtocolError if one is missing.
class Payload {
 public:
  explicit Payload(std::string_view bytes = {}) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  std::string_view take_string();
  /// A big-endian number of `bytes` bytes.
  std::uint32_t take_number(std::size_t bytes = 4);

 private:
  std::string_view rest_;
};

struct Packet {
  char command;
  Payload payload;
  /// If set, the payload was past the limit and is being dropped.
  bool too_large = false;
};

/// Cuts a byte stream into packets. It copies only a packet that spans two reads.
class PacketReader {
 public:
  explicit PacketReader(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Consumes `input` up to the end of the next packet, which lasts until the next call.
  std::optional<Packet> next(std::string_view& input);

 private:
  bool gather(std::string_view& input, std::size_t size);

  std::size_t max_bytes_;
  std::string held_;
  bool held_is_delivered_ = false;
  std::size_t to_drop_ = 0;
};

/// Appends one packet to `out`; its length is right after every call.
class PacketWriter {
 public:
  PacketWriter(std::string& out, char command);

  /// Cut at a NUL, which would end it on the wire.
  PacketWriter& string(std::string_view text);
  PacketWriter& number(std::uint32_t value, std::size_t size = 4);
  PacketWriter& bytes(std::string_view raw);

 private:
  std::string& out_;
  std::size_t start_;
};

}  // namespace riddle
