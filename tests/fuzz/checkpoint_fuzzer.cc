// A checkpoint: its frame, and the field that `initial.from` takes from it.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "common/case/case_file.h"
#include "common/state_format.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"
#include "worker/solver/resume.h"

namespace cumulo {
namespace {

constexpr char kBetweenSections[] = "|||";

// Changes seldom get past a checksum, so an input may also give bare sections, to be framed here.
std::string Framed(std::string_view bare) {
  static const TestFolder folder;
  std::vector<std::string> sections = absl::StrSplit(std::string(bare), kBetweenSections);
  sections.resize(3);
  CheckpointWriter writer;
  writer.Add("run", sections[0]);
  writer.Add("fluid", sections[1]);
  writer.Add("state", sections[2]);
  Require(writer.Write(folder.path() / "checkpoint").ok(), "a checkpoint can be written");
  return Contents(folder.path() / "checkpoint");
}

absl::Status ReadField(std::string_view file) {
  CUMULO_ASSIGN_OR_RETURN(const CheckpointReader reader, CheckpointReader::Parse(file));
  CUMULO_ASSIGN_OR_RETURN(const std::vector<Field> fields, FieldsOf(reader));
  for (const Field& field : fields) {
    Require(field.pressure.size() == field.cells() && field.velocity.size() == 3 * field.cells(),
            "a field has values for each cell");
  }
  return absl::OkStatus();
}

checkpoint::Run RunOfFourCells() {
  constexpr char kCase[] = R"(
domain: {min: [0, 0], max: [2, 2], cell_size: 1, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.01}
initial: {velocity: [sin(y), 0]}
time: {end: 1}
)";
  checkpoint::Run run;
  *run.mutable_case_() = CaseFile::Parse(kCase, "case.yaml").value().spec();
  run.set_timing_seconds(1);
  run.set_timing_steps(10);
  run.set_expected_speed(0.1);
  run.set_sample_interval(2);
  run.set_words_a_cell(kBaseWords);
  checkpoint::Box& box = *run.add_levels();
  box.set_cell_size(1);
  for (const int size : {2, 2, 1}) {
    box.add_size(size);
    box.add_origin(0);
  }
  return run;
}

}  // namespace

absl::Status Fuzz(std::string_view bytes) {
  absl::Status status =
      CheckpointReader::Recognizes(bytes) ? ReadField(bytes) : ReadField(Framed(bytes));
  Require(status.ok() || absl::IsDataLoss(status), "a bad checkpoint is DataLoss");
  return status;
}

std::vector<std::string> Seeds() {
  const std::string three_fluid_cells = "\7", their_states(3 * kBaseWords * sizeof(float), '\0');
  const std::string bare = absl::StrCat(RunOfFourCells().SerializeAsString(), kBetweenSections,
                                        three_fluid_cells, kBetweenSections, their_states);
  return {bare, Framed(bare)};
}

}  // namespace cumulo
