#include "worker/solver/image_reader.h"

#include <tuple>

#include "common/case/vocabulary.h"
#include "worker/kernels/kernel.h"
#include "worker/solver/divergence.h"

namespace cumulo {
namespace {

using Kind = ReadQuantity::Kind;

std::vector<std::string> CumulantNames() {
  std::vector<std::string> names(kHigherCumulants);
  for (int i = 0; i < kHigherCumulants; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      names[i].append(Digit(HigherCumulantPlace(i), axis), "xyz"[axis]);
    }
  }
  return names;
}

// What a quantity is on the lattice, and the factor that gives it in SI units.
std::pair<Kind, double> KindAndScale(v1::Quantity quantity, const Plan& plan) {
  const Units& units = plan.units;
  const double stress = units.density * units.velocity() * units.velocity();
  switch (quantity) {
    case v1::QUANTITY_PRESSURE:
      return {Kind::kPressure, stress / 3};
    case v1::QUANTITY_VISCOUS_STRESS:
      return {Kind::kStress, stress};
    case v1::QUANTITY_EDDY_VISCOSITY:
      return {Kind::kEddyViscosity, units.viscosity()};
    case v1::QUANTITY_VELOCITY_CURVATURE:
      return {Kind::kCurvature, 1 / (units.time * units.length)};
    case v1::QUANTITY_RESOLUTION_INDICATORS:
      return {Kind::kResolution, 1 / plan.timing.expected_speed};
    case v1::QUANTITY_VORTICITY:
      return {Kind::kVorticity, 1 / units.time};
    case v1::QUANTITY_Q_CRITERION:
      return {Kind::kQ, 1 / (units.time * units.time)};
    case v1::QUANTITY_HIGHER_CUMULANTS:
      return {Kind::kCumulants, 1};
    default:
      return {Kind::kVelocity, units.velocity()};
  }
}

}  // namespace

Image BlankImage(const Setup& setup, const View& view) {
  const Lattice& lattice = setup.plan.lattice;
  Image image;
  image.size = view.box.size;
  image.flat = view.flat;
  image.spacing = view.box.stride * lattice.cell_size;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    // Each value stays at the centre of its own cell.
    const double shift = view.flat[axis] ? 0.5 : (1 - view.box.stride) / 2.;
    image.origin[axis] = lattice.origin[axis] + lattice.cell_size * (view.box.first[axis] + shift);
  }
  image.solid = HostArray<uint8_t>(view.box.cells());
  image.compressed = setup.resolved.output().compression() == v1::Output::COMPRESSION_ZLIB;
  return image;
}

ImageReader::ImageReader(Device& device, const Setup& setup, const Level& level)
    : device_(device),
      setup_(setup),
      level_(level),
      map_(device, *setup.grid, level.bricks().fluid),
      // Small beside the state.
      values_(device, std::clamp<int64_t>(setup.grid->fluid_cells() / 4, 1 << 14, 1 << 22)),
      marks_(device, values_.size()) {}

absl::StatusOr<Image> ImageReader::Read(const View& view,
                                        const std::vector<v1::Quantity>& quantities,
                                        double mean_density) {
  Image image = BlankImage(setup_, view);
  for (const v1::Quantity quantity : quantities) {
    ReadQuantity kernel = KernelFor(quantity, mean_density);
    kernel.box = view.box;
    const std::span<uint8_t> marks = image.arrays.empty() ? image.solid : std::span<uint8_t>();
    Image::Array& array = image.Add(WordOf(*v1::Quantity_descriptor()->FindValueByNumber(quantity)),
                                    kernel.components);
    if (kernel.kind == Kind::kCumulants) array.component_names = CumulantNames();
    if (kernel.kind == Kind::kResolution) {
      array.component_names = {"advection", "sums", "differences", "mixed"};
    }
    Download(kernel, array.values, marks);
  }
  const size_t broken = image.solid.bytes().find(ReadQuantity::kBroken);
  if (broken == std::string_view::npos) return image;
  return Diverged(setup_, level_.step(), view.box.CellAt(static_cast<int64_t>(broken)));
}

ReadQuantity ImageReader::KernelFor(v1::Quantity quantity, double mean_density) const {
  const Plan& plan = setup_.plan;
  ReadQuantity kernel = {};
  kernel.neighbours = map_.neighbours();
  kernel.state = level_.state();
  kernel.previous_state = level_.previous_state();
  kernel.force = level_.force();
  kernel.relaxation = level_.relaxation();
  kernel.viscosity = static_cast<float>(plan.viscosity);
  kernel.expected_speed = static_cast<float>(plan.timing.expected_speed);
  kernel.flat = plan.lattice.dimensions == 2;
  std::tie(kernel.kind, kernel.scale) = KindAndScale(quantity, plan);
  if (kernel.kind == Kind::kPressure) kernel.offset = plan.units.Pressure(-mean_density);
  kernel.components = ComponentsOf(quantity);
  kernel.values = values_.data();
  kernel.marks = marks_.data();
  return kernel;
}

void ImageReader::Download(ReadQuantity kernel, std::span<float> values, std::span<uint8_t> marks) {
  const auto part = static_cast<int64_t>(values_.size()) / kernel.components;
  for (; kernel.first < kernel.box.cells(); kernel.first += part) {
    kernel.items = std::min(part, kernel.box.cells() - kernel.first);
    const int64_t words = kernel.items * kernel.components;
    kernel.bytes = kernel.items * sizeof(Flow<float>) + words * sizeof(float);
    device_.Launch(kernel);
    values_.Download(values.subspan(kernel.first * kernel.components, words));
    if (!marks.empty()) device_.Download(&marks[kernel.first], marks_.data(), kernel.items);
  }
}

}  // namespace cumulo
