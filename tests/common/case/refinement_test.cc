#include "common/case/refinement.h"

#include "common/case/wind_tunnel.h"
#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

TEST(Refinement, NamesEachMistake) {
  for (const auto& [regions, fault] : std::vector<Refusal>{
           {"[{level: 1}]", "has no place"},
           {"[{box: {min: [0, 0], max: [1, 1]}}]", "must be from 1"},
           {"[{level: 9, body: post, distance: 1}]", "to 8"},
           {"[{level: 1, body: pole, distance: 1}]", "there is no body"},
           {"[{level: 1, body: post}]", "refinement[0].distance"},
           {"[{level: 1, box: {min: [0, 0], max: [1, 1]}, distance: 1}]", "measured from a body"},
           {"[{level: 1, box: {min: [3, 0], max: [4, 1]}}]", "outside the domain along x"},
           {"[{level: 1, auto: 30}]", "follows from auto.cells_across"},
           {"[auto, auto]", "given twice"},
           {"{auto: -1}", "cells_across"}}) {
    EXPECT_THAT(ChannelWith({"refinement=" + regions}), FailsWith(fault));
  }
  EXPECT_THAT(ChannelWith({"refinement=auto", "bodies=null"}), FailsWith("needs a body"));
}

TEST(Refinement, AutoGivesTheCellsAskedForAndLongerWakesOnCoarserLevels) {
  const std::array post = {Bounds{{0.15, 0.15, -1}, {0.25, 0.25, 1}}};
  v1::Case spec = Channel({"refinement=auto"});
  Must(SpellOutRefinement(spec, post, Vec3::Unit(0)));
  EXPECT_EQ(FinestLevel(spec), 3);
  ASSERT_EQ(spec.refinement_size(), 3);
  EXPECT_GT(spec.refinement(1).box().max(0), spec.refinement(0).box().max(0));
  EXPECT_GT(spec.refinement(0).box().max(0) - 0.25, 0.15 - spec.refinement(0).box().min(0));
  EXPECT_EQ(spec.refinement(2).body(), "post");

  spec = Channel({"refinement={auto: 10}"});
  Must(SpellOutRefinement(spec, post, Vec3::Unit(0)));
  EXPECT_EQ(spec.refinement_size(), 0);
  spec = Channel({"refinement={auto: 1e4}"});
  EXPECT_THAT(SpellOutRefinement(spec, post, Vec3::Unit(0)), FailsWith("past the limit of 8"));
}

constexpr char kShortForm[] = R"yaml(
wind_tunnel: standard
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
wind: {speed: 20}
bodies: [{name: crate, box: {min: [0, -0.5, 0], max: [4, 0.5, 1]}}]
)yaml";

v1::Case TunnelAround(const Bounds& body, const std::vector<std::string>& settings = {}) {
  return Must(SpellOutWindTunnel(Must(CaseFile::Parse(kShortForm, "case.yaml", settings)).spec(),
                                 std::array{body}));
}

TEST(WindTunnel, LeavesRoomAndPutsAFloorUnderWhatStands) {
  const v1::Case standing = TunnelAround({{0, -0.5, 0}, {4, 0.5, 1}});
  const v1::Domain& domain = standing.domain();
  EXPECT_EQ(domain.min(2), 0);
  EXPECT_TRUE(standing.boundaries().z_min().has_wall());
  EXPECT_GT((domain.max(1) - domain.min(1)) * domain.max(2), 100);
  EXPECT_GT(domain.max(0) - 4, -2 * domain.min(0));
  EXPECT_NEAR(standing.time().average_from(), 5 * 4. / 20, 1e-12);

  const v1::Case flying = TunnelAround({{0, -0.5, -0.5}, {4, 0.5, 0.5}}, {"time.end=0.5"});
  EXPECT_FALSE(flying.boundaries().has_z_min());
  EXPECT_NEAR(flying.domain().min(2), -flying.domain().max(2), 1e-12);
  EXPECT_EQ(flying.time().average_from(), 0.25);

  const v1::Case driving = TunnelAround({{0, -0.5, 0}, {4, 0.5, 1}}, {"wind_tunnel.ground=road"});
  EXPECT_EQ(driving.boundaries().z_min().wall().velocity(0).number_value(), 20);
}

TEST(WindTunnel, RefusesWhatContradictsIt) {
  for (const auto& [setting, fault] : std::vector<Refusal>{
           {"domain={min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.1}", "follows from wind_tunnel"},
           {"refinement=auto", "follows from wind_tunnel"},
           {"wind=null", "wind.speed"},
           {"bodies=null", "needs a body"},
           {"bodies[0].box={min: [0, 0], max: [1, 1]}", "a wind_tunnel is 3D"},
           {"bodies[0].cylinder={center: [0, 0, 0], radius: 1}", "cylinder.length"},
           {"wind_tunnel=best", "standard"},
           {"wind_tunnel={ground: none, ground_height: 0}", "need a ground"}}) {
    EXPECT_THAT(CaseFile::Parse(kShortForm, "case.yaml", {setting}), FailsWith(fault));
  }
}

}  // namespace
}  // namespace cumulo
