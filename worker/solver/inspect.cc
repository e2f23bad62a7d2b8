#include "worker/solver/inspect.h"

#include "common/case/case_file.h"
#include "common/plan/memory.h"
#include "common/plan/output_volume.h"
#include "common/plan/particle_plan.h"
#include "worker/output/flow_picture.h"
#include "worker/output/result_folder.h"
#include "worker/solver/capacity.h"
#include "worker/solver/describe.h"
#include "worker/solver/fields.h"
#include "worker/solver/guarded.h"

namespace cumulo {
namespace {

// A chequerboard, with squares large enough to see and a colour for each level.
absl::StatusOr<std::string> DrawGrid(const Setup& setup) {
  const Raster raster = ChooseSlice(setup, false);
  const int most = std::ranges::max(raster.box.size) >> raster.lattice.level;
  const int square = most <= 250 ? 1 : most <= 2500 ? 10 : 100;
  Field shades = EmptyField(setup, raster);
  for (const auto& level : setup.territories) {
    const Sampling sampling(raster, *level);
    const Lattice& lattice = level->lattice;
    const float shade =
        0.35F + 0.6F * static_cast<float>(lattice.level) / std::max(setup.finest(), 3);
    sampling.ForEachOwned([&](int64_t to, int64_t from) {
      const Int3 cell = sampling.box().CellAt(from);
      const int squares = cell[0] / square + cell[1] / square + cell[2] / square;
      shades.velocity[3 * to] = shade + (squares % 2 == 0 ? 0 : 0.05F);
    });
  }
  std::string sizes = absl::StrFormat("%g", setup.plan.lattice.cell_size);
  if (setup.finest() > 0)
    absl::StrAppendFormat(&sizes, " to %g", setup.territories.back()->lattice.cell_size);
  return GridPicture(shades, setup.resolved.name(),
                     absl::StrFormat("Cells of %s m, in squares of %d", sizes, square));
}

absl::Status WriteFiles(const Setup& setup, const std::filesystem::path& folder) {
  CUMULO_ASSIGN_OR_RETURN(const std::string png, DrawGrid(setup));
  CUMULO_RETURN_IF_ERROR(WriteWhole(folder / "grid.png", {png}));
  return WriteWhole(folder / "case.resolved.yaml", {CaseToYaml(setup.resolved)});
}

// What can be told without the grid.
absl::StatusOr<v1::Summary> Estimate(const Device& device, const Job& job,
                                     const absl::Status& too_large) {
  CUMULO_ASSIGN_OR_RETURN(const v1::Case spec, FitToBodies(job.spec, job.files));
  CUMULO_ASSIGN_OR_RETURN(const Plan plan, MakePlan(spec));
  v1::Summary summary = DescribePlan(device, spec, plan);
  summary.set_steps(plan.steps);
  summary.set_device_bytes(
      static_cast<int64_t>(DeviceBytes(plan) + ParticleBytes(spec) +
                           ForcingBytes(spec, plan.lattice, plan.lattice.cells()) +
                           MeansBytes(spec, plan.lattice, plan.lattice.cells())));
  *summary.add_warnings() = MakeWarning("too_large", std::string(too_large.message()));
  return summary;
}

}  // namespace

absl::StatusOr<v1::Summary> Inspect(const Device& device, const Job& job) {
  const absl::StatusOr<Setup> setup =
      Guarded([&] { return MakeSetup(device, job.spec, job.files, {.needs_room = false}); });
  if (absl::IsResourceExhausted(setup.status())) return Estimate(device, job, setup.status());
  CUMULO_RETURN_IF_ERROR(setup.status());
  CUMULO_RETURN_IF_ERROR(WriteFiles(*setup, job.folder));

  v1::Summary summary = Describe(device, *setup);
  summary.set_steps(setup->plan.steps);
  summary.set_device_bytes(static_cast<int64_t>(RunBytes(setup->resolved, *setup)));
  if (const absl::Status fits = CheckCapacity(device, setup->resolved, *setup); !fits.ok()) {
    *summary.add_warnings() = MakeWarning("too_large", std::string(fits.message()));
  }
  return summary;
}

}  // namespace cumulo
