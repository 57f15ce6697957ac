// IPv4 and IPv6 addresses and CIDR blocks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// IPv4 is held as IPv4-mapped IPv6, so one kind of comparison serves both.
struct Network {
  static constexpr unsigned kBits = 128;

  std::array<std::uint8_t, 16> address{};
  unsigned prefix = kBits;

  /// The block of the first `bits` bits.
  Network widened(unsigned bits) const;
  bool includes(const Network& other) const {
    return prefix <= other.prefix && other.widened(prefix).address == address;
  }
  bool is_ipv4() const;
  /// Whether it is a loopback, link-local, RFC 1918 or unique local address.
  bool is_private() const;
  std::string first_address() const;
  std::string last_address() const;
};

std::string to_string(const Network& block);

bool is_among(const Network& address, std::span<const Network> blocks);
/// For constants: blocks with spaces between them.
std::vector<Network> blocks_in(std::string_view text);

/// Reads `192.0.2.1`, `192.0.2.0/24` or `2001:db8::/32`, also in an MTA's `[…]` or `IPv6:`.
std::optional<Network> parse_network(std::string_view text);
/// Whether it is one of those, and no block.
bool is_ip_address(std::string_view text);

}  // namespace riddle
