#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

struct evp_md_ctx_st;

namespace cumulo {

// What names some bytes.
struct Blob {
  std::string digest;  // Their SHA-256, in lower-case hex.
  int64_t size = 0;
};

// Computes the digest of a stream of bytes.
class Digester {
 public:
  Digester();

  void Add(std::string_view bytes);
  // The same, on another thread while `work` runs, since hashing takes as long as sending or
  // writing the bytes. Returns the status of `work`.
  absl::Status AddDuring(std::string_view bytes, absl::FunctionRef<absl::Status()> work);
  // Call it once.
  Blob Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  int64_t size_ = 0;
};

std::string DigestOf(std::string_view bytes);
absl::StatusOr<std::string> DigestOfFile(const std::filesystem::path& path);

// InvalidArgument unless the text has the form of a digest, and so is safe as a file name.
absl::Status CheckDigest(const std::string& text);

}  // namespace cumulo
