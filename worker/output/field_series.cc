#include "worker/output/field_series.h"

#include <absl/strings/str_format.h>

namespace cumulo {
namespace {

constexpr char kIndex[] = R"(<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
%s  </Collection>
</VTKFile>
)";

std::string StemOf(const std::string& series, size_t index) {
  return absl::StrFormat("%s/%04d", series, index);
}

std::string Index(const std::string& series, const std::vector<double>& times,
                  const char* extension) {
  const std::string folder = std::filesystem::path(series).filename();
  std::string entries;
  for (size_t i = 0; i < times.size(); ++i) {
    absl::StrAppendFormat(&entries, "    <DataSet timestep=\"%.15g\" part=\"0\" file=\"%s\"/>\n",
                          times[i], StemOf(folder, i) + extension);
  }
  return absl::StrFormat(kIndex, entries);
}

}  // namespace

absl::Status FieldSeries::Add(double time, std::vector<Image> blocks) {
  times_.push_back(time);
  const char* extension = blocks[0].hidden.empty() ? ".vti" : ".vtm";
  return WriteBlocksLater(std::move(blocks), folder_, StemOf(name_, times_.size() - 1),
                          Indexer(extension));
}

absl::Status FieldSeries::Add(double time, const char* extension, size_t held_bytes,
                              std::function<absl::Status(const std::filesystem::path&)> write) {
  times_.push_back(time);
  return folder_.WriteLater(StemOf(name_, times_.size() - 1) + extension, held_bytes,
                            std::move(write), Indexer(extension));
}

std::function<absl::Status()> FieldSeries::Indexer(const char* extension) const {
  return [&folder = folder_, name = name_, times = times_, extension] {
    return folder.Write(name + ".pvd", Index(name, times, extension));
  };
}

}  // namespace cumulo
