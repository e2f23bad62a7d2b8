#include "worker/solver/forcing/readings.h"

#include "common/case/frame.h"

namespace cumulo {
namespace {

void ReadZone(int index, std::span<const ForcingTotals> totals, int steps, const Setup& setup,
              v1::ZoneSample& zone) {
  const Units& units = setup.plan.units;
  const ZoneExtent& extent = setup.zones[index];
  const auto mean = [&](int quantity) {
    // A force adds up over a level's steps, and the flow is their mean.
    const bool of_flow = quantity >= ZoneTotals::kMomentum && quantity < ZoneTotals::kPower;
    double sum = 0;
    for (int level = 0; level < std::ssize(totals); ++level) {
      const LevelSetup& own = setup.levels[level];
      sum += Signed(totals[level].zones[index].of[quantity]) / own.zones.laws[index].units *
             std::ldexp(own.plan.lattice.volume_share(), of_flow ? -level : 0);
    }
    return sum / steps;
  };
  const auto vector = [&](int first) {
    return Vec3{mean(first), mean(first + 1),
                setup.plan.lattice.dimensions == 2 ? 0 : mean(first + 2)};
  };
  zone.set_name(setup.resolved.zones(index).name());
  const Vec3 force = Vec3{} - units.force() * vector(ZoneTotals::kForce);
  zone.set_force_x(force.x);
  zone.set_force_y(force.y);
  zone.set_force_z(force.z);
  zone.set_power(0 - units.force() * units.velocity() * mean(ZoneTotals::kPower));
  const Vec3 velocity = units.velocity() / extent.cells * vector(ZoneTotals::kVelocity);
  zone.set_velocity_x(velocity.x);
  zone.set_velocity_y(velocity.y);
  zone.set_velocity_z(velocity.z);

  const Vec3 through = units.velocity() / extent.cells * vector(ZoneTotals::kMomentum) -
                       Frame::Of(setup.resolved).VelocityAt(extent.centroid);
  for (const Vec3& way : extent.ways) {
    zone.set_flow_rate(zone.flow_rate() +
                       extent.cells * units.volume() * std::abs(Dot(through, way)));
  }
  const v1::Traffic& traffic = setup.resolved.zones(index).traffic();
  if (traffic.vehicles() == 0) return;
  const ZoneTables& tables = setup.levels[0].zones;
  const int street = tables.laws[index].street;
  zone.set_vehicle_speed(traffic.speed_limit() * Signed(totals[0].vehicle_speeds[street]) / steps /
                         traffic.vehicles() / tables.streets[street].top_speed);
}

void ReadFlowControl(const FlowControlTotals& totals, int steps, const Setup& setup,
                     v1::FlowControlSample& control) {
  const Plan& plan = setup.plan;
  const double porosity = setup.fluid_volume / static_cast<double>(plan.lattice.cells());
  control.set_acceleration(plan.units.acceleration() * totals.acceleration / steps);
  control.set_bulk_velocity(plan.units.velocity() * totals.momentum);
  control.set_flow_rate(control.bulk_velocity() *
                        MeanSection(setup.resolved.flow_control(), plan.lattice, porosity));
}

}  // namespace

void ReadForcing(std::span<const ForcingTotals> totals, int steps, const Setup& setup,
                 v1::Sample& sample) {
  for (int i = 0; i < setup.resolved.zones_size(); ++i) {
    ReadZone(i, totals, steps, setup, *sample.add_zones());
  }
  if (!setup.resolved.has_flow_control()) return;
  ReadFlowControl(*totals[0].control, steps, setup, *sample.mutable_flow_control());
}

void ReadRotor(const Surface& surface, const v1::Case& resolved, v1::BodySample& load) {
  if (!resolved.has_rotating_frame() || !IsCarried(surface.boundary)) return;
  const Frame frame = Frame::Of(resolved);
  const Vec3 force = {load.force_x(), load.force_y(), load.force_z()};
  const Vec3 moment = {load.moment_x(), load.moment_y(), load.moment_z()};
  const Vec3 arm = Vec3::From(resolved.reference().moment_center()) - frame.center;
  load.set_thrust(Dot(force, frame.axis));
  load.set_torque(Dot(moment + Cross(arm, force), frame.axis));
  load.set_power(frame.rate * load.torque());
}

}  // namespace cumulo
