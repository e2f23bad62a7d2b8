#pragma once

#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/service/files.h"
#include "common/status.h"

// A checkpoint is a list of named sections, so that each feature can add its own. All numbers are
// little-endian. After the magic word and the version (4 bytes), each section has the length of its
// name (4), the name, its length (8), its bytes, and the CRC-32 of name and bytes (4). A section
// with no name ends the file.

namespace cumulo {

inline constexpr uint32_t kCheckpointVersion = 1;

template <class T>
std::string_view AsBytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

class CheckpointWriter {
 public:
  // Makes a large section's bytes, piece by piece, when the file is written.
  using Producer = std::function<absl::Status(ChunkSink)>;

  void Add(const std::string& name, std::string bytes);
  void Add(const std::string& name, uint64_t size, Producer producer);
  template <class T>
  void AddValues(const std::string& name, const std::vector<T>& values) {
    Add(name, std::string(AsBytes<T>(values)));
  }

  absl::Status Write(const std::filesystem::path& path) const;

 private:
  struct Section {
    std::string name;
    uint64_t size;
    Producer producer;
  };
  std::vector<Section> sections_;
};

// A view of a checkpoint's bytes. Every fault is DataLoss.
class CheckpointReader {
 public:
  static bool Recognizes(std::string_view bytes);
  static absl::StatusOr<CheckpointReader> Parse(std::string_view bytes);

  bool Has(const std::string& name) const { return sections_.contains(name); }
  absl::StatusOr<std::string_view> Section(const std::string& name) const;
  // A section that must hold exactly this many bytes.
  absl::StatusOr<std::string_view> Section(const std::string& name, uint64_t size) const;

  template <class T>
  absl::Status ReadValues(const std::string& name, std::vector<T>& values) const {
    CUMULO_ASSIGN_OR_RETURN(const std::string_view bytes, Section(name, values.size() * sizeof(T)));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return absl::OkStatus();
  }

  template <class Message>
  absl::StatusOr<Message> Read(const std::string& name) const {
    CUMULO_ASSIGN_OR_RETURN(const std::string_view bytes, Section(name));
    Message message;
    if (bytes.size() > INT32_MAX ||
        !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return BadCheckpoint("has an unreadable section " + name);
    }
    return message;
  }

  // "the checkpoint FAULT".
  static absl::Status BadCheckpoint(const std::string& fault);

 private:
  std::map<std::string, std::string_view> sections_;
};

}  // namespace cumulo
