#include "worker/solver/inspect.h"

#include "common/case/case_file.h"
#include "common/plan/memory.h"
#include "common/plan/output_volume.h"
#include "worker/output/flow_picture.h"
#include "worker/output/result_folder.h"
#include "worker/solver/capacity.h"
#include "worker/solver/describe.h"
#include "worker/solver/fields.h"
#include "worker/solver/guarded.h"

namespace cumulo {
namespace {

absl::Status WriteFiles(const Setup& setup, const std::filesystem::path& folder) {
  CUMULO_ASSIGN_OR_RETURN(const std::string png, GridPicture(EmptyField(setup, ChooseSlice(setup)),
                                                             setup.resolved.name()));
  CUMULO_RETURN_IF_ERROR(WriteWhole(folder / "grid.png", {png}));
  return WriteWhole(folder / "case.resolved.yaml", {CaseToYaml(setup.resolved)});
}

// What can be told without the grid.
absl::StatusOr<v1::Summary> Estimate(const Device& device, const v1::Case& spec,
                                     const absl::Status& too_large) {
  CUMULO_ASSIGN_OR_RETURN(const Plan plan, MakePlan(spec));
  v1::Summary summary = DescribePlan(device, spec, plan);
  summary.set_steps(plan.steps);
  summary.set_device_bytes(static_cast<int64_t>(
      DeviceBytes(plan) + ForcingBytes(spec, plan.lattice, plan.lattice.cells()) +
      MeansBytes(spec, plan.lattice, plan.lattice.cells())));
  *summary.add_warnings() = MakeWarning("too_large", std::string(too_large.message()));
  return summary;
}

}  // namespace

absl::StatusOr<v1::Summary> Inspect(const Device& device, const Job& job) {
  const absl::StatusOr<Setup> setup =
      Guarded([&] { return MakeSetup(device, job.spec, job.files, {.needs_room = false}); });
  if (absl::IsResourceExhausted(setup.status())) return Estimate(device, job.spec, setup.status());
  CUMULO_RETURN_IF_ERROR(setup.status());
  CUMULO_RETURN_IF_ERROR(WriteFiles(*setup, job.folder));

  v1::Summary summary = Describe(device, *setup);
  summary.set_steps(setup->plan.steps);
  summary.set_device_bytes(
      static_cast<int64_t>(RunBytes(job.spec, setup->plan, *setup->grid, setup->links.bytes())));
  if (const absl::Status fits =
          CheckCapacity(device, job.spec, setup->plan, *setup->grid, setup->links.bytes());
      !fits.ok()) {
    *summary.add_warnings() = MakeWarning("too_large", std::string(fits.message()));
  }
  return summary;
}

}  // namespace cumulo
