#include "console/views/job_view.h"

#include <fmt/core.h>

#include "console/views/wording.h"

namespace riddle::web {
namespace {

View counts_row(const std::string& name, const View& counts, bool is_labelled) {
  View row = {
      {"name", name}, {"is_labelled", is_labelled}, {"has_broken", counts.at("broken") != 0}};
  for (const auto& count : counts.items()) row[count.key()] = grouped(count.value());
  return row;
}

View example_row(View example) {
  example["changes"] = example.at("old") != example.at("new");
  const bool is_kept = example.at("truth").get<std::string>().empty();
  example["id"] = is_kept ? example.at("source") : View();
  for (const char* side : {"old", "new"}) {
    const View was = example.at(side);
    example[side] = {{"label", label_badge(was.at("label").get<std::string>())},
                     {"outcome", action_badge(was.at("action").get<std::string>())}};
  }
  return example;
}

}  // namespace

View job_view(const JobState& job) {
  const std::vector<std::string> remarks = job.remarks();
  return {{"is_running", job.is_running},
          {"author", job.author},
          {"since", ago(job.started)},
          {"remarks", remarks},
          {"has_remarks", !remarks.empty()}};
}

View backtest_view(const JobState& job) {
  View view = job_view(job);
  const View found = job.json();
  view["has_failed"] = !job.is_running && found.is_null();
  view["is_measurement"] = !job.context["label"].empty();
  if (job.is_running || found.is_null()) return view;
  View result = {
      {"rows", View::array({counts_row("Kept in the journal", found.at("kept"), false)})}};
  std::size_t broken = 0;
  std::size_t labelled = 0;
  std::size_t triggered = 0;
  for (const auto& label : found.at("labelled").items()) {
    result["rows"].push_back(counts_row("Labelled " + label.key(), label.value(), true));
    broken += label.value().at("broken").get<std::size_t>();
    labelled += label.value().at("messages").get<std::size_t>();
    triggered += label.value().at("triggered").get<std::size_t>();
  }
  result["accuracy"] = nullptr;
  // The label that the rule speaks for.
  if (const std::string& side = job.context["label"]; triggered > 0 && !side.empty()) {
    const std::size_t right =
        found.at("labelled").value(side, View::object()).value("triggered", 0U);
    result["accuracy"] =
        fmt::format("{:.1f}% accurate: {} of the {} that it covers are {}.",
                    100 * static_cast<double>(right) / static_cast<double>(triggered),
                    grouped(right), counted(triggered, "labelled message"), side);
  }
  for (const View& example : found.at("examples"))
    result["examples"].push_back(example_row(example));
  result.update({{"has_examples", !found.at("examples").empty()},
                 {"has_labelled", labelled > 0},
                 {"wrongs", broken == 0 ? "" : counted(broken, "labelled message")}});
  view["result"] = std::move(result);
  return view;
}

}  // namespace riddle::web
