#include <random>

#include "common/service/blob_client.h"
#include "tests/server/test_server.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

class BlobServiceTest : public testing::Test {
 protected:
  fs::path StoredAt(const Blob& blob) const {
    return server_.options().data / "blobs" / blob.digest;
  }

  TestFolder folder_;
  TestServer server_{"127.0.0.1:0"};
  BlobClient client_{server_.channel()};
};

TEST_F(BlobServiceTest, MovesFilesOfAnySize) {
  std::mt19937 random(1);
  for (const int size : {0, 1, 1 << 20, (5 << 20) + 3}) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const Blob blob = Must(client_.Upload(folder_.Write("up", bytes)));
    EXPECT_EQ(blob.digest, DigestOf(bytes));
    EXPECT_EQ(blob.size, size);
    Must(client_.Download(blob.digest, folder_.path() / "new" / "down"));
    EXPECT_TRUE(Contents(folder_.path() / "new" / "down") == bytes) << size;
  }
}

TEST_F(BlobServiceTest, SkipsWhatTheServerHas) {
  const fs::path file = folder_.Write("car.stl", "solid");
  const Blob blob = Must(client_.Upload(file));
  // A second upload would put another file in the blob's place.
  fs::create_hard_link(StoredAt(blob), folder_.path() / "first");
  Must(client_.Upload(file));
  EXPECT_TRUE(fs::equivalent(StoredAt(blob), folder_.path() / "first"));
}

TEST_F(BlobServiceTest, AFailedDownloadKeepsTheOldFile) {
  const fs::path file = folder_.Write("forces.csv", "old");
  const Blob blob = Must(client_.Upload(file));
  fs::resize_file(StoredAt(blob), 1);
  EXPECT_THAT(client_.Download(blob.digest, file), FailsWith("forces.csv is damaged"));
  EXPECT_TRUE(absl::IsNotFound(client_.Download(DigestOf("absent"), file)));
  EXPECT_TRUE(absl::IsInvalidArgument(client_.Download("../jobs.sqlite", file)));
  EXPECT_EQ(Contents(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(BlobServiceTest, AStopRequestCancelsATransfer) {
  const fs::path file = folder_.Write("car.stl", "solid");
  const Blob blob = Must(client_.Upload(file));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(client_.Upload(file, stop.get_token()).status()));
  EXPECT_TRUE(absl::IsCancelled(client_.Download(blob.digest, file, stop.get_token())));
}

}  // namespace
}  // namespace cumulo
