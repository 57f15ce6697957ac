#include "base/net/network.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr unsigned kMappedBits = 96;
constexpr Network kAllOfIpv4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, kMappedBits};

std::string to_text(const std::array<std::uint8_t, 16>& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ::inet_ntop(AF_INET6, address.data(), text.data(), text.size());
}

}  // namespace

Network Network::widened(unsigned bits) const {
  Network block{address, bits};
  for (unsigned i = bits / 8; i < address.size(); ++i) {
    const unsigned kept = i == bits / 8 ? 0xff00U >> (bits % 8) : 0;
    block.address[i] = static_cast<std::uint8_t>(address[i] & kept);
  }
  return block;
}

bool Network::is_ipv4() const { return kAllOfIpv4.includes(*this); }

bool Network::is_private() const {
  static const std::vector<Network> kPrivate = blocks_in(
      "127.0.0.0/8 ::1 169.254.0.0/16 fe80::/10 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7");
  return is_among(*this, kPrivate);
}

bool is_among(const Network& address, std::span<const Network> blocks) {
  return std::ranges::any_of(blocks, [&](const Network& block) { return block.includes(address); });
}

std::vector<Network> blocks_in(std::string_view text) {
  std::vector<Network> blocks;
  for (const std::string_view word : split(text, ' ')) {
    if (const std::optional<Network> block = parse_network(word)) blocks.push_back(*block);
  }
  return blocks;
}

std::string to_string(const Network& block) {
  if (!block.is_ipv4()) return fmt::format("{}/{}", block.first_address(), block.prefix);
  const auto& bytes = block.address;
  return fmt::format("{}.{}.{}.{}/{}", bytes[12], bytes[13], bytes[14], bytes[15],
                     block.prefix - kMappedBits);
}

std::string Network::first_address() const { return to_text(address); }

std::string Network::last_address() const {
  auto last = address;
  for (unsigned bit = prefix; bit < kBits; ++bit) {
    last[bit / 8] |= static_cast<std::uint8_t>(0x80 >> (bit % 8));
  }
  return to_text(last);
}

std::optional<Network> parse_network(std::string_view text) {
  const std::size_t slash = text.find('/');
  std::string_view host = text.substr(0, slash);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (equals_ignoring_case(host.substr(0, 5), "ipv6:")) host.remove_prefix(5);
  const bool is_v4 = !contains(host, ":");

  Network network = is_v4 ? kAllOfIpv4 : Network();
  network.prefix = Network::kBits;
  if (contains(host, {"\0", 1}) ||
      ::inet_pton(is_v4 ? AF_INET : AF_INET6, std::string(host).c_str(),
                  &network.address[is_v4 ? kMappedBits / 8 : 0]) != 1) {
    return std::nullopt;
  }
  if (slash == std::string_view::npos) return network;
  const auto typed = parse_integer<std::uint8_t>(text.substr(slash + 1));
  const unsigned bits = typed.value_or(UINT8_MAX) + (is_v4 ? kMappedBits : 0);
  return bits > Network::kBits ? std::nullopt : std::optional(network.widened(bits));
}

bool is_ip_address(std::string_view text) { return !contains(text, "/") && parse_network(text); }

}  // namespace riddle
