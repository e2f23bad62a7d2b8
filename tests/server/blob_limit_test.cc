#include "common/service/blob_client.h"
#include "common/service/channel.h"
#include "server/server.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

TEST(BlobLimit, CountsAllThePartsOfAnUpload) {
  constexpr int kLimit = 3 << 20;
  const TestFolder folder;
  ServerOptions options;
  options.data = folder.path() / "data";
  options.listen = Must(Address::Parse("127.0.0.1:0"));
  options.largest_blob = kLimit;
  const auto server = Must(Server::Start(options));
  const BlobClient client(Must(OpenChannel(server->address().ToString())));

  EXPECT_EQ(Must(client.Upload(folder.Write("fits", std::string(kLimit, 'a')))).size, kLimit);
  EXPECT_THAT(client.Upload(folder.Write("large", std::string(kLimit + 1, 'a'))),
              FailsWith("at most 3145728 bytes"));
  EXPECT_TRUE(std::filesystem::is_empty(options.data / "blobs" / "incoming"));
}

}  // namespace
}  // namespace cumulo
