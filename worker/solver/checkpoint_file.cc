#include "worker/solver/checkpoint_file.h"

#include <absl/strings/str_cat.h>
#include <zlib.h>

#include <bit>
#include <optional>

namespace cumulo {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "CUMULO CHECKPOINT\n";

uint32_t Checksum(std::string_view bytes, uint32_t so_far = 0) {
  if (bytes.empty()) return so_far;  // zlib restarts on a null pointer.
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class T>
std::string Encode(T number) {
  return std::string(AsBytes<T>({&number, 1}));
}

// Takes bytes from the front of a view. Past its end it gives nothing, and notes that.
struct Cursor {
  std::string_view rest;
  bool overrun = false;

  std::string_view Take(uint64_t count) {
    overrun |= count > rest.size();
    const std::string_view taken = rest.substr(0, overrun ? 0 : count);
    rest.remove_prefix(taken.size());
    return taken;
  }
  template <class T>
  T Number() {
    T number = 0;
    std::ranges::copy(Take(sizeof number), reinterpret_cast<char*>(&number));
    return number;
  }
};

}  // namespace

void CheckpointWriter::Add(const std::string& name, std::string bytes) {
  const uint64_t size = bytes.size();
  Add(name, size, [bytes = std::move(bytes)](ChunkSink sink) { return sink(bytes); });
}

void CheckpointWriter::Add(const std::string& name, uint64_t size, Producer producer) {
  sections_.push_back({name, size, std::move(producer)});
}

absl::Status CheckpointWriter::Write(const std::filesystem::path& path) const {
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path.parent_path()));
  CUMULO_RETURN_IF_ERROR(file.Append(std::string(kMagic) + Encode(kCheckpointVersion)));
  for (const auto& [name, size, producer] : sections_) {
    CUMULO_RETURN_IF_ERROR(file.Append(Encode<uint32_t>(name.size()) + name + Encode(size)));
    uint32_t checksum = Checksum(name);
    CUMULO_RETURN_IF_ERROR(producer([&](std::string_view piece) {
      checksum = Checksum(piece, checksum);
      return file.Append(piece);
    }));
    CUMULO_RETURN_IF_ERROR(file.Append(Encode(checksum)));
  }
  CUMULO_RETURN_IF_ERROR(file.Append(Encode<uint32_t>(0)));
  return file.RenameTo(path);
}

bool CheckpointReader::Recognizes(std::string_view bytes) { return bytes.starts_with(kMagic); }

absl::StatusOr<CheckpointReader> CheckpointReader::Parse(std::string_view bytes) {
  if (!Recognizes(bytes)) return BadCheckpoint("does not start as one does");
  Cursor cursor = {bytes.substr(kMagic.size())};
  if (const auto version = cursor.Number<uint32_t>(); version != kCheckpointVersion) {
    return BadCheckpoint(absl::StrCat("has format ", version, ", and this Cumulo reads format ",
                                      kCheckpointVersion, "; upgrade the worker"));
  }
  CheckpointReader reader;
  while (const auto name_length = cursor.Number<uint32_t>()) {
    const std::string_view name = cursor.Take(name_length);
    const std::string_view section = cursor.Take(cursor.Number<uint64_t>());
    const auto checksum = cursor.Number<uint32_t>();
    if (cursor.overrun) break;
    if (checksum != Checksum(section, Checksum(name))) return BadCheckpoint("is corrupt");
    reader.sections_[std::string(name)] = section;
  }
  if (cursor.overrun) return BadCheckpoint("is cut off");
  if (!cursor.rest.empty()) return BadCheckpoint("is corrupt");
  return reader;
}

absl::StatusOr<std::string_view> CheckpointReader::Section(const std::string& name) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) return BadCheckpoint("lacks the section " + name);
  return found->second;
}

absl::StatusOr<std::string_view> CheckpointReader::Section(const std::string& name,
                                                           uint64_t size) const {
  CUMULO_ASSIGN_OR_RETURN(const std::string_view bytes, Section(name));
  if (bytes.size() != size)
    return BadCheckpoint("has a section " + name + " that does not fit this grid");
  return bytes;
}

absl::Status CheckpointReader::BadCheckpoint(const std::string& fault) {
  return absl::DataLossError("the checkpoint " + fault);
}

}  // namespace cumulo
