#include "daemon/dns/dns_list.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/dns_check.h"
#include "mail/fields/domain.h"
#include "mail/fields/received.h"

namespace riddle {
namespace {

constexpr std::string_view kPrivateSuffixes =
    "arpa corp home internal lan local localdomain localhost";

// As Spamhaus, SURBL, URIBL and dnswl.org say that they refuse a query. An address outside
// 127/8 comes from a resolver that makes up answers, or from a list whose domain was sold.
bool is_error_code(const Network& code) {
  static const std::vector<Network> kAnswers = blocks_in("127.0.0.0/8");
  static const std::vector<Network> kErrors = blocks_in("127.0.0.0/31 127.255.255.0/24");
  return !is_among(code, kAnswers) || is_among(code, kErrors) || code.address.back() == 255;
}

// Private, shared by a carrier, unspecified, or multicast.
bool is_unrouted(const Network& address) {
  static const std::vector<Network> kOthers =
      blocks_in("100.64.0.0/10 0.0.0.0/8 224.0.0.0/3 :: ff00::/8");
  return address.is_private() || is_among(address, kOthers);
}

}  // namespace

std::vector<std::string> list_keys(FieldKind field, std::string_view value) {
  if (field == FieldKind::client_ip) {
    const std::optional<Network> client = parse_network(value);
    if (!client || is_unrouted(*client)) return {};
    return {reversed_labels(*client)};
  }
  const std::string host = spellings_of(value).ascii;
  if (!is_host_name(host) ||
      std::ranges::count(split(kPrivateSuffixes, ' '), host.substr(host.rfind('.') + 1)) != 0)
    return {};
  std::vector<std::string> keys{registered_domain(host)};
  if (keys.front() != host) keys.push_back(host);
  std::erase_if(keys, [](const std::string& key) { return !is_dns_name(key); });
  return keys;
}

ListReply read_list_answer(const DnsList& list, const Answer& answer) {
  if (answer.failed()) return {kTempError, answer.failure};
  ListReply reply{kIsNotListed};
  for (const std::string& text : answer.records) {
    const Network code = parse_network(text).value_or(Network{});
    const bool is_error = is_error_code(code);
    // A wide block in `answers` must not take in an error code by mistake.
    const auto states_it = [&](const Network& block) {
      return block.includes(code) && (!is_error || block.prefix == Network::kBits);
    };
    if (list.answers.empty() ? !is_error : std::ranges::any_of(list.answers, states_it))
      return {kIsListed, text};
    if (is_error) reply = {kTempError, "the error code " + text};
  }
  return reply;
}

}  // namespace riddle
