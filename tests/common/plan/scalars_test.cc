#include "common/case/scalars.h"

#include "common/plan/memory.h"
#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

constexpr char kHeat[] = "scalars=[{name: temperature, diffusivity: 1e-3, initial: 20}]";

TEST(Scalars, BadSettingsAreRefused) {
  const Refusal refusals[] = {
      {"scalars[0].name=a,b", "names arrays and columns"},
      {"scalars[0].name=pressure", "could be taken for another result"},
      {"scalars[1]={name: temperature, diffusivity: 1}", "is used twice"},
      {"scalars[1]={name: smoke}", "scalars[1].diffusivity: is missing"},
      {"scalars[0].diffusivity=-1", "scalars[0].diffusivity"},
      {"scalars[0].buoyancy.gravity=[0, -1]", "expansion: is missing"},
      {"scalars[0].buoyancy={expansion: 1, gravity: [0, 0, -1]}", "gravity: needs 2 numbers"},
      {"scalars[1]={name: s, diffusivity: 0, initial: y, buoyancy: {expansion: 1}}",
       "reference: is missing"},
      {"scalars[0].boundaries=[y_min]", "expected `name: settings`"},
      {"scalars[0].boundaries.y_mim.value=1", "did you mean y_min?"},
      {"scalars[0].boundaries.z_min.value=1", "has no such face"},
      {"scalars[0].boundaries.y_min=insolated", "did you mean insulated?"},
      {"scalars[0].boundaries.y_min={}", "boundaries.y_min: is empty"},
      {"scalars[0].boundaries.y_min={value: 1, flux: 1}", "cannot be given together"},
      {"scalars[0].boundaries.y_min.value=1 +", "boundaries.y_min.value"},
      {"scalars[0].boundaries.y_min.power=1", "needs fluid.specific_heat"},
      {"scalars[0].boundaries.x_min.flux=1", "takes only a value"},
      {"scalars[0].sources.stack.rate=1", "sources.stack: names no zone"},
      {"zones=[{name: stack, box: {min: [0, 0], max: [1, 1]}}]", "name it in a scalar's sources"},
      {"bodies[0].solid.conductivity=1", "needs fluid.specific_heat"}};
  for (const auto& [setting, fault] : refusals) {
    EXPECT_THAT(ChannelWith({kHeat, setting}), FailsWith(fault)) << setting;
  }
  const std::string watts = "fluid.specific_heat=1000", solid = "bodies[0].solid.conductivity=1";
  EXPECT_THAT(ChannelWith({watts, solid}), FailsWith("needs a scalar named temperature"));
  EXPECT_THAT(ChannelWith({kHeat, watts, solid, "bodies[0].solid.density=1"}),
              FailsWith("needs both"));
  EXPECT_THAT(ChannelWith({kHeat, watts, solid, "scalars[0].boundaries.post.value=1"}),
              FailsWith("that body conducts heat"));
  EXPECT_THAT(ChannelWith({"output.fields.quantities=scalars"}),
              FailsWith("the case has no scalars"));
}

TEST(Scalars, AWindTunnelTakesSolids) {
  const CaseFile file = Must(CaseFile::Parse(R"yaml(
wind_tunnel: draft
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5, specific_heat: 1005}
wind: {speed: 10}
bodies: [{name: block, box: {min: [0, 0, 0], max: [1, 1, 1]}, solid: {conductivity: 200, power: 50}}]
scalars: [{name: temperature, diffusivity: 2.1e-5}]
)yaml",
                                             "case.yaml", {}));
  EXPECT_GT(Must(MakePlan(file.spec())).steps, 0);
}

TEST(Scalars, TheirSettingsSurviveBeingWrittenOut) {
  const v1::Case spec = Channel(
      {kHeat,
       "scalars[0].boundaries={y_min: insulated, y_max: {insulated: true}, x_min: {value: 20 + y}}",
       "scalars[0].boundaries.y_min.flux=2", "scalars[0].limiter=false"});
  EXPECT_TRUE(spec.scalars(0).boundaries().at("y_max").has_insulated());
  const std::string yaml = CaseToYaml(spec);
  const v1::Case read = Must(CaseFile::Parse(yaml, "case.yaml", {})).spec();
  EXPECT_EQ(CaseToYaml(read), yaml);
  EXPECT_EQ(SurfaceSetting::Of(read, 0, "y_min").At({}), 2);
}

TEST(Scalars, ThePlanAllowsForDiffusionBuoyancyAndMemory) {
  const Plan plain = Must(MakePlan(Channel())), passive = Must(MakePlan(Channel({kHeat})));
  EXPECT_EQ(passive.steps, plain.steps);
  EXPECT_EQ(BytesACell(passive), BytesACell(plain) + 33);

  const Plan quick = Must(MakePlan(Channel({kHeat, "scalars[0].diffusivity=1"})));
  EXPECT_NEAR(1 / quick.units.viscosity(), 1. / 6, 0.005);

  // Free fall over the channel's height, at an acceleration of 100 m/s^2.
  const Plan buoyant =
      Must(MakePlan(Channel({kHeat, "scalars[0].boundaries.y_min.value=120",
                             "scalars[0].buoyancy={gravity: [0, -10], expansion: 0.1}"})));
  EXPECT_LT(std::sqrt(2 * 100 * 0.41) / buoyant.units.velocity(), 0.12);
}

}  // namespace
}  // namespace cumulo
