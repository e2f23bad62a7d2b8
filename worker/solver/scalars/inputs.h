#pragma once

#include <vector>

#include "common/case/scalars.h"
#include "worker/solver/setup.h"

namespace cumulo {

std::vector<SurfaceSetting> SettingsByPatch(const v1::Case& spec, int scalar,
                                            const std::vector<Surface>& surfaces);

// The lowest and the highest value of a scalar in the flow that `initial.from` names, if that has
// it.
std::span<const double> EarlierRange(const Setup& setup, const std::string& scalar);

// What the case gives one scalar at the surfaces and at the start, in the lattice's units. It notes
// the range of what it hands out, which bounds the scalar. For use by one thread.
class ScalarInputs {
 public:
  // The setup has its contacts, and its solids' grid.
  static absl::StatusOr<ScalarInputs> Of(const v1::Case& spec, int scalar, const Setup& setup);

  // What a point of a patch holds: a value, or a flux into the fluid or the solid that touches it.
  ContactSetting At(int patch, const Vec3& point);
  // The value of fluid that enters there.
  float EnteringAt(int patch, const Vec3& point);
  float StartAt(const Vec3& point);
  // Notes the start in all of a level's cells.
  void NoteStart(const Grid& grid);
  void NoteValue(float value);
  // What a source adds, or takes.
  void NoteGain(double gain);

  // The first formula that had no finite value.
  const absl::Status& status() const { return status_; }
  float lowest() const { return lowest_; }
  float highest() const { return highest_; }

 private:
  ScalarInputs(const v1::Case& spec, int scalar, const Setup& setup);

  double Finite(double number, const std::string& field, const Vec3& point);

  const Setup* setup_;
  ScalarUnits units_;
  Formula start_;
  std::string start_field_;
  // By patch.
  std::vector<SurfaceSetting> settings_;
  float lowest_ = ScalarLaw::kOpen, highest_ = -ScalarLaw::kOpen;
  absl::Status status_;
};

}  // namespace cumulo
