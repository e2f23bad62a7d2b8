#include <cstdint>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/fuzzer.h"

// Puts the seeds in the corpus, if the last argument is its folder.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : cumulo::Seeds()) {
    std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  cumulo::Fuzz({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}
