#include "store/fleet/publish.h"

#include <algorithm>
#include <chrono>

#include "base/yaml/yaml.h"
#include "store/fleet/fleet_store.h"

namespace riddle {
namespace {

// What cannot be read is about to be replaced.
PublishedRules held_by(FleetStore& store) {
  try {
    return store.published_rules();
  } catch (const UnreadableRecord&) {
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
  const PublishedRules held = held_by(store);
  // Redis may have been emptied, or restored from an old copy. The numbers go on all the same.
  std::uint64_t highest =
      std::max(read_last_publication(settings.state).number, held.publication.number);
  for (const NodeReport& node : store.nodes()) highest = std::max(highest, node.publication);
  if (held.is_whole() && held.rules == rules && held.publication.number == highest) {
    return {held.publication, false};
  }

  publication.number = highest + 1;
  store.publish(publication, rules);
  write_last_publication(lock, settings.state, publication);
  return {publication, true};
}

}  // namespace riddle
