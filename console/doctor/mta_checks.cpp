#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"
#include "console/doctor/checks.h"
#include "console/doctor/probes.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSendmailFile = "/etc/mail/sendmail.cf";

std::vector<std::string_view> words_between(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) words.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return words;
}

// Whether an MTA that connects to `spelled` reaches `ours`. Its unix sockets lie under `root`.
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

class PostfixChecks {
 public:
  PostfixChecks(const Settings& settings, std::string folder, const CheckReport& report)
      : ours_(settings.process.listen),
        may_be_proxied_(may_be_proxied(settings)),
        folder_(std::move(folder)),
        report_(report) {}

  /// False if there is no Postfix.
  bool run() {
    if (!ask({"-h", "mail_version"})) return false;
    queue_ = value_of("queue_directory");
    const bool in_use = check_list("smtpd_milters", "smtpd", "mail from the network");
    check_list("non_smtpd_milters", "cleanup", "mail from this machine");
    if (in_use && ours_.is_unix()) check_rights();
    if (value_of("milter_default_action") == "accept") {
      report_.warning("while the daemon is down, Postfix delivers mail unfiltered",
                      command_to_set("milter_default_action", "tempfail"));
    }
    return true;
  }

 private:
  std::optional<std::string> ask(std::vector<std::string> words) const {
    if (!folder_.empty()) words.insert(words.begin(), {"-c", folder_});
    words.insert(words.begin(), "postconf");
    return output_of(std::move(words));
  }

  std::string value_of(const std::string& name) const {
    return std::string(trim(ask({"-x", "-h", name}).value_or("")));
  }

  std::string command_to_set(std::string_view name, std::string_view value) const {
    const std::string where = folder_.empty() ? "" : " -c " + folder_;
    return fmt::format("postconf{0} -e '{1}={2}' && postfix{0} reload", where, name, value);
  }

  bool is_chrooted(std::string_view program) const {
    const std::string services = ask({"-M"}).value_or("");
    return std::ranges::any_of(split(services, '\n'), [&](std::string_view line) {
      const auto fields = words_between(line, " ");
      return fields.size() > 7 && fields[7] == program && fields[4] == "y";
    });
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
    const std::optional<bool> allowed = may_access(owner, queue_, path, W_OK);
    if (!allowed) {
      report_.warning("only root can tell whether Postfix may use the socket", "run this as root");
    } else if (*allowed) {
      report_.ok(fmt::format("the user {} may use the socket", owner.name));
    } else {
      report_.problem(
          fmt::format("the user {} may not use {}", owner.name, ours_.path),
          fmt::format("chgrp {0} {1} && chmod 2750 {1}; set \"socket: {{mode: 0660}}\", "
                      "and restart the daemon",
                      owner.name, fs::absolute(ours_.path).parent_path().native()));
    }
  }

  const SocketAddress& ours_;
  bool may_be_proxied_;
  std::string folder_;
  const CheckReport& report_;
  std::string queue_;
};

void check_sendmail(const Settings& settings, const std::string& file, const CheckReport& report) {
  const SocketAddress& ours = settings.process.listen;
  const std::string text = read_file(file, 16);
  std::vector<std::string_view> in_use;
  std::vector<std::string_view> ours_defined;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("O InputMailFilters=")) in_use = words_between(line, "=, ");
    if (!line.starts_with('X')) continue;
    const auto fields = words_between(line.substr(1), ", \t");
    const auto is_ours = [&](std::string_view field) {
      return field.starts_with("S=") && leads_to(field.substr(2), ours, "/", false);
    };
    if (std::ranges::any_of(fields, is_ours)) ours_defined = fields;
  }
  const std::string fix = fmt::format(
      "put INPUT_MAIL_FILTER(`riddle', `S={}, F=T') in sendmail.mc, run make -C /etc/mail, and "
      "restart Sendmail",
      ours.is_unix() ? to_string(ours) : fmt::format("inet:{}@{}", ours.port, ours.host));
  if (ours_defined.empty() || std::ranges::count(in_use, ours_defined.front()) == 0) {
    if (may_be_proxied(settings) && !in_use.empty()) return note_other_milters(file, fix, report);
    report.problem(file + " does not pass mail to riddle", fix);
    return;
  }
  report.ok("Sendmail passes mail to riddle");
  if (std::ranges::count(ours_defined, "F=T") == 0) {
    report.warning("while the daemon is down, Sendmail does not ask senders to try again", fix);
  }
}

}  // namespace

void check_mta(const Settings& settings, const MtaPlaces& places, const CheckReport& report) {
  if (!places.sendmail_file.empty()) return check_sendmail(settings, places.sendmail_file, report);
  if (PostfixChecks(settings, places.postfix_folder, report).run()) return;
  if (!places.postfix_folder.empty()) fail("there is no postconf on the PATH");
  if (const std::string file(kSendmailFile); !is_missing(file))
    return check_sendmail(settings, file, report);
  report.warning("this machine has neither Postfix nor Sendmail",
                 "none, if the MTA is on another; else apt install postfix");
}

}  // namespace riddle
