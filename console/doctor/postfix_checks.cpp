#include "console/doctor/postfix_checks.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/files.h"
#include "base/strings.h"
#include "console/doctor/milter_lists.h"
#include "console/doctor/probes.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

// A line of master.cf.
struct Service {
  /// As `smtp/inet`.
  std::string name;
  std::string program;
  bool is_chrooted = false;
  /// Its `-o` options.
  std::map<std::string, std::string, std::less<>> overrides;
};

// `{ inet:a:1, default_action=accept }` is one entry of a list of milters.
std::vector<std::vector<std::string_view>> entries_of(std::string_view list) {
  std::vector<std::vector<std::string_view>> entries;
  while (!list.empty()) {
    const std::string_view plain = list.substr(0, list.find('{'));
    for (const std::string_view word : words_between(plain, " ,\t")) entries.push_back({word});
    list.remove_prefix(plain.size());
    const std::string_view group = list.substr(0, list.find('}'));
    list.remove_prefix(std::min(group.size() + 1, list.size()));
    if (auto words = words_between(group, "{ ,\t="); !words.empty())
      entries.push_back(std::move(words));
  }
  return entries;
}

class PostfixChecks {
 public:
  PostfixChecks(const Settings& settings, std::string folder, const CheckReport& report)
      : settings_(settings),
        ours_(settings.process.listen),
        may_be_proxied_(may_be_proxied(settings)),
        folder_(std::move(folder)),
        report_(report) {}

  /// False if there is no Postfix.
  bool run() {
    if (!ask({"-h", "mail_version"})) return false;
    queue_ = value_of("queue_directory");
    read_services();
    const bool all_have_own_list = std::ranges::none_of(services_, [](const Service& one) {
      return one.program == "smtpd" && !one.overrides.contains("smtpd_milters");
    });
    const bool is_filtered = std::ranges::any_of(services_, [this](const Service& one) {
      return one.program == "smtpd" && place_in_list(one) && why_bypassed(one).empty();
    });
    const bool in_use = (all_have_own_list && is_filtered) ||
                        check_list("smtpd_milters", "smtpd", "mail from the network");
    check_list("non_smtpd_milters", "cleanup", "mail from this machine");
    if (in_use && ours_.is_unix()) check_rights();
    for (const Service& service : services_) check_service(service, is_filtered);
    check_delimiter();
    return true;
  }

 private:
  void read_services() {
    const std::string lines = ask({"-M"}).value_or("");
    for (const std::string_view line : split(lines, '\n')) {
      const auto fields = words_between(line, " ");
      if (fields.size() < 8) continue;
      services_.push_back(
          {fmt::format("{}/{}", fields[0], fields[1]), std::string(fields[7]), fields[4] == "y"});
    }
    const std::string options = ask({"-x", "-P"}).value_or("");
    for (const std::string_view line : split(options, '\n')) {
      const std::string_view key = trim(line.substr(0, line.find('=')));
      const auto service =
          std::ranges::find(services_, key.substr(0, key.rfind('/')), &Service::name);
      if (service == services_.end()) continue;
      service->overrides.emplace(key.substr(key.rfind('/') + 1),
                                 trim(line.substr(line.find('=') + 1)));
    }
  }

  std::string value_in(const Service& service, const std::string& name) const {
    const auto own = service.overrides.find(name);
    return own == service.overrides.end() ? value_of(name) : own->second;
  }

  static std::string list_name(const Service& service) {
    return service.program == "smtpd" ? "smtpd_milters" : "non_smtpd_milters";
  }

  std::optional<std::size_t> place_in_list(const Service& service) const {
    const std::string list = value_in(service, list_name(service));
    const auto entries = entries_of(list);
    const auto ours = std::ranges::find_if(entries, [&](const auto& entry) {
      return leads_to(entry.front(), ours_, queue_, service.is_chrooted);
    });
    return ours == entries.end() ? std::nullopt
                                 : std::optional<std::size_t>(ours - entries.begin());
  }

  // The setting that keeps the service's mail from riddle; empty if there is none.
  std::string why_bypassed(const Service& service) const {
    if (service.program != "cleanup" &&
        contains(value_in(service, "receive_override_options"), "no_milters")) {
      return "receive_override_options has no_milters";
    }
    if (service.program == "smtpd" && !value_in(service, "smtpd_proxy_filter").empty()) {
      return "smtpd_proxy_filter hides headers and body from milters";
    }
    const bool has_own_list =
        service.program != "pickup" && service.overrides.contains(list_name(service));
    return has_own_list && !place_in_list(service) ? "-o " + list_name(service) + " lacks riddle"
                                                   : "";
  }

  void check_service(const Service& service, bool some_mail_is_filtered) {
    const bool takes_smtp = service.program == "smtpd";
    if (!takes_smtp && service.program != "cleanup" && service.program != "pickup") return;
    if (const std::string why = why_bypassed(service); !why.empty()) {
      const std::string finding =
          fmt::format("mail through the service {} is not filtered: {}", service.name, why);
      const std::string fix =
          "mend that in master.cf or main.cf, unless this mail passes riddle elsewhere or is your "
          "users' own";
      const bool is_port_25 = service.name.starts_with("smtp/") ||
                              service.name.starts_with("smtpd/") ||
                              service.name.starts_with("25/") || contains(service.name, ":25/");
      const bool is_grave = takes_smtp && !may_be_proxied_ &&
                            (!some_mail_is_filtered || (is_port_25 && !contains(why, "proxy")));
      return is_grave ? report_.problem(finding, fix) : report_.warning(finding, fix);
    }
    const std::optional<std::size_t> place =
        service.program == "pickup" ? std::nullopt : place_in_list(service);
    if (!place) return;
    if (takes_smtp && place == 0 && told_.insert("trust").second) {
      check_trust_without_earlier_milter(settings_, report_);
    }
    check_default_action(service, *place);
  }

  void check_default_action(const Service& service, std::size_t place) {
    const std::string list = value_in(service, list_name(service));
    const std::vector<std::string_view> entry = entries_of(list)[place];
    const auto key = std::ranges::find(entry, "default_action");
    const bool is_in_entry = key != entry.end() && key + 1 != entry.end();
    const std::string action =
        is_in_entry ? std::string(key[1]) : value_in(service, "milter_default_action");
    std::string fix = command_to_set("milter_default_action", "tempfail");
    if (service.overrides.contains("milter_default_action")) {
      fix = fmt::format("remove -o milter_default_action from {} in master.cf", service.name);
    }
    if (is_in_entry)
      fix = fmt::format("remove default_action={} from {}", action, list_name(service));
    if ((action != "accept" && action != "reject") || !told_.insert(fix).second) return;
    report_.warning(
        fmt::format("while the daemon is down, Postfix {}",
                    action == "accept" ? "delivers mail unfiltered" : "bounces all mail"),
        fix);
  }

  std::optional<std::string> ask(std::vector<std::string> words) const {
    if (!folder_.empty()) words.insert(words.begin(), {"-c", folder_});
    words.insert(words.begin(), "postconf");
    return output_of(words);
  }

  std::string value_of(const std::string& name) const {
    const auto [known, is_new] = values_.try_emplace(name);
    if (is_new) known->second = trim(ask({"-x", "-h", name}).value_or(""));
    return known->second;
  }

  std::string command_to_set(std::string_view name, std::string_view value) const {
    const std::string where = folder_.empty() ? "" : " -c " + folder_;
    return fmt::format("postconf{0} -e '{1}={2}' && postfix{0} reload", where, name, value);
  }

  void check_delimiter() const {
    if (settings_.policies.empty() && settings_.sender_lists.empty()) return;
    const std::string delimiter = value_of("recipient_delimiter");
    if (delimiter == settings_.recipient_delimiter) return;
    report_.warning(fmt::format("Postfix's recipient_delimiter is {} and riddle's {}, so an "
                                "address may miss its user's policy and lists",
                                in_quotes(delimiter), in_quotes(settings_.recipient_delimiter)),
                    fmt::format("set \"recipient_delimiter: '{}'\" in the settings", delimiter));
  }

  bool is_chrooted(std::string_view program) const {
    return std::ranges::any_of(
        services_, [&](const Service& one) { return one.program == program && one.is_chrooted; });
  }

  // Empty if the socket is elsewhere.
  std::string path_in_queue() const {
    const fs::path path = fs::absolute(ours_.path).lexically_proximate(queue_);
    return path.is_absolute() || *path.begin() == ".." ? "" : path.native();
  }

  bool check_list(const std::string& name, std::string_view program, std::string_view mail) const {
    const std::string list = value_of(name);
    const bool chrooted = is_chrooted(program);
    const auto entries = words_between(list, " ,{}");
    const auto named = [&](bool in_chroot) {
      return std::ranges::find_if(entries, [&](std::string_view entry) {
        return leads_to(entry, ours_, queue_, in_chroot);
      });
    };
    if (named(chrooted) != entries.end()) {
      report_.ok(fmt::format("Postfix passes {} to riddle", mail));
      return true;
    }
    const bool in_queue = ours_.is_unix() && !path_in_queue().empty();
    if (ours_.is_unix() && chrooted && !in_queue) {
      report_.problem(
          fmt::format("Postfix's {} is chrooted in {}, and cannot see {}", program, queue_,
                      ours_.path),
          fmt::format("listen on inet:127.0.0.1:8895, or on unix:{}/riddle/milter.sock", queue_));
      return false;
    }
    const std::string entry =
        in_queue
            ? "unix:" + path_in_queue()
            : (ours_.is_unix() ? "unix:" + fs::absolute(ours_.path).native() : to_string(ours_));
    if (const auto outside = named(false); outside != entries.end()) {
      const std::string mended =
          std::string(list).replace(outside->data() - list.data(), outside->size(), entry);
      report_.problem(fmt::format("Postfix's {} is chrooted, and cannot see {}", program, *outside),
                      command_to_set(name, mended));
      return false;
    }
    const std::string finding = fmt::format("{} lacks riddle, so {} is not filtered", name, mail);
    const std::string fix = command_to_set(name, list.empty() ? entry : list + ", " + entry);
    if (may_be_proxied_ && !list.empty()) {
      note_other_milters(name, fix, report_);
    } else {
      program == "smtpd" ? report_.problem(finding, fix) : report_.warning(finding, fix);
    }
    return false;
  }

  void check_rights() const {
    if (is_missing(ours_.path)) return;
    const User owner = find_user(value_of("mail_owner"));
    const std::string path =
        path_in_queue().empty() ? fs::absolute(ours_.path).native() : path_in_queue();
    const std::optional<std::string> denied = first_denied(owner, queue_, {path}, W_OK);
    if (!denied) {
      report_.warning("only root can tell whether Postfix may use the socket", "run this as root");
    } else if (denied->empty()) {
      report_.ok(fmt::format("the user {} may use the socket", owner.name));
    } else {
      report_.problem(
          fmt::format("the user {} may not use {}", owner.name, ours_.path),
          fmt::format("chgrp {0} {1} && chmod 2750 {1}; set \"socket: {{mode: 0660}}\", "
                      "and restart the daemon",
                      owner.name, fs::absolute(ours_.path).parent_path().native()));
    }
  }

  const Settings& settings_;
  const SocketAddress& ours_;
  bool may_be_proxied_;
  std::string folder_;
  const CheckReport& report_;
  std::string queue_;
  std::vector<Service> services_;
  mutable std::map<std::string, std::string> values_;
  /// What several services may have in common is said once.
  std::set<std::string> told_;
};

}  // namespace

bool check_postfix(const Settings& settings, const std::string& folder, const CheckReport& report) {
  return PostfixChecks(settings, folder, report).run();
}

}  // namespace riddle
