// The second front end: libmilter's callbacks, passed on to a Transaction.
#include <sys/socket.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "base/error.h"
#include "daemon/decide/transaction.h"
#include "daemon/milter/engine.h"
#include "daemon/milter/negotiation.h"

namespace riddle {
namespace {

// libmilter drops a connection for a larger packet. Smaller ones get `on_limit` here.
constexpr std::size_t kLargestPacket = 64 << 20;

// libmilter gives callbacks no context of ours, and its threads cannot be waited for. They reach
// the site only through this, which the engine empties when it ends.
struct CallbackContext {
  std::shared_mutex mutex;
  Site* site = nullptr;
  Log* log = nullptr;
  std::atomic<bool> listening = false;
};
CallbackContext callbacks;
thread_local bool is_libmilters_listener = false;

// libmilter's arguments are not const.
char* c_string(const std::string& text) { return const_cast<char*>(text.c_str()); }

Client to_client(const char* name, const sockaddr* address) {
  Client client{.name = name};
  if (address == nullptr || address->sa_family == AF_UNIX) return client;
  const SocketAddress from = to_socket_address(address);
  client.address = from.host;
  client.port = from.port;
  return client;
}

struct Session {
  Session(SMFICTX* its_context, Site& site)
      : context(its_context), transaction(site), tested(macros_tested(*site.config.get())) {
    transaction.on_wake([this] {
      const std::scoped_lock lock(mutex);
      is_woken = true;
      woken.notify_one();
    });
  }

  // libmilter has no way to answer later, and starts another thread when it needs one.
  Response wait_out(Response response) {
    for (; response.kind == Response::Kind::wait; response = transaction.resume()) {
      const auto end = transaction.end_of_pause();
      std::unique_lock lock(mutex);
      woken.wait_until(lock, end, [this] { return std::exchange(is_woken, false); });
    }
    return response;
  }

  // libmilter keeps the macros, and gives them out only by name.
  void pass_macro(const std::string& name) {
    if (const char* value = smfi_getsymval(context, c_string(name))) transaction.macro(name, value);
  }

  void pass_tested_macros() {
    for (const std::string& name : tested) pass_macro(name);
  }

  // `size` is that of the arguments; the command is one byte more.
  bool fits_in_a_packet(std::size_t size) {
    if (size < transaction.limits().packet_bytes) return true;
    transaction.exceed_packet_limit();
    return false;
  }

  int apply(const Edit& edit) const {
    const std::string value = ((steps & SMFIP_HDR_LEADSPC) != 0 ? " " : "") + edit.value;
    const auto index = static_cast<int>(edit.index);
    switch (edit.kind) {
      case Edit::Kind::add_header:
        return smfi_addheader(context, c_string(edit.name), c_string(value));
      case Edit::Kind::prepend_header:
        return smfi_insheader(context, 0, c_string(edit.name), c_string(value));
      case Edit::Kind::change_header:
        return smfi_chgheader(context, c_string(edit.name), index, c_string(value));
      case Edit::Kind::remove_header:
        return smfi_chgheader(context, c_string(edit.name), index, nullptr);
      case Edit::Kind::add_recipient:
        return smfi_addrcpt(context, c_string(edit.value));
      case Edit::Kind::remove_recipient:
        return smfi_delrcpt(context, c_string(edit.value));
      case Edit::Kind::quarantine:
        break;
    }
    return smfi_quarantine(context, c_string(edit.value));
  }

  sfsistat answer(const Response& response) const {
    for (const Edit& edit : response.edits) {
      if (is_allowed(edit.kind, actions) && apply(edit) != MI_SUCCESS) {
        fail("libmilter could not change the message");
      }
    }
    if (response.kind == Response::Kind::refuse) {
      const auto& [code, enhanced_code, text] = response.reply;
      smfi_setreply(context, c_string(code), c_string(enhanced_code),
                    c_string(escape_percent(text)));
      return code.starts_with('5') ? SMFIS_REJECT : SMFIS_TEMPFAIL;
    }
    if (response.kind == Response::Kind::discard) return SMFIS_DISCARD;
    const bool skips = response.kind == Response::Kind::skip_body && (steps & SMFIP_SKIP) != 0;
    return skips ? SMFIS_SKIP : SMFIS_CONTINUE;
  }

  SMFICTX* context;
  std::mutex mutex;
  std::condition_variable woken;
  bool is_woken = false;
  Transaction transaction;
  std::vector<std::string> tested;
  std::uint32_t actions = kActionsWanted;
  std::uint32_t steps = kStepsWanted;
};

// Runs a callback on the connection's session. No exception may pass through libmilter.
template <class Step>
sfsistat with_session(SMFICTX* context, const Step& step) noexcept {
  const std::shared_lock lock(callbacks.mutex);
  if (callbacks.site == nullptr) return SMFIS_TEMPFAIL;
  try {
    if (smfi_getpriv(context) == nullptr)
      smfi_setpriv(context, new Session(context, *callbacks.site));
    Session& session = *static_cast<Session*>(smfi_getpriv(context));
    return session.answer(session.wait_out(step(session)));
  } catch (const std::exception& error) {
    callbacks.log->note(Log::Level::error, fmt::format("a connection failed: {}", error.what()));
    return SMFIS_TEMPFAIL;
  }
}

using Flags = unsigned long;

sfsistat on_negotiate(SMFICTX* context, Flags actions, Flags steps, Flags /*unused*/,
                      Flags /*unused*/, Flags* actions_taken, Flags* steps_taken, Flags* /*unused*/,
                      Flags* /*unused*/) {
  return with_session(context, [&](Session& session) {
    *actions_taken = session.actions &= static_cast<std::uint32_t>(actions);
    *steps_taken = session.steps &= static_cast<std::uint32_t>(steps);
    if ((actions & SMFIF_SETSYMLIST) == 0) return Response();
    for (const auto& [stage, names] : macros_wanted(*callbacks.site->config.get())) {
      smfi_setsymlist(context, stage, c_string(names));
    }
    return Response();
  });
}

sfsistat on_connect(SMFICTX* context, char* name, sockaddr* address) {
  return with_session(context, [&](Session& session) {
    session.pass_tested_macros();
    return session.transaction.connect(to_client(name, address));
  });
}

sfsistat on_helo(SMFICTX* context, char* name) {
  return with_session(context, [&](Session& session) {
    session.pass_tested_macros();
    return session.transaction.helo(name);
  });
}

sfsistat on_mail(SMFICTX* context, char** arguments) {
  return with_session(context, [&](Session& session) {
    session.pass_macro("i");
    session.pass_macro("{auth_authen}");
    session.pass_tested_macros();
    return session.transaction.mail(*arguments == nullptr ? "" : *arguments);
  });
}

sfsistat on_recipient(SMFICTX* context, char** arguments) {
  return with_session(context, [&](Session& session) {
    session.pass_tested_macros();
    return session.transaction.recipient(*arguments == nullptr ? "" : *arguments);
  });
}

sfsistat on_data(SMFICTX* context) {
  return with_session(context, [](Session& session) {
    session.pass_macro("i");
    return session.transaction.data();
  });
}

// libmilter answers for us where the MTA wants a reply to each header.
sfsistat on_header(SMFICTX* context, char* name, char* value) {
  with_session(context, [&](Session& session) {
    const std::string_view space = (session.steps & SMFIP_HDR_LEADSPC) != 0 ? "" : " ";
    if (session.fits_in_a_packet(std::strlen(name) + std::strlen(value) + 2)) {
      session.transaction.header(name, std::string(space) + value);
    }
    return Response();
  });
  return SMFIS_NOREPLY;
}

sfsistat on_end_of_headers(SMFICTX* context) {
  return with_session(context,
                      [](Session& session) { return session.transaction.end_of_headers(); });
}

sfsistat on_body(SMFICTX* context, unsigned char* chunk, std::size_t size) {
  return with_session(context, [&](Session& session) {
    while (session.transaction.is_ahead_of_journal()) std::this_thread::sleep_for(kPauseForJournal);
    return session.transaction.body(
        {reinterpret_cast<char*>(chunk), session.fits_in_a_packet(size) ? size : 0});
  });
}

sfsistat on_end_of_message(SMFICTX* context) {
  return with_session(context, [](Session& session) {
    session.pass_macro("i");
    return session.transaction.end_of_message();
  });
}

sfsistat on_abort(SMFICTX* context) {
  return with_session(context, [](Session& session) {
    session.transaction.abort();
    return Response();
  });
}

sfsistat on_close(SMFICTX* context) {
  const std::shared_lock lock(callbacks.mutex);
  if (callbacks.site == nullptr) return SMFIS_CONTINUE;
  delete static_cast<Session*>(smfi_getpriv(context));
  smfi_setpriv(context, nullptr);
  return SMFIS_CONTINUE;
}

class LibmilterEngine : public Engine {
 public:
  LibmilterEngine(const Listener& listener, Site& site, Log& log) {
    const smfiDesc filter{.xxfi_name = const_cast<char*>("riddle"),
                          .xxfi_version = SMFI_VERSION,
                          .xxfi_flags = kActionsWanted,
                          .xxfi_connect = on_connect,
                          .xxfi_helo = on_helo,
                          .xxfi_envfrom = on_mail,
                          .xxfi_envrcpt = on_recipient,
                          .xxfi_header = on_header,
                          .xxfi_eoh = on_end_of_headers,
                          .xxfi_body = on_body,
                          .xxfi_eom = on_end_of_message,
                          .xxfi_abort = on_abort,
                          .xxfi_close = on_close,
                          .xxfi_data = on_data,
                          .xxfi_negotiate = on_negotiate};
    smfi_setmaxdatasize(kLargestPacket);
    smfi_setbacklog(SOMAXCONN);
    smfi_settimeout(static_cast<int>(site.config.get()->settings.limits.idle.count()));
    const std::string socket = fmt::format("fd:{}", ::dup(listener.descriptor()));
    if (smfi_register(filter) != MI_SUCCESS || smfi_setconn(c_string(socket)) != MI_SUCCESS ||
        smfi_opensocket(false) != MI_SUCCESS) {
      fail("this libmilter does not take an open socket, as Debian's does; use \"engine: asio\"");
    }
    callbacks.site = &site;
    callbacks.log = &log;
    callbacks.listening = true;
    // smfi_stop takes up to five seconds, so the thread is left to end with the process.
    std::thread([] {
      is_libmilters_listener = true;
      smfi_main();
      callbacks.listening = false;
    }).detach();
  }

  ~LibmilterEngine() override {
    const std::scoped_lock lock(callbacks.mutex);
    callbacks.site = nullptr;
  }

  bool is_alive(std::chrono::milliseconds /*timeout*/) override { return callbacks.listening; }
};

}  // namespace

std::unique_ptr<Engine> start_libmilter_engine(const Listener& listener, Site& site, Log& log) {
  return std::make_unique<LibmilterEngine>(listener, site, log);
}

}  // namespace riddle

// These two stand in for the C library's, to change what libmilter does.

// Its signal thread would take SIGHUP and SIGTERM, and stop the filter with no drain.
extern "C" int sigwait(const sigset_t* /*signals*/, int* /*taken*/) {
  while (true) ::pause();
}

// Its listener tries again at once when descriptors have run out.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" int accept(int listener, sockaddr* address, socklen_t* size) {
  using riddle::callbacks;
  const int client = ::accept4(listener, address, size, SOCK_CLOEXEC);
  const int error = errno;
  const bool passes_by_itself = error == EAGAIN || error == ECONNABORTED || error == EINTR;
  if (client >= 0 || passes_by_itself || !riddle::is_libmilters_listener) return client;
  if (const std::shared_lock lock(callbacks.mutex); callbacks.site != nullptr) {
    callbacks.log->complain(riddle::accept_failure(error));
  }
  std::this_thread::sleep_for(riddle::kAcceptPause);
  errno = error;
  return client;
}
