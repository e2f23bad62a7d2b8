#pragma once

#include <absl/time/time.h>

#include <functional>
#include <optional>
#include <ostream>
#include <set>
#include <string>

#include "cumulo/v1/job.pb.h"

namespace cumulo {

// From 0 to 1.
double FractionDone(const v1::Progress& progress);

// Shows a job's events: as a bar that is drawn over itself on a terminal, and otherwise as plain,
// infrequent lines.
class ProgressDisplay {
 public:
  // Writes to standard error.
  ProgressDisplay();
  // `columns` gives the terminal's width, and is empty if `out` is no terminal.
  ProgressDisplay(std::ostream& out, std::function<int()> columns);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void Show(const v1::Event& event, absl::Time now);
  // Says that a job is paused, or why it waits, unless that was the last news of it.
  void ShowWait(const v1::Job& job);
  // Shows how far several jobs have come.
  void ShowCount(int done, int jobs, double fraction);
  // Shows a warning, unless it has been shown.
  void Warn(const v1::Warning& warning);
  // Writes a line that stays.
  void Note(const std::string& text);

 private:
  void ShowProgress(const v1::Progress& progress, absl::Time now);
  std::string Figures(const v1::Progress& progress) const;
  // Replaces the terminal's last line.
  void Draw(const std::string& line);

  std::ostream& out_;
  std::function<int()> columns_;
  std::string drawn_;
  std::string wait_;
  std::optional<double> drag_coefficient_;
  std::set<std::string> warnings_;
  absl::Time shown_at_ = absl::InfinitePast();
  double shown_fraction_ = 0;
};

}  // namespace cumulo
