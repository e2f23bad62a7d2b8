#include "common/service/digest.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <future>
#include <stdexcept>

#include "common/service/files.h"

namespace cumulo {

Digester::Digester() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL offers no SHA-256");
  }
}

void Digester::Add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  size_ += std::ssize(bytes);
}

absl::Status Digester::AddDuring(std::string_view bytes, absl::FunctionRef<absl::Status()> work) {
  constexpr size_t kWorthAThread = 256 << 10;
  std::future<void> adding =
      std::async(bytes.size() < kWorthAThread ? std::launch::deferred : std::launch::async,
                 [&] { Add(bytes); });
  absl::Status status = work();
  adding.get();
  return status;
}

Blob Digester::Finish() {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(hash.data()), nullptr);
  return {absl::BytesToHexString(hash), size_};
}

std::string DigestOf(std::string_view bytes) {
  Digester digester;
  digester.Add(bytes);
  return digester.Finish().digest;
}

absl::StatusOr<std::string> DigestOfFile(const std::filesystem::path& path) {
  Digester digester;
  CUMULO_RETURN_IF_ERROR(ReadInChunks(path, [&](std::string_view chunk) {
    digester.Add(chunk);
    return absl::OkStatus();
  }));
  return digester.Finish().digest;
}

absl::Status CheckDigest(const std::string& text) {
  constexpr size_t kLength = 2 * SHA256_DIGEST_LENGTH;
  if (text.size() == kLength && text.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", absl::CHexEscape(text.substr(0, kLength + 1)),
                   "' is no digest; give the file's SHA-256 as 64 lower-case hex digits"));
}

}  // namespace cumulo
