#include "worker/solver/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/service/files.h"

namespace cumulo {

absl::StatusOr<MappedFile> MappedFile::Open(const std::filesystem::path& path) {
  CUMULO_ASSIGN_OR_RETURN(const Descriptor file, Descriptor::Open(path, O_RDONLY));
  MappedFile mapped;
  const size_t size = mapped.size_ = lseek(file.number(), 0, SEEK_END);
  if (size == 0) return mapped;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (data == MAP_FAILED) return FileError("read", path);
  mapped.data_.reset(static_cast<char*>(data), [size](char* memory) { munmap(memory, size); });
  return mapped;
}

}  // namespace cumulo
