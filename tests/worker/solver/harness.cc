#include "tests/worker/solver/harness.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <cctype>

#include "common/case/case_file.h"
#include "tests/support/files.h"
#include "worker/solver/fields.h"
#include "worker/solver/initial.h"
#include "worker/solver/simulation.h"

namespace cumulo {

v1::Case ParseCase(const std::string& yaml, const Settings& settings) {
  return Must(CaseFile::Parse(yaml, "case.yaml", settings)).spec();
}

std::string Bytes(const std::vector<v1::Sample>& samples) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    for (const v1::Sample& sample : samples) sample.SerializeToCodedStream(&coded);
  }
  return bytes;
}

absl::StatusOr<Outcome> Complete(Simulation& simulation) {
  Outcome outcome;
  while (!simulation.done()) {
    CUMULO_ASSIGN_OR_RETURN(const auto samples, simulation.Advance());
    outcome.samples.insert(outcome.samples.end(), samples.begin(), samples.end());
  }
  CUMULO_RETURN_IF_ERROR(simulation.WriteResults());
  outcome.summary = simulation.Summarize();
  return outcome;
}

absl::StatusOr<Outcome> Simulate(Device& device, const v1::Case& spec) {
  const TestFolder folder;
  CUMULO_ASSIGN_OR_RETURN(const auto simulation,
                          Simulation::Create(device, {spec, {}, folder.path()}));
  return Complete(*simulation);
}

Field WholeField(Device& device, const Setup& setup, const Nest& nest) {
  const Lattice& lattice = setup.plan.lattice;
  return Must(ReadField(device, setup, nest, {lattice, {{}, lattice.size}}, 0));
}

Flows Solve(Device& device, const v1::Case& spec, bool from_equilibrium) {
  const Setup setup = Must(MakeSetup(device, spec, {}));
  Nest nest(device, setup);
  Must(from_equilibrium ? WriteEquilibrium(device, setup, nest) : Initialize(device, setup, nest));
  Flows flows = {setup.plan, WholeField(device, setup, nest), {}};
  nest.Advance(setup.plan.steps);
  flows.last = WholeField(device, setup, nest);
  return flows;
}

void ForEachFluidCell(
    const Field& field,
    const std::function<void(const Int3&, const Vec3&, const Vec3&, double)>& visit) {
  for (int i = 0; i < static_cast<int>(field.solid.size()); ++i) {
    if (field.solid[i] != 0) continue;
    const Int3 cell = {i % field.size[0], i / field.size[0] % field.size[1],
                       i / field.size[0] / field.size[1]};
    const Vec3 center = field.origin + field.cell_size * (Vec3::From(cell) + Vec3{0.5, 0.5, 0.5});
    visit(cell, center, Vec3::From(std::span(field.velocity).subspan(3 * i, 3)), field.pressure[i]);
  }
}

double RelativeError(const Field& field, const std::function<Vec3(const Vec3&)>& exact) {
  double error = 0;
  double norm = 0;
  ForEachFluidCell(field, [&](const Int3&, const Vec3& point, const Vec3& velocity, double) {
    const Vec3 wanted = exact(point);
    error += Dot(velocity - wanted, velocity - wanted);
    norm += Dot(wanted, wanted);
  });
  return std::sqrt(error / norm);
}

void DeviceTest::SetUp() {
  try {
    device_ = OpenDevice(GetParam());
  } catch (const DeviceError& error) {
    // A GPU that is there must open.
    if (GetParam() == "cuda" && CountCudaDevices() > 0) throw;
    GTEST_SKIP() << error.what();
  }
}

std::string DeviceLabel(const testing::TestParamInfo<std::string>& info) {
  std::string label;
  bool starts_word = true;
  for (const char letter : info.param) {
    if (letter != ':') label += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == ':';
  }
  return label;
}

}  // namespace cumulo
