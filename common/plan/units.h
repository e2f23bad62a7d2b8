#pragma once

namespace cumulo {

// The one place where SI meets the lattice. Each value is the SI size of one lattice unit.
struct Units {
  double length = 0;
  double time = 0;
  double density = 0;
  // The pressure at a lattice density of 1, in Pa.
  double pressure_offset = 0;
  // Lattice::depth_factor.
  double depth_factor = 1;

  double velocity() const { return length / time; }
  double acceleration() const { return velocity() / time; }
  double viscosity() const { return length * velocity(); }
  double volume() const { return length * length * length * depth_factor; }
  double mass() const { return density * volume(); }
  double flow_rate() const { return volume() / time; }
  double force() const { return mass() * acceleration(); }
  double moment() const { return force() * length; }

  // The lattice's pressure is a third of its density.
  double PressureChange(double density_change) const {
    return density_change / 3 * density * velocity() * velocity();
  }
  double Pressure(double excess_density) const {
    return pressure_offset + PressureChange(excess_density);
  }
  double ExcessDensity(double pressure) const {
    return 3 * (pressure - pressure_offset) / (density * velocity() * velocity());
  }
};

}  // namespace cumulo
