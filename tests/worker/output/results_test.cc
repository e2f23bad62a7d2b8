#include "worker/output/results.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "tests/support/csv_table.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr char kForcesHeader[] =
    "time,body,force_x,force_y,force_z,moment_x,moment_y,moment_z,drag_coefficient,"
    "lift_coefficient,side_coefficient,roll_coefficient,pitch_coefficient,yaw_coefficient\n";

// A force of 10 N and a moment of 5 N m have coefficients of one.
v1::Case Resolved() {
  v1::Case spec;
  spec.set_name("wing");
  spec.mutable_fluid()->set_density(2);
  spec.mutable_time()->set_average_from(5);
  v1::Reference& reference = *spec.mutable_reference();
  reference.set_velocity(2);
  reference.set_area(2.5);
  reference.set_length(0.5);
  for (const double v : {1, 0, 0}) reference.add_drag_direction(v);
  for (const double v : {0, 0, 1}) reference.add_lift_direction(v);
  return spec;
}

v1::Sample Loaded(double time, const std::vector<std::string>& bodies, const Vec3& force,
                  const Vec3& moment = {}) {
  v1::Sample sample;
  sample.set_time(time);
  for (const std::string& name : bodies) {
    v1::BodySample& body = *sample.add_bodies();
    body.set_name(name);
    body.set_force_x(force.x);
    body.set_force_y(force.y);
    body.set_force_z(force.z);
    body.set_moment_x(moment.x);
    body.set_moment_y(moment.y);
    body.set_moment_z(moment.z);
  }
  return sample;
}

class ResultsTest : public testing::Test {
 protected:
  std::string File(Results& results, const std::string& name) {
    Must(results.Flush());
    return Contents(folder.path() / name);
  }

  // Summarizes twice, as a running job does, after ten seconds of a force on one body.
  v1::Summary SummaryOf(const std::function<Vec3(double)>& force) {
    for (int i = 1; i <= 500; ++i) results.Record(Loaded(i / 50.0, {"wing"}, force(i / 50.0)));
    v1::Summary summary;
    summary.add_warnings()->set_code("high_mach");
    (*summary.mutable_bodies())["wing"].set_volume(3);
    results.Summarize(summary);
    results.Summarize(summary);
    return summary;
  }

  TestFolder folder;
  Results results{Resolved(), folder.path()};
};

TEST_F(ResultsTest, WritesHeadersAloneBeforeAnySample) {
  EXPECT_EQ(File(results, "forces.csv"), kForcesHeader);
  EXPECT_THAT(results.TakeFinishedFiles(),
              testing::ElementsAre("case.resolved.yaml", "forces.csv", "probes.csv", "monitors.csv",
                                   "boundaries.csv", "spectra.csv"));
  EXPECT_THAT(results.TakeFinishedFiles(), testing::IsEmpty());
  EXPECT_EQ(File(results, "probes.csv"), "time,probe,velocity_x,velocity_y,velocity_z,pressure\n");
  EXPECT_THAT(File(results, "monitors.csv"),
              testing::StartsWith("time,kinetic_energy,mass,max_speed"));
  EXPECT_THAT(File(results, "case.resolved.yaml"), HasSubstr("name: wing\n"));
  v1::Summary summary;
  results.Summarize(summary);
  EXPECT_EQ(summary.ByteSizeLong(), 0);
}

TEST_F(ResultsTest, AddsCoefficientsAndATotalOfSeveralBodies) {
  const v1::Sample sample = results.Record(Loaded(3 * 0.1, {"a", "b"}, {10, 20, 30}, {20, 25, 30}));
  EXPECT_EQ(sample.bodies(2).drag_coefficient(), 2);
  EXPECT_EQ(File(results, "forces.csv"), std::string(kForcesHeader) +
                                             "0.3,a,10,20,30,20,25,30,1,3,2,4,5,6\n"
                                             "0.3,b,10,20,30,20,25,30,1,3,2,4,5,6\n"
                                             "0.3,total,20,40,60,40,50,60,2,6,4,8,10,12\n");
}

TEST_F(ResultsTest, LeavesUndefinedValuesEmpty) {
  v1::Case spec = Resolved();
  spec.mutable_reference()->clear_velocity();
  Results bare(spec, folder.path());
  bare.Record(Loaded(6, {"a"}, {1.0 / 3, -0.0, NAN}));
  EXPECT_THAT(File(bare, "forces.csv"), EndsWith("\n6,a,0.3333333333333333,0,,0,0,0,,,,,,\n"));
  v1::Summary summary;
  bare.Summarize(summary);
  EXPECT_EQ(summary.bodies().at("a").force_x().mean(), 1.0 / 3);
  EXPECT_FALSE(summary.bodies().at("a").has_force_z());
  EXPECT_FALSE(summary.bodies().at("a").has_drag_coefficient());
}

TEST_F(ResultsTest, KeepsNamesAsTextInSpreadsheets) {
  results.Record(Loaded(1, {"=1+1", "a,\"b\"", "@c;d"}, {}));
  const std::string csv = File(results, "forces.csv");
  EXPECT_THAT(csv, HasSubstr("\n1,'=1+1,0"));
  EXPECT_THAT(csv, HasSubstr("\n1,\"a,\"\"b\"\"\",0"));
  EXPECT_THAT(csv, HasSubstr("\n1,\"'@c;d\",0"));
}

TEST_F(ResultsTest, SummarizesProbesFacesAndMeanVelocityOverTheWindow) {
  for (int t = 0; t <= 10; ++t) {
    v1::Sample sample;
    sample.set_time(t);
    sample.add_probes()->set_name("p");
    sample.mutable_probes(0)->set_pressure(t);
    sample.add_boundaries()->set_name("x_max");
    sample.mutable_boundaries(0)->set_flow_rate(2 * t);
    sample.mutable_monitors()->set_mean_velocity_y(3 * t);
    results.Record(sample);
  }
  v1::Summary summary;
  results.Summarize(summary);
  EXPECT_DOUBLE_EQ(summary.probes().at("p").pressure().mean(), 7.5);
  EXPECT_EQ(summary.boundaries().at("x_max").flow_rate().min(), 10);
  EXPECT_FALSE(summary.boundaries().at("x_max").has_force_x());
  EXPECT_EQ(summary.mean_velocity().y().last(), 30);
  EXPECT_THAT(summary.bodies(), testing::IsEmpty());
  EXPECT_THAT(File(results, "probes.csv"), EndsWith("\n10,p,0,0,0,10\n"));
  EXPECT_THAT(File(results, "monitors.csv"), EndsWith("\n10,0,0,0,0,30,0,\n"));
  EXPECT_THAT(File(results, "boundaries.csv"), EndsWith("\n10,x_max,20,0,,,\n"));
}

TEST_F(ResultsTest, TakesStrouhalFromTheLargerSwing) {
  const v1::Summary summary = SummaryOf([](double t) {
    const double phase = 2 * std::numbers::pi * 0.9 * t;
    return Vec3{10 + std::sin(2 * phase), 3 * std::sin(phase), 50 + std::sin(3 * phase)};
  });
  const v1::BodySummary& wing = summary.bodies().at("wing");
  EXPECT_NEAR(wing.strouhal(), 0.9 * 0.5 / 2, 1e-4);
  EXPECT_NEAR(wing.drag_coefficient().mean(), 1, 1e-3);
  EXPECT_EQ(wing.volume(), 3);
  EXPECT_EQ(summary.warnings_size(), 1);
  EXPECT_EQ(summary.bodies().at("total").force_x().mean(), wing.force_x().mean());
  EXPECT_THAT(File(results, "forces.csv"), testing::Not(HasSubstr("total")));
}

TEST_F(ResultsTest, FindsNeitherSheddingNorDriftInASettledFlow) {
  const v1::Summary summary =
      SummaryOf([](double t) { return Vec3{10 + std::exp(-t), 0, 1e-4 * std::sin(9 * t)}; });
  EXPECT_FALSE(summary.bodies().at("wing").has_strouhal());
  EXPECT_EQ(summary.warnings_size(), 1);
}

TEST_F(ResultsTest, WarnsOnceOfDriftingDrag) {
  const v1::Summary summary = SummaryOf([](double t) { return Vec3{57.5 - t, 0, 0}; });
  ASSERT_EQ(summary.warnings_size(), 2);
  EXPECT_EQ(summary.warnings(1).code(), "mean_drifts");
  EXPECT_THAT(summary.warnings(1).message(),
              HasSubstr("drag on wing, 50 N, still drifts: it changes by -2.5"));
}

TEST_F(ResultsTest, WarnsOfDriftingLiftButNotOfOneThatIsAboutZero) {
  EXPECT_EQ(SummaryOf([](double t) { return Vec3{10, 1e-4 * t, -1e-3 * t}; }).warnings_size(), 1);
  for (int i = 1; i <= 500; ++i) results.Record(Loaded(10 + i / 50., {"wing"}, {10, 0, i / 500.}));
  v1::Summary summary;
  results.Summarize(summary);
  ASSERT_EQ(summary.warnings_size(), 1);
  EXPECT_THAT(summary.warnings(0).message(), HasSubstr("lift on wing"));
}

TEST_F(ResultsTest, NamesTheWorstOfTheFacesAndProbesThatDrift) {
  for (int i = 0; i <= 100; ++i) {
    v1::Sample sample;
    sample.set_time(i / 10.);
    v1::ProbeSample& probe = *sample.add_probes();
    probe.set_name("p");
    probe.set_velocity_x(2 + 1e-3 * i);
    probe.set_velocity_y(1e-6 * i);
    for (const auto& [name, rate] : {std::pair("x_max", 1 + 0.01 * i), {"y_min", 1e-9 * i}}) {
      sample.add_boundaries()->set_name(name);
      sample.mutable_boundaries()->rbegin()->set_flow_rate(rate);
      sample.mutable_boundaries()->rbegin()->set_pressure(1e-6 * i);
    }
    results.Record(sample);
  }
  v1::Summary summary;
  results.Summarize(summary);
  ASSERT_EQ(summary.warnings_size(), 1);
  EXPECT_THAT(summary.warnings(0).message(),
              testing::AllOf(HasSubstr("flow rate through x_max"), HasSubstr("2 means drift")));
}

TEST_F(ResultsTest, TheSpectrumPeaksAtTheSwingAndHoldsItsVariance) {
  SummaryOf([](double t) { return Vec3{10, 0, 5 + 3 * std::sin(2 * std::numbers::pi * 4 * t)}; });
  const CsvTable spectra(File(results, "spectra.csv"));
  const std::vector<double> frequency = spectra.Column("frequency");
  const std::vector<double> force = spectra.Column("force_z");
  const size_t peak = std::ranges::max_element(force) - force.begin();
  EXPECT_NEAR(frequency[peak], 4, frequency[0] / 2);
  EXPECT_DOUBLE_EQ(spectra.Column("strouhal")[peak], frequency[peak] * 0.5 / 2);
  EXPECT_NEAR(std::reduce(force.begin(), force.end()) * frequency[0], 4.5, 0.01);
  EXPECT_NEAR(spectra.Column("lift_coefficient")[peak], force[peak] / 100, 1e-9);
}

}  // namespace
}  // namespace cumulo
