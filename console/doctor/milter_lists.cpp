#include "console/doctor/milter_lists.h"

#include <algorithm>

#include "base/files.h"

namespace riddle {

namespace fs = std::filesystem;

bool leads_to(std::string_view spelled, const SocketAddress& ours, const fs::path& root,
              bool is_chrooted) {
  SocketAddress theirs;
  try {
    theirs = parse_socket_address(spelled);
  } catch (const Error&) {
    return false;
  }
  if (theirs.is_unix() != ours.is_unix()) return false;
  if (ours.is_unix()) {
    const fs::path path = theirs.path;
    // In a chroot, `..` leads no higher than its root.
    const fs::path inside = ("/" / path).lexically_normal().relative_path();
    return is_same_place(root / (is_chrooted ? inside : path), ours.path);
  }
  const auto is_loopback = [](const std::string& host) {
    return host == "127.0.0.1" || host == "::1";
  };
  return theirs.port == ours.port &&
         (theirs.host == ours.host || ours.host == "0.0.0.0" || ours.host == "::" ||
          (theirs.host == "localhost" && is_loopback(ours.host)) ||
          (ours.host == "localhost" && is_loopback(theirs.host)));
}

bool may_be_proxied(const Settings& settings) {
  return settings.fleet && !settings.process.listen.is_unix();
}

void note_other_milters(std::string_view mta, const std::string& fix, const CheckReport& report) {
  report.warning(fmt::format("{} names other milters, and not this daemon", mta),
                 "none, if one is a proxy in front of the nodes; else " + fix);
}

void check_trust_without_earlier_milter(const Settings& settings, const CheckReport& report) {
  if (settings.parser.trusted_authserv_ids.empty()) return;
  report.problem(
      "trusted_authserv_ids is set, but no milter runs before riddle, so any sender can write "
      "those results",
      "put OpenDKIM before riddle, as riddle-mta(7) shows, or remove trusted_authserv_ids");
}

}  // namespace riddle
