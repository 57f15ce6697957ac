#include "daemon/serve.h"

#include "cli/options/options.h"

namespace riddle {
namespace {

class Serve : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    arguments.add({"-l,--listen", "SOCKET",
                   "inet:HOST:PORT, inet:PORT@HOST or unix:PATH (inet:127.0.0.1:8895)"},
                  false, [this](const std::string& text) { listen_ = parse_socket_address(text); });
    arguments.choice({"--engine", "NAME", "The milter front end: asio or libmilter (asio)"},
                     "engine", kEngineNames, engine_);
    arguments.count({"-j,--threads", "N", "Use this many threads (all cores)"}, 1, 1024, threads_);
    arguments.flag("--dry-run", "Only log and tag, whatever the actions", dry_run_);
    arguments.examples(
        "  riddle serve --config riddle.yaml\n"
        "  riddle serve --rules learned.yaml --listen inet:127.0.0.1:8895\n\n"
        "Changed files are loaded within a second, and on SIGHUP. SIGTERM lets open messages "
        "finish.");
  }

  int run() override {
    serve({site_.settings_path(), [this](Settings& settings) {
             site_.adjust(settings);
             if (listen_) settings.process.listen = *listen_;
             if (engine_) settings.process.engine = *engine_;
             if (threads_ > 0) settings.process.threads = threads_;
             settings.dry_run |= dry_run_;
           }});
    return kSuccess;
  }

 private:
  SiteOptions site_;
  std::optional<SocketAddress> listen_;
  std::optional<EngineKind> engine_;
  std::size_t threads_ = 0;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> make_serve() { return std::make_unique<Serve>(); }

}  // namespace riddle
