#include "console/console.h"

#include <malloc.h>

#include <csignal>

#include "console/http/server.h"
#include "console/pages/routes.h"
#include "daemon/observe/log.h"
#include "daemon/systemd.h"
#include "store/console/database.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

// Else each thread would keep the memory of the largest message that it has shown.
void give_large_blocks_back() {
  constexpr int kLargeBlock = 256 << 10;
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
  ::mallopt(M_MMAP_THRESHOLD, kLargeBlock);
  ::mallopt(M_ARENA_MAX, 1);
  // NOLINTEND(concurrency-mt-unsafe)
}

web::Response respond_or_apologise(web::Console& console, web::Request& request, Log& log) {
  web::Response response;
  try {
    response = web::respond(console, request);
  } catch (const std::exception& error) {
    log.complain(fmt::format("{} {} failed: {}", request.method, request.path(), error.what()));
    response = {500,
                "The console has failed, but mail is not affected. Its log says why: "
                "journalctl -u riddle-console\n",
                {{"Content-Type", "text/plain; charset=utf-8"}}};
  }
  web::add_security_headers(response);
  return response;
}

}  // namespace

void serve_console(const Settings& settings,
                   const std::function<void(const SocketAddress&)>& ready) {
  std::signal(SIGPIPE, SIG_IGN);
  give_large_blocks_back();
  const Listener listener(settings.console->listen);
  if (const std::optional<User> owner = make_state_folder(settings.state, settings.process.user))
    become(*owner);
  open_console_database(settings);
  Log log(settings.process.log);
  web::Console console(settings,
                       [&](const std::string& line) { log.note(Log::Level::info, line); });
  web::serve_http(
      listener,
      {.body_limit = [&](const web::Request& request) { return web::body_limit(console, request); },
       .respond =
           [&](web::Request& request) { return respond_or_apologise(console, request, log); },
       .complain = [&](std::string_view fault) { log.complain(fault); },
       .ready =
           [&] {
             const std::string status =
                 "the console is listening on " + to_string(listener.address());
             log.note(Log::Level::info, status);
             notify_ready(status);
             ready(listener.address());
           }});
}

}  // namespace riddle
