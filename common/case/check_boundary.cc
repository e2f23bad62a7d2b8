#include "common/case/check_boundary.h"

#include <absl/strings/match.h>

#include "common/case/faces.h"
#include "common/case/modulation.h"
#include "common/case/rules.h"
#include "common/case/velocity_profile.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

class BoundaryChecker : Rules {
 public:
  using Rules::Rules;

  absl::Status Check(const v1::Boundary& boundary, const std::string& owner) {
    const std::string field = KindPath(boundary, owner);
    if (boundary.has_wall()) CheckWall(boundary.wall(), field);
    if (boundary.has_inlet()) CheckInlet(boundary.inlet(), field);
    if (boundary.outlet().has_windkessel())
      CheckWindkessel(boundary.outlet().windkessel(), field + ".windkessel");
    OptionalVector(boundary.far_field().velocity().size(), field + ".velocity");
    if (const v1::Modulation* modulation = ModulationOf(boundary))
      CheckModulation(*modulation, field + ".modulation");
    CUMULO_RETURN_IF_ERROR(fault_);
    return VelocityProfile::Of(boundary, spec_.parameters(), owner, {}, 1).status();
  }

  absl::Status CheckSurroundings() {
    if (spec_.has_wind()) CheckWind(spec_.wind());
    for (int i = 0; i < spec_.absorbing_layers_size(); ++i) {
      CheckLayer(spec_.absorbing_layers(i), ItemPath("absorbing_layers", i));
    }
    return fault_;
  }

 private:
  void CheckWall(const v1::Wall& wall, const std::string& field) {
    OptionalVector(wall.velocity().size(), field + ".velocity");
    NotNegative(wall.roughness_length(), field + ".roughness_length");
    NotNegative(wall.sand_roughness(), field + ".sand_roughness");
    NotNegative(wall.slip_length(), field + ".slip_length");
    Require(wall.model() != v1::Wall::MODEL_RESOLVED ||
                wall.roughness_length() + wall.sand_roughness() == 0,
            field + ".model", "roughness needs the log law; remove the model, or the roughness");
    Require(wall.model() != v1::Wall::MODEL_LOG_LAW || !wall.has_slip_length(), field + ".model",
            "a slip length is for resolved flow; remove the model, or the slip length");
    Require(!wall.has_modulation() || wall.has_rotation() || !wall.velocity().empty(),
            field + ".modulation",
            "has no motion to act on; give the wall a velocity or a rotation");
    if (wall.has_rotation()) Turning(wall.rotation(), field + ".rotation");
  }

  void CheckInlet(const v1::Inlet& inlet, const std::string& field) {
    const std::array given = {!inlet.velocity().empty(), inlet.has_speed(), inlet.has_table(),
                              inlet.has_flow_rate(), inlet.has_pressure()};
    Require(std::ranges::contains(given, true), field + ".velocity",
            "is missing; give it, or a flow_rate, speed, table or pressure");
    Require(std::ranges::count(given, true) < 2, field,
            "takes only one of velocity, speed, table, flow_rate and pressure");
    OptionalVector(inlet.velocity().size(), field + ".velocity");
    if (inlet.has_table()) CheckTable(inlet.table(), field + ".table");
    if (inlet.profile() != v1::Inlet::PROFILE_UNSPECIFIED) {
      Require(inlet.has_flow_rate() || inlet.speed().has_number_value(), field + ".profile",
              "spreads a flow_rate, or a speed that is one number; give one of them");
      Require(
          inlet.profile() == v1::Inlet::PROFILE_UNIFORM || !absl::StartsWith(field, "boundaries"),
          field + ".profile",
          "is for a vessel's opening; on a face, give the velocity as a formula");
    }
    Require(!inlet.has_pressure() || !(inlet.has_turbulence() || inlet.has_absorbs_sound()),
            field + ".pressure",
            "cannot be given together with turbulence or absorbs_sound; give a velocity");
    Require(!inlet.has_turbulence() || !inlet.absorbs_sound(), field + ".absorbs_sound",
            "cannot be given together with turbulence; use an absorbing layer");
    if (inlet.has_turbulence()) CheckTurbulence(inlet.turbulence(), field + ".turbulence");
  }

  void CheckTurbulence(const v1::InletTurbulence& turbulence, const std::string& field) {
    Require(turbulence.intensity() > 0 && turbulence.intensity() <= 0.5, field + ".intensity",
            "must be above 0 and at most 0.5; 5% is 0.05");
    if (turbulence.has_length_scale()) Positive(turbulence.length_scale(), field + ".length_scale");
  }

  void CheckWindkessel(const v1::Windkessel& windkessel, const std::string& field) {
    NotNegative(windkessel.proximal_resistance(), field + ".proximal_resistance");
    NotNegative(windkessel.distal_resistance(), field + ".distal_resistance");
    NotNegative(windkessel.compliance(), field + ".compliance");
    Require(windkessel.proximal_resistance() + windkessel.distal_resistance() > 0, field,
            "needs a proximal_resistance or a distal_resistance, in Pa s/m^3");
  }

  void CheckModulation(const v1::Modulation& modulation, const std::string& field) {
    Require(modulation.has_formula() != modulation.has_table(), field,
            "needs either a formula in t or a table");
    if (modulation.has_period()) Positive(modulation.period(), field + ".period");
    if (!modulation.has_table()) return;
    CheckTable(modulation.table(), field + ".table");
    if (!Require(modulation.table().columns_size() == 2, field + ".table",
                 "needs two columns: the time in s, and the factor"))
      return;
    const v1::Column& times = modulation.table().columns(TimeColumnOf(modulation.table()));
    Require(std::ranges::is_sorted(times.values()), field + ".table",
            "the times, in its first column or one headed `time`, must rise");
    Require(!absl::StrContains(times.name(), "ms"), field + ".table",
            "its times must be in seconds");
  }

  void CheckTable(const v1::Table& table, const std::string& field) {
    if (!Require(!table.columns().empty(), field,
                 "has no columns; name a CSV file, which the CLI reads, or give them"))
      return;
    for (const v1::Column& column : table.columns()) {
      Require(!column.values().empty() && column.values_size() == table.columns(0).values_size(),
              field, "its columns must have values, and all the same number");
    }
  }

  void CheckWind(const v1::Wind& wind) {
    Require(wind.has_speed() != wind.has_profile(), "wind", "needs either a speed or a profile");
    if (wind.has_speed()) Positive(wind.speed(), "wind.speed");
    Require(!wind.has_from_degrees() || !(wind.has_yaw() || wind.has_angle_of_attack()),
            "wind.from_degrees", "cannot be given together with yaw or angle_of_attack; keep one");
    Require(dimensions_ == 3 || wind.yaw() == 0, "wind.yaw", "a 2D case has only angle_of_attack");
    Require(!wind.has_profile() || wind.angle_of_attack() == 0, "wind.angle_of_attack",
            "a wind with a profile blows along the ground");
    if (wind.has_turbulence()) CheckTurbulence(wind.turbulence(), "wind.turbulence");
    if (!wind.has_profile()) return;
    const v1::WindProfile& profile = wind.profile();
    if (profile.has_roughness_length())
      Positive(profile.roughness_length(), "wind.profile.roughness_length");
    if (profile.has_formula()) {
      Require(!profile.has_speed() && !profile.has_height() && !profile.has_exponent(),
              "wind.profile.formula", "cannot be given together with speed, height or exponent");
      return;
    }
    RequiredPositive(profile.has_speed(), profile.speed(), "wind.profile.speed", "m/s");
    if (profile.has_height()) Positive(profile.height(), "wind.profile.height");
    if (profile.has_exponent()) Positive(profile.exponent(), "wind.profile.exponent");
    Require(profile.has_roughness_length() || profile.has_exponent(), "wind.profile",
            "needs a roughness_length, in m, or an exponent");
  }

  void CheckLayer(const v1::AbsorbingLayer& layer, const std::string& field) {
    Require(!layer.faces().empty(), field + ".faces", "is missing; list faces such as x_max");
    RequiredPositive(layer.has_thickness(), layer.thickness(), field + ".thickness", "m");
    for (const int face : layer.faces()) {
      Require((face - v1::AbsorbingLayer::FACE_X_MIN) / 2 < dimensions_, field + ".faces",
              "a 2D case has no z faces");
    }
  }
};

}  // namespace

absl::Status CheckBoundarySettings(const v1::Case& spec, const v1::Boundary& boundary,
                                   const std::string& field) {
  return BoundaryChecker(spec).Check(boundary, field);
}

absl::Status CheckSurroundings(const v1::Case& spec) {
  return BoundaryChecker(spec).CheckSurroundings();
}

}  // namespace cumulo
