#include "client/terminal/progress.h"

#include <absl/strings/str_format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <utility>

#include "client/terminal/text.h"

namespace cumulo {
namespace {

constexpr absl::Duration kBetweenDraws = absl::Milliseconds(100);
// A plain line marks each tenth of the job, within these bounds.
constexpr absl::Duration kLeastBetweenLines = absl::Seconds(5);
constexpr absl::Duration kMostBetweenLines = absl::Minutes(5);

int TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool CanRedraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::string Bar(double fraction, int columns) {
  constexpr int kRoomForFigures = 58;
  const int length = std::min(columns - kRoomForFigures, 40);
  if (length < 5) return "";
  const int filled = static_cast<int>(fraction * length);
  return "[" + std::string(filled, '#') + std::string(length - filled, '.') + "] ";
}

}  // namespace

double FractionDone(const v1::Progress& progress) {
  const double steps = std::max<int64_t>(progress.steps(), 1);
  return std::clamp(progress.step() / steps, 0.0, 1.0);
}

ProgressDisplay::ProgressDisplay()
    : ProgressDisplay(std::cerr, CanRedraw() ? TerminalColumns : nullptr) {}

ProgressDisplay::ProgressDisplay(std::ostream& out, std::function<int()> columns)
    : out_(out), columns_(std::move(columns)) {}

ProgressDisplay::~ProgressDisplay() { Draw(""); }

void ProgressDisplay::Show(const v1::Event& event, absl::Time now) {
  if (event.has_progress()) ShowProgress(event.progress(), now);
  if (event.has_warning()) Warn(event.warning());
  if (event.state() == v1::Summary::QUEUED) Draw("Waiting for a worker");
  if (event.state() == v1::Summary::PAUSED) Draw("");
  if (event.has_device()) {
    wait_.clear();
    Note("Running on " + event.device());
    Draw("Building the grid");
  }
  if (!event.sample().bodies().empty()) {
    const v1::BodySample& total = *event.sample().bodies().rbegin();
    if (total.has_drag_coefficient()) drag_coefficient_ = total.drag_coefficient();
  }
}

void ProgressDisplay::ShowWait(const v1::Job& job) {
  std::string wait = job.wait_reason().empty() ? "" : "Waiting: " + job.wait_reason();
  if (job.summary().state() == v1::Summary::PAUSED) {
    wait = "The job is paused. To continue it: cumulo resume " + job.summary().id();
  }
  if (!wait.empty() && std::exchange(wait_, wait) != wait) Note(wait);
}

void ProgressDisplay::ShowCount(int done, int jobs, double fraction) {
  if (!columns_) return;
  Draw(absl::StrFormat("%s%3d%%  %d of %d jobs done", Bar(fraction, columns_()),
                       static_cast<int>(100 * fraction), done, jobs));
}

void ProgressDisplay::Warn(const v1::Warning& warning) {
  if (warnings_.insert(warning.message()).second) Note("warning: " + warning.message());
}

void ProgressDisplay::Note(const std::string& text) {
  const std::string last_line = drawn_;
  Draw("");
  out_ << Printable(text) + "\n";
  Draw(last_line);
}

void ProgressDisplay::ShowProgress(const v1::Progress& progress, absl::Time now) {
  if (shown_at_ == absl::InfinitePast()) {
    Note(FormatCount(progress.cells()) + " fluid cells, " + FormatCount(progress.steps()) +
         " steps");
    shown_at_ = now - kBetweenDraws;
  }
  const double fraction = FractionDone(progress);
  const absl::Duration between_lines =
      fraction >= shown_fraction_ + 0.1 ? kLeastBetweenLines : kMostBetweenLines;
  const bool complete = columns_ && fraction == 1;
  if (!complete && now - shown_at_ < (columns_ ? kBetweenDraws : between_lines)) return;
  shown_at_ = now;
  shown_fraction_ = fraction;
  if (columns_) {
    Draw(Bar(fraction, columns_()) + Figures(progress));
  } else {
    Note(Figures(progress));
  }
}

std::string ProgressDisplay::Figures(const v1::Progress& progress) const {
  std::string figures = absl::StrFormat("%3d%%", static_cast<int>(100 * FractionDone(progress)));
  if (progress.step() == progress.steps()) return figures + "  writing the results";
  if (progress.mlups() > 0) {
    figures += absl::StrFormat("  %s left  %s", FormatDuration(std::ceil(progress.seconds_left())),
                               FormatMlups(progress.mlups()));
  }
  if (drag_coefficient_) figures += absl::StrFormat("  Cd %#.4g", *drag_coefficient_);
  return figures;
}

void ProgressDisplay::Draw(const std::string& line) {
  if (!columns_ || line == drawn_) return;
  // A line that wrapped could not be erased.
  out_ << "\r\x1b[K" + line.substr(0, columns_() - 1) << std::flush;
  drawn_ = line;
}

}  // namespace cumulo
