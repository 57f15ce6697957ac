#include "store/fleet/publish.h"

#include <algorithm>
#include <chrono>

#include "base/yaml/yaml.h"
#include "store/fleet/fleet_store.h"

namespace riddle {
namespace {

// What is broken is about to be replaced, so only a failed connection matters.
template <class Read>
Publication unless_broken(Read read) {
  try {
    return read();
  } catch (const RedisError&) {
    throw;
  } catch (const Error&) {
    return {};
  }
}

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

PublishResult publish(const StateLock& lock, const Settings& settings, const FleetSettings& fleet) {
  const std::string& path = settings.retrain.output;
  const std::string rules = read_text_file(path, kMaxYamlMegabytes);
  Publication publication{0, checksum_of(rules), seconds_now(), count_working_rules(rules, path)};

  FleetStore store(fleet);
  // Redis may have been emptied, or restored from an old copy. The numbers go on all the same.
  std::uint64_t highest = std::max(read_last_publication(settings.state).number,
                                   unless_broken([&] { return store.publication(); }).number);
  for (const NodeReport& node : store.nodes()) highest = std::max(highest, node.publication);
  const Publication held = unless_broken([&] { return store.published_rules().publication; });
  if (held.checksum == publication.checksum && held.number == highest) return {held, false};

  publication.number = highest + 1;
  store.publish(publication, rules);
  write_last_publication(lock, settings.state, publication);
  return {publication, true};
}

}  // namespace riddle
