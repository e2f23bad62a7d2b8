#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>

namespace cumulo {

using Seconds = std::chrono::duration<double>;

// On a steady clock.
inline Seconds Now() { return std::chrono::steady_clock::now().time_since_epoch(); }

// What the solver's thread is doing. Uploads go on beside it; kDeliver is the wait for the last.
enum class Phase { kIdle, kDownload, kSetUp, kSolve, kCheckpoint, kResults, kDeliver };
inline constexpr std::array kPhaseNames = {"idle",       "download", "setup",  "solve",
                                           "checkpoint", "results",  "deliver"};

// What a worker does now, and how it has spent its time. Safe to use from several threads.
class Activity {
 public:
  using Totals = std::array<Seconds, kPhaseNames.size()>;

  void Enter(Phase phase) {
    const std::lock_guard lock(mutex_);
    const Seconds now = Now();
    totals_[static_cast<size_t>(phase_.load())] += now - since_;
    since_ = now;
    phase_ = phase;
    if (phase == Phase::kIdle) mlups_ = 0;
  }
  Phase phase() const { return phase_; }

  // By phase, up to now.
  Totals totals() const {
    const std::lock_guard lock(mutex_);
    Totals totals = totals_;
    totals[static_cast<size_t>(phase_.load())] += Now() - since_;
    return totals;
  }

  void set_mlups(double mlups) { mlups_ = mlups; }
  double mlups() const { return mlups_; }

 private:
  mutable std::mutex mutex_;
  std::atomic<Phase> phase_ = Phase::kIdle;
  Seconds since_ = Now();
  Totals totals_ = {};
  std::atomic<double> mlups_ = 0;
};

}  // namespace cumulo
