#include "console/console.h"

#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "console/pages/routes.h"

namespace riddle {
namespace {

class ConsoleCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.flag("--routes", "List the routes and who may use each, and serve nothing",
                   lists_routes_);
    arguments.flag("--json", "Print the address, or the routes, as JSON", json_);
    arguments.examples(
        "  riddle account add alice --role admin\n"
        "  riddle console --config riddle.yaml\n\n"
        "It runs in the foreground until SIGTERM. The settings must have \"console\".");
  }

  int run() override {
    if (lists_routes_) return list_routes();
    const Settings settings = load_settings(config_.path());
    if (!settings.console) fail_at(settings.path, "the console is off; {}", kWayToConsole);
    serve_console(settings, [this](const SocketAddress& address) {
      Json json = {{"listen", to_string(address)}, {"url", nullptr}};
      if (!address.is_unix()) {
        const std::string host =
            contains(address.host, ":") ? "[" + address.host + "]" : address.host;
        json["url"] = fmt::format("http://{}:{}/", host, address.port);
      }
      print(json_ ? json_line(json)
                  : json[address.is_unix() ? "listen" : "url"].get<std::string>() + "\n");
      finish_output();
    });
    return kSuccess;
  }

 private:
  int list_routes() const {
    std::vector<std::vector<std::string>> rows;
    for (const web::Route& route : web::routes()) {
      const std::string role(web::kAccessNames[static_cast<std::size_t>(route.access)]);
      rows.push_back({std::string(route.method), std::string(route.path), role});
      if (json_) print(json_line({{"method", route.method}, {"path", route.path}, {"role", role}}));
    }
    if (!json_) print(table(rows));
    return kSuccess;
  }

  ConfigOption config_;
  bool lists_routes_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_console() { return std::make_unique<ConsoleCommand>(); }

}  // namespace riddle
