#include "daemon/dns/question.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <fmt/core.h>
#include <resolv.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::uint32_t kMaxTimeToLive = 86'400;
// A name that is missing now may be listed in a moment.
constexpr std::uint32_t kMaxNegativeTimeToLive = 3600;

std::optional<std::string> joined_strings(std::string_view data) {
  std::string text;
  while (!data.empty()) {
    const std::size_t length = static_cast<unsigned char>(data.front());
    if (length >= data.size()) return std::nullopt;
    text += data.substr(1, length);
    data.remove_prefix(length + 1);
  }
  return text;
}

std::optional<std::string> text_of_record(const ns_msg& reply, const ns_rr& record,
                                          RecordType type) {
  const std::size_t size = record.rdlength;
  if (type == RecordType::txt)
    return joined_strings({reinterpret_cast<const char*>(record.rdata), size});
  std::array<char, NS_MAXDNAME> text{};
  if (type == RecordType::a || type == RecordType::aaaa) {
    if (size != (type == RecordType::a ? NS_INADDRSZ : NS_IN6ADDRSZ)) return std::nullopt;
    return ::inet_ntop(type == RecordType::a ? AF_INET : AF_INET6, record.rdata, text.data(),
                       text.size());
  }
  const std::size_t preference = type == RecordType::mx ? NS_INT16SZ : 0;
  if (size <= preference || ::dn_expand(ns_msg_base(reply), ns_msg_end(reply),
                                        record.rdata + preference, text.data(), text.size()) < 0)
    return std::nullopt;
  return lower(text.data());
}

// RFC 2308, 5: the lesser of the SOA record's own time and its last field.
std::uint32_t negative_time_to_live(ns_msg& reply) {
  ns_rr record{};
  for (int i = 0; ::ns_parserr(&reply, ns_s_ns, i, &record) == 0; ++i) {
    if (record.type != ns_t_soa || record.rdlength < NS_INT32SZ) continue;
    const auto minimum =
        static_cast<std::uint32_t>(::ns_get32(record.rdata + record.rdlength - NS_INT32SZ));
    return std::min({record.ttl, minimum, kMaxNegativeTimeToLive});
  }
  return 0;
}

// A server that does not recurse names others, and says nothing of the name itself.
bool is_referral(ns_msg& reply) {
  return ns_msg_getflag(reply, ns_f_aa) == 0 && ns_msg_getflag(reply, ns_f_ra) == 0 &&
         ns_msg_getflag(reply, ns_f_rcode) == ns_r_noerror && ns_msg_count(reply, ns_s_an) == 0;
}

}  // namespace

bool can_be_asked(std::string_view name) {
  // The resolver would take a backslash for an escape.
  const auto is_plain = [](char c) { return is_graphic(c) && c != '\\'; };
  const auto fits = [](std::string_view label) {
    return !label.empty() && label.size() <= NS_MAXLABEL;
  };
  return !name.empty() && name.size() <= 253 && std::ranges::all_of(name, is_plain) &&
         std::ranges::all_of(split(name, '.'), fits);
}

Answer read_reply(std::string_view packet, RecordType type) {
  constexpr const char* kMalformed = "the answer is malformed";
  ns_msg reply{};
  if (::ns_initparse(reinterpret_cast<const unsigned char*>(packet.data()),
                     static_cast<int>(packet.size()), &reply) != 0)
    return {.failure = kMalformed};
  if (is_referral(reply)) return {.failure = "the server is no resolver"};
  Answer answer;
  std::uint32_t seconds = kMaxTimeToLive;
  for (int i = 0; i < ns_msg_count(reply, ns_s_an); ++i) {
    ns_rr record{};
    if (::ns_parserr(&reply, ns_s_an, i, &record) != 0) return {.failure = kMalformed};
    seconds = std::min(seconds, record.ttl);
    if (record.type != static_cast<std::uint16_t>(type)) continue;
    std::optional<std::string> text = text_of_record(reply, record, type);
    if (!text) return {.failure = kMalformed};
    answer.records.push_back(std::move(*text));
  }
  if (answer.records.empty()) seconds = std::min(seconds, negative_time_to_live(reply));
  answer.time_to_live = std::chrono::seconds(seconds);
  return answer;
}

std::string reversed_labels(const Network& address) {
  const auto& bytes = address.address;
  if (address.is_ipv4())
    return fmt::format("{}.{}.{}.{}", bytes[15], bytes[14], bytes[13], bytes[12]);
  std::vector<std::string> pairs;
  for (const std::uint8_t byte : bytes)
    pairs.insert(pairs.begin(), fmt::format("{:x}.{:x}", byte & 0xf, byte >> 4));
  return join(pairs, ".");
}

}  // namespace riddle
