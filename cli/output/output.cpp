#include "cli/output/output.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/strings.h"
#include "cli/command.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxNamed = 20;
constexpr std::chrono::milliseconds kBetweenUpdates{100};

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

// Replaces the progress line; empty text wipes it.
void set_status_line(std::string_view text) {
  static const bool kOnTerminal = ::isatty(STDERR_FILENO) != 0;
  static bool shown = false;
  if (!kOnTerminal || (!shown && text.empty())) return;
  write_error_stream(fmt::format("\r\x1b[K{}", text));
  shown = !text.empty();
}

void tell_of_each(const std::vector<std::string>& lines, std::string_view suffix) {
  for (std::size_t i = 0; i < std::min(lines.size(), kMaxNamed); ++i) {
    tell(fmt::format("  {}{}", printable(lines[i]), suffix));
  }
  if (lines.size() > kMaxNamed) tell(fmt::format("  and {} more", lines.size() - kMaxNamed));
}

}  // namespace

void print(std::string_view result) {
  static const bool kOnTerminal = ::isatty(STDOUT_FILENO) != 0;
  if (kOnTerminal) set_status_line("");
  std::fwrite(result.data(), 1, result.size(), stdout);
}

void finish_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_errno("stdout", "cannot write");
}

void tell(std::string_view message) {
  set_status_line("");
  std::fflush(stdout);
  for (const std::string_view line : split(message, '\n'))
    write_error_stream(printable(line) + "\n");
}

int tell_of_skipped(const ReadReport& report) {
  if (!report.not_mail.empty()) {
    tell(fmt::format("Skipped {} with no mail:", count_of(report.not_mail.size(), "file")));
    tell_of_each(report.not_mail, ": not mail");
  }
  if (report.deleted > 0) {
    tell(fmt::format("Passed over {} flagged as deleted.", count_of(report.deleted, "message")));
  }
  if (!report.maybe_merged.empty()) {
    tell(fmt::format("warning: {} may each be several, run together:",
                     count_of(report.maybe_merged.size(), "message")));
    tell_of_each(report.maybe_merged, ": a \"From \" line with no usual date was read as text");
  }
  if (report.failures.empty()) return kSuccess;
  tell(fmt::format("Skipped {} that could not be read:", report.failures.size()));
  tell_of_each(report.failures, "");
  return kFailure;
}

std::string table(const std::vector<std::vector<std::string>>& rows, unsigned right_aligned) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], count_characters(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - count_characters(row[i]), ' ');
      const bool right = ((right_aligned >> std::min<std::size_t>(i, 31)) & 1) != 0;
      line += (right ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

Progress::~Progress() { set_status_line(""); }

void Progress::begin(std::string task) {
  task_ = std::move(task);
  count_ = 0;
  show();
}

void Progress::step() {
  if (++count_ % 32 == 0 && std::chrono::steady_clock::now() - shown_at_ > kBetweenUpdates) show();
}

void Progress::show() {
  shown_at_ = std::chrono::steady_clock::now();
  set_status_line(count_ == 0 ? task_ + "…" : fmt::format("{}… {} messages", task_, count_));
}

}  // namespace riddle
