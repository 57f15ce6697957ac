#include "config/file/dns_values.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/dns_check.h"
#include "mail/fields/domain.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

// Leaves room for the 64 characters of an IPv6 address.
constexpr std::size_t kMaxZoneBytes = 189;
constexpr std::uint16_t kDnsPort = 53;
// Sendmail gives a milter ten seconds for an answer, unless it is told otherwise.
constexpr double kMaxTimeoutSeconds = 20;
constexpr double kMinTimeoutSeconds = 0.01;

constexpr auto kListedFields = std::to_array<std::string_view>(
    {"client.ip", "client.name", "helo", "mail_from.domain", "from.domain", "url.domain"});

SettingValue as_one_or_more(const SettingValue& one) {
  return {.read =
              [one](const YamlReader& reader, const YamlNode& node, std::string_view key) {
                for (const YamlNode* item : reader.items(&node, key)) one.read(reader, *item, key);
              },
          .schema = schema::one_or_more(one.schema),
          .may_be_blank = true};
}

SettingValue as_choices(std::string_view noun, Names names,
                        const std::function<void(std::size_t)>& take) {
  return as_one_or_more(
      {[=](const YamlReader& reader, const YamlNode& node, std::string_view /*key*/) {
         if (const auto index = reader.choice<std::size_t>(&node, noun, names)) take(*index);
       },
       schema::choice(names)});
}

SocketAddress parse_server(const std::string& text) {
  SocketAddress server{.host = text, .port = kDnsPort};
  if (const std::size_t colon = text.rfind(':');
      !parse_network(text) && colon != std::string::npos) {
    server = {.host = text.substr(0, colon),
              .port = parse_integer<std::uint16_t>(text.substr(colon + 1)).value_or(0)};
  }
  if (server.port == 0 || !is_ip_address(server.host)) {
    fail("{} is not the address of a DNS server; write 127.0.0.1, 127.0.0.1:53 or \"[::1]:53\"",
         in_quotes(text));
  }
  if (server.host.starts_with('[')) server.host = server.host.substr(1, server.host.size() - 2);
  return server;
}

Network parse_block(const std::string& text) {
  const std::optional<Network> block = parse_network(text);
  if (!block)
    fail("{} is not an address or a CIDR block; for several, write [a, b]", in_quotes(text));
  return *block;
}

void check_list(const YamlReader& reader, const YamlNode& node, std::span<const DnsList> all) {
  const DnsList& list = all.back();
  if (list.name.size() > kMaxListName || list.name == kNotListed) {
    reader.error(node, "a list's name is a word of at most {} characters", kMaxListName);
  } else if (!list.name.empty() && std::ranges::count(all, list.name, &DnsList::name) > 1) {
    reader.error(node,
                 "duplicate list \"{}\"; rename one, or give one list several fields in \"of\"",
                 list.name);
  }
  if (const YamlNode* of = node.find("of"); of != nullptr && of->text.empty() && of->items.empty())
    reader.error(*of, "\"of\" names no field; use one of: {}", join(kListedFields, ", "));
  if (all.size() == kMaxDnsLists + 1)
    reader.error(node, "there may be at most {} lists", kMaxDnsLists);
}

}  // namespace

SettingValue as_dns_servers(std::vector<SocketAddress>& target) {
  return as_one_or_more(
      as_parsed({}, [&](const std::string& text) { target.push_back(parse_server(text)); }));
}

SettingValue as_dns_timeout(std::chrono::milliseconds& target) {
  const auto take = [&](const std::string& text) {
    const bool in_milliseconds = text.ends_with("ms");
    const std::size_t unit = in_milliseconds ? 2 : text.ends_with('s') ? 1 : 0;
    const double seconds = parse_number(trim(text.substr(0, text.size() - unit))).value_or(0) /
                           (in_milliseconds ? 1000 : 1);
    if (seconds < kMinTimeoutSeconds || seconds > kMaxTimeoutSeconds)
      fail("{} is not a timeout; write one from 10ms to 20s, such as 3s", in_quotes(text));
    target = std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  };
  return as_parsed(fmt::format("{}s", std::chrono::duration<double>(target).count()), take);
}

SettingValue as_auth_methods(AuthMethods& target) {
  return as_choices("check", kAuthMethodNames, [&](std::size_t index) {
    target.insert(static_cast<AuthMethod>(index));
    if (target.contains(AuthMethod::dmarc)) target.insert({AuthMethod::spf, AuthMethod::dkim});
  });
}

SettingValue as_own_authserv_id(std::string& target) {
  return as_parsed({}, [&](const std::string& text) {
    target = spellings_of(text).ascii;
    if (!is_dns_name(target + ".x"))
      fail("{} is not a host name, such as mx.example.org", in_quotes(text));
  });
}

SettingValue as_networks(std::vector<Network>& target) {
  return as_one_or_more(
      as_parsed({}, [&](const std::string& text) { target.push_back(parse_block(text)); }));
}

SettingValue as_dns_lists(std::vector<DnsList>& target, SettingTable (*table_of)(DnsList&)) {
  const auto read = [=, &target](const YamlReader& reader, const YamlNode& list,
                                 std::string_view key) {
    if (list.kind != YamlNode::Kind::list)
      reader.error(list, "\"{}\" must be a list; start each entry with \"- name:\"", key);
    for (const YamlNode* item : list.items) {
      if (item->kind == YamlNode::Kind::scalar) {
        reader.error(*item, "write a list as {{name: bad-hosts, zone: ZONE, of: client.ip}}");
        continue;
      }
      as_section(table_of(target.emplace_back())).read(reader, *item, "a DNS list");
      check_list(reader, *item, target);
    }
  };
  DnsList defaults;
  return {.read = read,
          .schema = schema::list_of(as_section(table_of(defaults)).schema),
          .may_be_blank = true};
}

SettingValue as_zone(std::string& target) {
  return as_parsed({}, [&](const std::string& text) {
    target = spellings_of(trim(text)).ascii;
    if (target.starts_with('.')) target.erase(0, 1);
    if (!is_dns_name(target) || target.size() > kMaxZoneBytes) {
      fail(
          "the zone must be a domain name alone, such as hosts.list.example; a code such as "
          "=127.0.0.2 goes in \"answers\"");
    }
  });
}

SettingValue as_listed_fields(std::vector<FieldKind>& target) {
  SettingValue value = as_choices("field", kListedFields, [&](std::size_t index) {
    target.push_back(parse_field(kListedFields[index]).value_or(Field{}).kind);
  });
  value.may_be_blank = false;
  return value;
}

SettingValue as_list_answers(std::vector<Network>& target) {
  return as_one_or_more(as_parsed({}, [&](const std::string& text) {
    if (!target.emplace_back(parse_block(text)).is_ipv4())
      fail("a list answers with IPv4 addresses such as 127.0.0.2, also for an IPv6 client");
  }));
}

}  // namespace riddle
