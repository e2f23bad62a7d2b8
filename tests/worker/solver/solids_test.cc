#include "tests/worker/solver/scalar_bench.h"

namespace cumulo {
namespace {

using Conjugate = DeviceTest;

// The fluid's conductivity is 0.1.
constexpr char kSlab[] = R"yaml(
domain: {min: [0, 0], max: [1, 0.125], cell_size: 0.03125, periodic: [y]}
fluid: {density: 1, kinematic_viscosity: 0.01, specific_heat: 2}
boundaries: {x_min: wall, x_max: wall}
bodies: [{name: slab, box: {min: [-1, -1], max: [0.41, 1]}, solid: {conductivity: 1}}]
scalars: [{name: c, diffusivity: 0.05, boundaries: {x_min: {value: 1}, x_max: {value: 0}}}]
time: {end: 40}
output: {fields: none}
)yaml";

TEST_P(Conjugate, LayersResistInSeries) {
  for (const double conductivity : {0.01, 0.1, 1000.}) {
    const Outcome run = Run(kSlab, {absl::StrCat("bodies[0].solid.conductivity=", conductivity)});
    const double flux = 1 / (0.41 / conductivity + 0.59 / 0.1);
    EXPECT_NEAR(run.Face("x_max").heat_flow().last() / 0.125 / flux, 1, 0.002) << conductivity;
    EXPECT_NEAR(run.Body("slab").solid().average().last(), 1 - flux * 0.205 / conductivity, 0.002);
  }
  const Outcome two = Run(kSlab, {"bodies[1]={name: felt, box: {min: [0.1, -1], max: [0.2, 1]}, "
                                  "solid: {conductivity: 0.02}}"});
  EXPECT_NEAR(two.Face("x_max").heat_flow().last() / 0.125 * (0.31 + 0.1 / 0.02 + 5.9), 1, 0.005);
}

TEST_P(Conjugate, APartitionPassesHeatBetweenSealedChambers) {
  const Outcome run = Run(kSlab, {"bodies[0].box.min=[0.3, -1]",
                                  "refinement=[{level: 1, box: {min: [0.4, -1], max: [0.5, 1]}}]"});
  EXPECT_NEAR(run.Face("x_max").heat_flow().last() / 0.125 * (0.11 + 8.9), 1, 0.005);
}

TEST_P(Conjugate, AHeatedRodIsParabolicInside) {
  const Outcome run = Run(kAnnulus, {"bodies[0].solid={conductivity: 0.5, power: 10}",
                                     "scalars[0].boundaries.outer.value=20", "time.end=18"});
  const double surface = 20 + 10 * std::log(2.5) / (2 * std::numbers::pi * 2);
  const double rise = 10 / (4 * std::numbers::pi * 0.5);
  EXPECT_NEAR(run.Body("outer").heat_flow().last(), 10, 0.01);
  EXPECT_NEAR(run.Body("inner").surface_value().at("c").last(), surface, 0.005);
  EXPECT_NEAR(run.Body("inner").solid().highest().last() - surface, rise, 0.02 * rise);
  EXPECT_NEAR(run.Body("inner").solid().average().last() - surface, rise / 2, 0.03 * rise);
}

// Still fluid between it and two cold walls gives it a known heat transfer coefficient.
TEST_P(Conjugate, AFinHasItsEfficiencyEvenIfThinnerThanACell) {
  for (const double thickness : {0.0325, 0.005}) {
    const double conductivity = 4 / thickness, transfer = 0.1 / 0.05;
    const Outcome run = Run(absl::StrFormat(R"yaml(
domain: {min: [0, %1$g], max: [1.5, %2$g], cell_size: 0.0125}
fluid: {density: 1, kinematic_viscosity: 0.01, specific_heat: 2}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - {name: fin, box: {min: [-1, %3$g], max: [2, %4$g]}, solid: {conductivity: %5$g}}
scalars: [{name: c, diffusivity: 0.05, boundaries: {x_min: {value: 1}, y_min: {value: 0}, y_max: {value: 0}}}]
time: {end: 3}
output: {fields: none}
)yaml",
                                            -0.05 - thickness / 2, 0.05 + thickness / 2,
                                            -thickness / 2, thickness / 2, conductivity));
    const double length = 1.5 * std::sqrt(2 * transfer / (conductivity * thickness));
    EXPECT_NEAR(run.Body("fin").solid().average().last() / (std::tanh(length) / length), 1, 0.02)
        << thickness;
  }
}

TEST_P(Conjugate, ASolidWithAHeatCapacityWarmsUpInItsOwnTime) {
  const Outcome run =
      Run(kSlab, {"bodies[0].solid={conductivity: 500, density: 100, specific_heat: 50, power: 64}",
                  "scalars[0].boundaries={}"});
  const double stored = 5000 * 0.41 * 0.125 * run.Body("slab").solid().average().last();
  EXPECT_NEAR((stored + 2 * run.samples.back().scalars(0).total()) / (64 * 40), 1, 0.002);

  // The slowest mode of a slab that is held at one side and all but insulated at the other.
  const Outcome held =
      Run(kSlab, {"bodies[0].solid={conductivity: 100, density: 100, specific_heat: 500}"});
  const double left = 8 / std::pow(std::numbers::pi, 2) *
                      std::exp(-0.002 * 40 * std::pow(std::numbers::pi / 0.82, 2));
  EXPECT_NEAR(held.Body("slab").solid().average().last(), 1 - left, 0.003);
}

TEST_P(Conjugate, ASolidInWaterSettlesAsSoonAsTheFlow) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [0.1, 0.05], cell_size: 0.002}
fluid: {density: 1000, kinematic_viscosity: 1e-6, specific_heat: 4180}
boundaries: {x_min: {inlet: {speed: 0.1}}, x_max: outlet, y_min: wall, y_max: wall}
bodies: [{name: rod, cylinder: {center: [0.03, 0.025], radius: 0.006}, solid: {conductivity: 400, power: 500}}]
scalars: [{name: c, diffusivity: 1.4e-7, initial: 293}]
time: {end: 3}
output: {fields: none}
)yaml");
  EXPECT_NEAR(run.Body("rod").heat_flow().mean(), -500, 1);
}

TEST_P(Conjugate, AChipsPowerReachesTheFluidThroughTheSolidOnIt) {
  const Outcome run =
      Run(kSlab, {"bodies[1]={name: chip, box: {min: [0.1, 0.03], max: [0.2, 0.09]}}",
                  "scalars[0].boundaries={chip: {power: 0.5}, x_max: {value: 0}}"});
  EXPECT_NEAR(run.Face("x_max").heat_flow().last(), 0.5, 0.002);
}

CUMULO_ON_CPU_AND_GPU(Conjugate);

}  // namespace
}  // namespace cumulo
