#include "worker/solver/resume.h"

#include <google/protobuf/util/message_differencer.h>

#include <cmath>

#include "common/case/check.h"
#include "common/limits.h"
#include "common/plan/scheme.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {
namespace {

using google::protobuf::util::MessageDifferencer;

// Files are told apart by their digests, wherever they came from.
class IgnorePaths : public MessageDifferencer::IgnoreCriteria {
  bool IsIgnored(const google::protobuf::Message& /*a*/, const google::protobuf::Message& /*b*/,
                 const google::protobuf::FieldDescriptor* field,
                 const std::vector<MessageDifferencer::SpecificField>& /*parents*/) override {
    return field->name() == "file" || field->name() == "source";
  }
};

bool SameFlow(const v1::Case& a, const v1::Case& b) {
  MessageDifferencer differencer;
  for (const char* free : {"name", "time", "output"}) {
    differencer.IgnoreField(v1::Case::descriptor()->FindFieldByName(free));
  }
  differencer.AddIgnoreCriteria(new IgnorePaths);
  return differencer.Compare(a, b);
}

template <class Scalar>
Conserved<float> ConservedIn(std::string_view cell) {
  Conserved<Scalar> words;
  cell.copy(reinterpret_cast<char*>(&words), sizeof words);
  return Convert<float, kConservedWords>(words);
}

bool IsPositive(double value) { return value > 0 && std::isfinite(value); }

}  // namespace

checkpoint::Run DescribeRun(const v1::Case& spec, const Setup& setup) {
  const Plan& plan = setup.plan;
  checkpoint::Run run;
  *run.mutable_case_() = spec;
  run.set_timing_seconds(plan.timing.seconds);
  run.set_timing_steps(plan.timing.steps);
  run.set_expected_speed(plan.timing.expected_speed);
  run.set_ramp_steps(plan.timing.ramp_steps);
  for (const LevelSetup& level : setup.levels) {
    const Lattice& lattice = level.plan.lattice;
    checkpoint::Box& box = *run.add_levels();
    for (int axis = 0; axis < 3; ++axis) {
      box.add_size(lattice.size[axis]);
      box.add_origin(lattice.origin[axis]);
    }
    box.set_cell_size(lattice.cell_size);
  }
  run.set_words_a_cell(plan.format.cell_bytes() / 4);
  for (const ScalarUnits& units : plan.scalars) {
    run.add_scalar_offsets(units.offset);
    run.add_scalar_scales(units.scale);
  }
  return run;
}

absl::StatusOr<checkpoint::Run> ReadRun(const CheckpointReader& reader) {
  CUMULO_ASSIGN_OR_RETURN(checkpoint::Run run, reader.Read<checkpoint::Run>("run"));
  const auto fits = [](const checkpoint::Box& box) {
    return box.size_size() == 3 && std::ranges::min(box.size()) > 0 &&
           1. * box.size(0) * box.size(1) * box.size(2) < 1e13 && IsPositive(box.cell_size());
  };
  const bool sizes_fit = run.levels_size() > 0 && run.levels_size() <= kFinestLevel + 1 &&
                         std::ranges::all_of(run.levels(), fits);
  const int scalars = run.case_().scalars_size();
  if (!sizes_fit || run.scalar_offsets_size() != scalars || run.scalar_scales_size() != scalars ||
      run.step() < 0 || run.timing_steps() <= 0 || run.sample_interval() < 2 ||
      run.words_a_cell() != FormatOf(run.case_().solver()).cell_bytes() / 4 ||
      !IsPositive(run.timing_seconds()) || !IsPositive(run.expected_speed()) ||
      !IsPositive(run.ramp_steps() + 1) || !CheckCase(run.case_()).ok()) {
    return CheckpointReader::BadCheckpoint("describes no possible run");
  }
  return run;
}

absl::StatusOr<Timing> TimingToResume(const checkpoint::Run& run, const v1::Case& spec) {
  if (!SameFlow(run.case_(), spec)) return CheckpointReader::BadCheckpoint("is of another case");
  return Timing{run.timing_seconds(), run.timing_steps(), run.expected_speed(), run.ramp_steps()};
}

std::string SectionOf(int level, const std::string& name) {
  return level == 0 ? name : absl::StrCat("level ", level, "/", name);
}

std::string SectionOfScalar(int level, int scalar) {
  return SectionOf(level, absl::StrCat("scalar ", scalar));
}

namespace {

// Takes the next cell's first words from a section.
Conserved<float> TakeCell(std::string_view& section, const StateFormat& format) {
  const Conserved<float> words = format.precision == Precision::kDouble
                                     ? ConservedIn<double>(section)
                                     : ConservedIn<float>(section);
  section.remove_prefix(format.cell_bytes());
  return words;
}

// `densities` are those of the fluid cells.
absl::Status AddScalarFields(const CheckpointReader& reader, const checkpoint::Run& run, int level,
                             const std::vector<float>& densities, Field& field) {
  const StateFormat format = FormatOf(run.case_().solver()).OfScalar();
  for (int scalar = 0; scalar < run.case_().scalars_size(); ++scalar) {
    CUMULO_ASSIGN_OR_RETURN(
        std::string_view states,
        reader.Section(SectionOfScalar(level, scalar), densities.size() * format.cell_bytes()));
    const ScalarUnits units = {run.scalar_offsets(scalar), run.scalar_scales(scalar)};
    std::vector<float>& values = field.scalars[run.case_().scalars(scalar).name()];
    auto density = densities.begin();
    for (const uint8_t solid : field.solid) {
      values.push_back(solid != 0 ? 0
                                  : static_cast<float>(units.FromLattice(
                                        TakeCell(states, format)[kDensity] / *density++)));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Field> FieldOf(const CheckpointReader& reader, const checkpoint::Run& run,
                              int level) {
  const v1::Case& spec = run.case_();
  const checkpoint::Box& box = run.levels(level);
  const Units units = {
      .length = box.cell_size(),
      .time = std::ldexp(run.timing_seconds() / static_cast<double>(run.timing_steps()), -level),
      .density = spec.fluid().density()};
  Field field;
  field.dimensions = Dimensions(spec);
  field.size = {box.size(0), box.size(1), box.size(2)};
  field.origin = Vec3::From(box.origin());
  field.cell_size = units.length;
  CUMULO_ASSIGN_OR_RETURN(const std::string_view fluid,
                          reader.Section(SectionOf(level, "fluid"), (field.cells() + 7) / 8));
  CUMULO_ASSIGN_OR_RETURN(std::string_view states, reader.Section(SectionOf(level, "state")));

  BodyForce force;
  const Vec3 acceleration = UniformAcceleration(spec) / units.acceleration();
  for (int axis = 0; axis < 3; ++axis) force.mean[axis] = static_cast<float>(acceleration[axis]);
  const StateFormat format = FormatOf(spec.solver());
  std::vector<float> densities;
  for (size_t i = 0; i < field.cells(); ++i) {
    field.solid.push_back((fluid[i / 8] >> i % 8 & 1) == 0 ? 1 : 0);
    Conserved<float> state = {};
    if (field.solid.back() == 0) {
      if (std::ssize(states) < format.cell_bytes())
        return CheckpointReader::BadCheckpoint("lacks some cells");
      state = TakeCell(states, format);
      densities.push_back(1 + state[kDensity]);
    }
    const Flow<float> flow = FlowOf(state, force);
    for (const float u : flow.velocity.at)
      field.velocity.push_back(static_cast<float>(u * units.velocity()));
    field.pressure.push_back(static_cast<float>(units.Pressure(flow.excess_density)));
  }
  CUMULO_RETURN_IF_ERROR(AddScalarFields(reader, run, level, densities, field));
  return field;
}

}  // namespace

absl::StatusOr<std::vector<Field>> FieldsOf(const CheckpointReader& reader) {
  CUMULO_ASSIGN_OR_RETURN(const checkpoint::Run run, ReadRun(reader));
  std::vector<Field> fields;
  for (int level = 0; level < run.levels_size(); ++level) {
    CUMULO_ASSIGN_OR_RETURN(fields.emplace_back(), FieldOf(reader, run, level));
  }
  return fields;
}

}  // namespace cumulo
