#include "store/generations/history.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/clock.h"
#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxMegabytes = 64;

Generation read_generation(const std::string& path) {
  Generation generation;
  decode_record(read_file(path, kMaxMegabytes), path, [&](const Record& record) {
    const Record& trial = record.at("trial");
    generation = {record.at("generation"),
                  record.at("created"),
                  record.at("origin"),
                  record.at("checksum"),
                  record.at("replaced"),
                  record.at("trained_until"),
                  record.at("rules"),
                  record.at("mailbox_sizes"),
                  record.at("label_sizes"),
                  record.at("learned_from"),
                  {trial.at("messages"), trial.at("errors"), trial.at("ham"), trial.at("ham_lost"),
                   trial.at("spam"), trial.at("spam_missed")},
                  record.value("vetoed", std::vector<std::string>())};
  });
  return generation;
}

}  // namespace

Record to_record(const ErrorCounts& figures) {
  return {{"messages", figures.messages}, {"errors", figures.errors},
          {"ham", figures.ham},           {"ham_lost", figures.ham_lost},
          {"spam", figures.spam},         {"spam_missed", figures.spam_missed}};
}

Record to_record(const Generation& generation) {
  return {{"generation", generation.number},
          {"created", generation.created},
          {"origin", generation.origin},
          {"checksum", generation.checksum},
          {"replaced", generation.replaced},
          {"trained_until", generation.trained_until},
          {"rules", generation.rules},
          {"mailbox_sizes", generation.mailbox_sizes},
          {"label_sizes", generation.label_sizes},
          {"learned_from", generation.learned_from},
          {"trial", to_record(generation.trial)},
          {"vetoed", generation.vetoed}};
}

History::History(const std::string& state_folder, std::string output)
    : folder_(fs::path(state_folder) / "generations"),
      output_(std::move(output)),
      hold_path_(fs::path(state_folder) / "hold.json") {
  if (is_missing(folder_)) return;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder_, error)) {
    const fs::path& path = entry.path();
    const std::optional<double> number = parse_number(path.stem().native());
    if (path.extension() != ".json" || !number ||
        !std::ranges::all_of(path.stem().native(), is_digit))
      continue;
    last_number_ = std::max(last_number_, static_cast<std::uint64_t>(std::min(*number, 1e15)));
    try {
      generations_.push_back(read_generation(path));
    } catch (const DamagedRecord& damage) {
      warnings_.push_back(fmt::format("{}; that generation is passed over", damage.what()));
    }
  }
  if (error) fail_system(folder_, "cannot read", error);
  std::ranges::sort(generations_, {}, &Generation::number);
}

const Generation* History::find(std::uint64_t number) const {
  const auto found = std::ranges::find(generations_, number, &Generation::number);
  return found == generations_.end() ? nullptr : &*found;
}

const Generation* History::current() const {
  if (is_missing(output_)) return nullptr;
  const std::string checksum = checksum_of(read_file(output_, kMaxMegabytes));
  const auto found = std::ranges::find(generations_.rbegin(), generations_.rend(), checksum,
                                       &Generation::checksum);
  return found == generations_.rend() ? nullptr : &*found;
}

bool History::is_nothing_learned() const {
  return is_missing(output_) || read_file(output_, kMaxMegabytes) == kNoLearnedRules;
}

std::string History::text_of(const Generation& generation) const {
  const std::string path = path_of(generation.number, "yaml");
  std::string text = read_file(path, kMaxMegabytes);
  if (checksum_of(text) != generation.checksum) {
    fail_at(path, "it has been changed or damaged since it was stored");
  }
  return text;
}

void History::adopt_current(const StateLock& /*lock*/) {
  if (is_missing(output_) || current() != nullptr) return;
  add(read_file(output_, kMaxMegabytes),
      {.origin = "found",
       .replaced = generations_.empty() ? 0 : generations_.back().number,
       .trained_until = written_at(output_)});
}

const Generation& History::empty_generation(const StateLock& /*lock*/) {
  const Generation* running = current();
  if (running != nullptr && is_nothing_learned()) return *running;
  add(std::string(kNoLearnedRules),
      {.origin = "empty", .replaced = running == nullptr ? 0 : running->number});
  return generations_.back();
}

Generation History::install(const StateLock& lock, const std::string& text, Generation generation,
                            std::size_t keep) {
  adopt_current(lock);
  const Generation* running = current();
  generation.replaced = running == nullptr ? 0 : running->number;
  // Stored first: after a crash in between, the history has a generation that never ran.
  add(text, std::move(generation));
  Generation installed = generations_.back();
  try {
    restore(lock, installed);
  } catch (const Error&) {
    remove(installed.number);
    throw;
  }
  while (generations_.size() > keep) {
    const auto marked = std::ranges::count(generations_, kMarkedOrigin, &Generation::origin);
    const auto claim_to_stay = [&](const Generation& one) {
      return std::pair(one.number == installed.number || one.number == installed.replaced,
                       one.origin != kMarkedOrigin || std::cmp_less_equal(marked, keep / 2));
    };
    remove(std::ranges::min_element(generations_, {}, claim_to_stay)->number);
  }
  return installed;
}

void History::restore(const StateLock& /*lock*/, const Generation& generation) {
  remove_drafts_of(output_);
  replace_file(output_, text_of(generation), kPrivateFileMode);
}

std::string describe(const Hold& hold) {
  if (hold.generation == 0) return "a rollback holds";
  return fmt::format("the rollback to generation {}, of {}, holds", hold.generation,
                     local_time(hold.since));
}

std::optional<Hold> History::hold() const {
  if (is_missing(hold_path_)) return std::nullopt;
  Hold hold;
  try {
    decode_record(read_file(hold_path_, 1), hold_path_, [&](const Record& record) {
      hold = {record.at("since"), record.at("generation")};
    });
  } catch (const DamagedRecord&) {
    // That it is there says enough.
    return Hold{};
  }
  return hold;
}

void History::hold_at(const StateLock& /*lock*/, const Generation& generation) {
  remove_drafts_of(hold_path_);
  replace_file(hold_path_,
               encode_record({{"since", std::time(nullptr)}, {"generation", generation.number}}),
               kPrivateFileMode);
}

void History::lift_hold(const StateLock& /*lock*/) {
  if (::unlink(hold_path_.c_str()) != 0 && errno != ENOENT) fail_errno(hold_path_, "cannot remove");
}

std::string History::path_of(std::uint64_t number, std::string_view extension) const {
  return fmt::format("{}/{}.{}", folder_, number, extension);
}

// The record is written last and removed first, so each one has its rules.
void History::add(const std::string& text, Generation generation) {
  generation.number = ++last_number_;
  generation.created = std::time(nullptr);
  generation.checksum = checksum_of(text);
  make_private_folder(folder_);
  for (const auto& [extension, content] :
       {std::pair{"yaml", text}, {"json", encode_record(to_record(generation))}}) {
    remove_drafts_of(path_of(generation.number, extension));
    replace_file(path_of(generation.number, extension), content, kPrivateFileMode);
  }
  generations_.push_back(std::move(generation));
}

void History::remove(std::uint64_t number) {
  for (const char* extension : {"json", "yaml"}) ::unlink(path_of(number, extension).c_str());
  std::erase_if(generations_, [&](const Generation& one) { return one.number == number; });
}

}  // namespace riddle
