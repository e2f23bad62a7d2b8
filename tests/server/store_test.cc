#include "server/store/data_folder.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

absl::StatusOr<Blob> Write(const BlobStore& blobs, const std::string& bytes,
                           const absl::StatusOr<std::string>& claim) {
  return blobs.Write([&](ChunkSink sink) {
    Must(sink(bytes));
    return claim;
  });
}

TEST(BlobStore, KeepsBytesUnderTheirDigest) {
  const TestFolder folder;
  const BlobStore blobs = Must(BlobStore::Open(folder.path(), true));
  EXPECT_EQ(Must(blobs.Find(DigestOf("mesh"))), std::nullopt);
  EXPECT_EQ(Must(Write(blobs, "mesh", "")).digest, DigestOf("mesh"));
  EXPECT_EQ(Must(blobs.Find(DigestOf("mesh"))), 4);
  EXPECT_THAT(blobs.Find("incoming"), FailsWith("is no digest"));
}

TEST(BlobStore, KeepsNothingOfABadUpload) {
  const TestFolder folder;
  folder.Write("incoming/left-by-a-crash", "me");
  const BlobStore blobs = Must(BlobStore::Open(folder.path(), true));
  EXPECT_TRUE(absl::IsDataLoss(Write(blobs, "me", DigestOf("mesh")).status()));
  EXPECT_THAT(Write(blobs, "me", absl::CancelledError("cut off")), FailsWith("cut off"));
  EXPECT_EQ(Must(blobs.Find(DigestOf("me"))), std::nullopt);
  EXPECT_EQ(Must(blobs.Find(DigestOf("mesh"))), std::nullopt);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "incoming"));
}

TEST(JobStore, KeepsNothingOfAFailedTransaction) {
  const TestFolder folder;
  DataFolder data = Must(DataFolder::Open(folder.path()));
  JobRecord record;
  record.mutable_job()->mutable_summary()->set_id("a");
  EXPECT_THAT(data.jobs.Transact([&](JobTables& tables) {
    Must(tables.Insert(record, v1::Case()));
    return absl::InternalError("midway");
  }),
              FailsWith("midway"));
  EXPECT_THAT(data.jobs.Read<JobRecord>([](JobTables& tables) { return tables.Get("a"); }),
              FailsWith("there is no job 'a'"));
}

TEST(DataFolder, ServesOneServerAtATime) {
  const TestFolder folder;
  {
    const DataFolder first = Must(DataFolder::Open(folder.path()));
    EXPECT_THAT(DataFolder::Open(folder.path()), FailsWith("another server is using"));
  }
  Must(DataFolder::Open(folder.path()));
}

TEST(DataFolder, RefusesAnotherFormat) {
  const TestFolder folder;
  Must(DataFolder::Open(folder.path()));
  Must(Must(Database::Open(folder.path() / "jobs.sqlite", true))
           ->Execute("UPDATE format SET version = 99"));
  EXPECT_THAT(DataFolder::Open(folder.path()), FailsWith("has format 99"));
}

TEST(DataFolder, LeavesAFileThatIsNoDatabaseAlone) {
  const TestFolder folder;
  const std::string text(200, 'x');
  const std::filesystem::path file = folder.Write("jobs.sqlite", text);
  EXPECT_THAT(DataFolder::Open(folder.path()), FailsWith("not a database"));
  EXPECT_EQ(Contents(file), text);
}

}  // namespace
}  // namespace cumulo
