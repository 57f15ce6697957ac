#include "config/process_settings.h"

#include <charconv>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"
#include "base/yaml/yaml_reader.h"

namespace riddle {
namespace {

std::optional<SocketAddress> read_address(const YamlReader& reader, const YamlNode& root,
                                          std::string_view key) {
  const YamlNode* node = root.find(key);
  const auto text = reader.text(node, key);
  if (!text) return std::nullopt;
  try {
    SocketAddress address = parse_socket_address(*text);
    if (address.is_unix()) address.path = beside(reader.path(), address.path);
    return address;
  } catch (const Error& error) {
    reader.error(*node, error);
    return std::nullopt;
  }
}

std::optional<mode_t> read_mode(const YamlReader& reader, const YamlNode* node) {
  const auto typed = reader.text(node, "mode");
  if (!typed) return std::nullopt;
  const std::string_view digits = std::string_view(*typed).substr(typed->starts_with("0o") ? 2 : 0);
  mode_t mode = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), mode, 8);
  if (error == std::errc() && end == digits.end() && digits.size() >= 3 && mode <= 0777)
    return mode;
  reader.error(*node, "{} is not a mode; write it as for chmod, such as 0660", in_quotes(*typed));
  return std::nullopt;
}

SocketAccess read_access(const YamlReader& reader, const YamlNode* node) {
  if (!reader.is_map(node, "socket", kSocketKeys)) return {};
  SocketAccess access{reader.text(node->find("owner"), "owner").value_or(""),
                      reader.text(node->find("group"), "group").value_or(""),
                      read_mode(reader, node->find("mode"))};
  // A group is named so that it can connect, which the usual umask would forbid.
  if (!access.group.empty() && !access.mode) access.mode = 0660;
  return access;
}

LogSettings read_log(const YamlReader& reader, const YamlNode* node) {
  LogSettings log;
  if (!reader.is_map(node, "log", kLogKeys)) return log;
  log.to = reader.choice<LogTarget>(node->find("to"), "log", kLogTargetNames).value_or(log.to);
  log.format = reader.choice<LogFormat>(node->find("format"), "format", kLogFormatNames)
                   .value_or(log.format);
  return log;
}

}  // namespace

ProcessSettings read_process_settings(const YamlReader& reader, const YamlNode& root) {
  ProcessSettings process;
  process.listen = read_address(reader, root, "listen").value_or(process.listen);
  process.socket = read_access(reader, root.find_filled("socket"));
  process.user = reader.text(root.find("user"), "user").value_or("");
  if (process.socket.owner.empty()) process.socket.owner = process.user;
  process.engine = reader.choice<EngineKind>(root.find("engine"), "engine", kEngineNames)
                       .value_or(process.engine);
  process.http = read_address(reader, root, "http");
  process.log = read_log(reader, root.find_filled("log"));
  process.threads =
      static_cast<unsigned>(reader.count(root.find("threads"), "threads", 1, 1024).value_or(0));
  return process;
}

std::vector<std::string_view> differing_keys(const ProcessSettings& a, const ProcessSettings& b) {
  std::vector<std::string_view> keys;
  if (a.listen != b.listen) keys.emplace_back("listen");
  if (a.socket != b.socket) keys.emplace_back("socket");
  if (a.user != b.user) keys.emplace_back("user");
  if (a.engine != b.engine) keys.emplace_back("engine");
  if (a.http != b.http) keys.emplace_back("http");
  if (a.log != b.log) keys.emplace_back("log");
  if (a.threads != b.threads) keys.emplace_back("threads");
  return keys;
}

}  // namespace riddle
