#include "console/report/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace riddle {
namespace {

constexpr double kLeft = 56;
constexpr double kWidth = 450;
constexpr double kTop = 16;
constexpr double kHeight = 230;
constexpr int kBinsOfASide = 25;

// Positions are shares of the plot, from its lower left corner.
class Plot {
 public:
  static double x(double share) { return kLeft + share * kWidth; }
  static double y(double share) { return kTop + (1 - share) * kHeight; }

  void add(std::string_view svg) { svg_ += svg; }

  void line(std::string_view style, double x1, double y1, double x2, double y2) {
    add(fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                    x(x1), y(y1), x(x2), y(y2)));
  }

  void text(double at_x, double at_y, std::string_view anchor, std::string_view words,
            std::string_view style = "") {
    add(fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", style,
                    at_x, at_y, anchor, words));
  }

  void x_tick(double share, std::string_view label) {
    line("grid", share, 0, share, 1);
    text(x(share), y(0) + 16, "middle", label);
  }

  void y_tick(double share, std::string_view label) {
    line("grid", 0, share, 1, share);
    text(kLeft - 6, y(share) + 4, "end", label);
  }

  std::string figure(std::string_view id, std::string_view x_title, std::string_view caption) {
    text(x(0.5), y(0) + 34, "middle", x_title);
    return fmt::format(
        "<figure id=\"{0}\"><svg viewBox=\"0 0 530 290\" role=\"img\" aria-label=\"{1}\">{2}</svg>"
        "<figcaption>{1}</figcaption></figure>\n",
        id, caption, svg_);
  }

 private:
  std::string svg_;
};

// Where a score lies for the eye. A list's rules stand at their accuracy; or, if votes decide too,
// beyond all votes.
class ScoreAxis {
 public:
  explicit ScoreAxis(std::span<const Scorecard::Score> scores) {
    double widest = 0;
    for (const auto& [score, is_spam] : scores) {
      if (std::abs(score) < kBeyondAnyVote) widest = std::max(widest, std::abs(score));
    }
    has_votes_ = widest > 0;
    if (!has_votes_) return;
    const double unit = std::pow(10, std::floor(std::log10(widest)));
    reach_ = unit * std::ceil(widest / unit);
  }

  double reach() const { return reach_; }
  bool has_votes() const { return has_votes_; }

  std::size_t bin_of(double score) const {
    if (!has_votes_ && score != 0) {
      score = std::copysign(std::max(1e-9, std::abs(score) / kBeyondAnyVote - 1), score);
    }
    const double bin = std::ceil(score / reach_ * kBinsOfASide) + kBinsOfASide - 1;
    return static_cast<std::size_t>(std::clamp(bin, 0.0, 2.0 * kBinsOfASide - 1));
  }

 private:
  bool has_votes_ = false;
  double reach_ = 1;
};

}  // namespace

std::string roc_chart(const Scorecard& scorecard) {
  std::vector<Scorecard::Score> scores = scorecard.scores();
  std::ranges::sort(scores, std::greater(), &Scorecard::Score::value);
  const auto spam =
      static_cast<double>(std::ranges::count(scores, true, &Scorecard::Score::is_spam));
  const double others = static_cast<double>(scores.size()) - spam;
  // All that matters lies in one corner, so this axis has a step for each power of ten.
  const int decades = static_cast<int>(std::log10(others)) + 1;
  const auto across = [&](double lost) {
    return lost == 0 ? 0 : 1 + std::log10(lost / others) / decades;
  };

  Plot plot;
  for (int step = 0; step <= decades; ++step) {
    plot.x_tick(static_cast<double>(step) / decades,
                step == 0 ? "0" : fmt::format("{:g}%", std::pow(10, step + 2 - decades)));
  }
  for (const int percent : {0, 25, 50, 75, 100}) {
    plot.y_tick(percent / 100.0, fmt::format("{}%", percent));
  }
  std::string points = fmt::format("{},{}", Plot::x(0), Plot::y(0));
  std::string last_point;
  std::array<double, 2> above{};
  std::array<double, 2> at_cut{};
  for (std::size_t i = 0; i < scores.size(); ++i) {
    ++above[scores[i].is_spam ? 1 : 0];
    if (scores[i].value > 0) at_cut = above;
    if (i + 1 < scores.size() && scores[i + 1].value == scores[i].value) continue;
    const std::string point =
        fmt::format(" {:.0f},{:.0f}", Plot::x(across(above[0])), Plot::y(above[1] / spam));
    if (point != std::exchange(last_point, point)) points += point;
  }
  plot.add(fmt::format(R"(<polyline class="curve" points="{}"/>)", points));
  plot.add(fmt::format(R"(<circle class="cut" r="4.5" cx="{:.1f}" cy="{:.1f}"/>)",
                       Plot::x(across(at_cut[0])), Plot::y(at_cut[1] / spam)));
  return plot.figure("roc", "other mail called spam",
                     "ROC curve: the spam that each cut would catch. The dot is the cut in use.");
}

std::string score_histogram(const Scorecard& scorecard) {
  const ScoreAxis axis(scorecard.scores());
  std::array<std::array<std::size_t, 2 * kBinsOfASide>, 2> counts{};
  std::size_t most = 0;
  for (const auto& [score, is_spam] : scorecard.scores()) {
    most = std::max(most, ++counts[is_spam ? 1 : 0][axis.bin_of(score)]);
  }
  // On a linear scale a single misfiled message would not show.
  const auto height_of = [&](std::size_t count) {
    return std::log1p(count) / std::log1p(most) / 2;
  };

  Plot plot;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    plot.x_tick(share, fmt::format("{:g}", (2 * share - 1) * axis.reach()));
  }
  plot.y_tick(0.5, "0");
  for (std::size_t count = 10; count <= most; count *= 10) {
    for (const int side : {-1, 1})
      plot.y_tick(0.5 + side * height_of(count), std::to_string(count));
  }
  for (const std::size_t side : {0, 1}) {
    for (std::size_t bin = 0; bin < counts[side].size(); ++bin) {
      if (counts[side][bin] == 0) continue;
      const double height = height_of(counts[side][bin]);
      plot.add(fmt::format(
          R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{}</title></rect>)",
          side == 1 ? kSpam : kHam, Plot::x(static_cast<double>(bin) / (2 * kBinsOfASide)) + 0.5,
          Plot::y(side == 1 ? 0.5 + height : 0.5), kWidth / (2 * kBinsOfASide) - 1,
          height * kHeight, counts[side][bin]));
    }
  }
  plot.line("cut", 0.5, 0, 0.5, 1);
  plot.text(Plot::x(0.5), kTop - 5, "middle", "the cut");
  plot.text(Plot::x(0.01), kTop + 12, "start", "spam", kSpam);
  plot.text(Plot::x(0.99), Plot::y(0) - 6, "end", "other mail", kHam);
  const char* in_votes = scorecard.ranks_by_points() ? "score: points above the threshold for spam"
                                                     : "score: spam's lead in votes";
  return plot.figure("histogram",
                     axis.has_votes()
                         ? in_votes
                         : "score: the deciding rule's stated accuracy, negative if not for spam",
                     "Messages by score. Right of the cut, mail is called spam.");
}

}  // namespace riddle
