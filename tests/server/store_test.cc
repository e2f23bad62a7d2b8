#include <thread>

#include "server/store/data_folder.h"
#include "server/store/schema.h"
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

TEST(BlobStore, SetsADamagedBlobAsideUntilItIsUploadedAgain) {
  const TestFolder folder;
  const BlobStore blobs = Must(BlobStore::Open(folder.path(), false));
  const std::string digest = Must(Write(blobs, "mesh", "")).digest;
  folder.Write(digest, "mash");
  const auto ignore = [](std::string_view) { return absl::OkStatus(); };
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(absl::IsDataLoss(blobs.Read(digest, ignore)));
  EXPECT_EQ(Must(blobs.Find(digest)), std::nullopt);
  Must(Write(blobs, "mesh", digest));
  EXPECT_TRUE(Must(blobs.IsSound(digest)));
  folder.Write(digest, "mes");
  EXPECT_FALSE(Must(blobs.IsSound(digest)));
}

TEST(BlobStore, LeavesTheReserveFree) {
  const TestFolder folder;
  const BlobStore blobs = Must(BlobStore::Open(folder.path(), false, INT64_MAX));
  EXPECT_TRUE(IsDiskFull(
      blobs.Write([](ChunkSink sink) -> absl::StatusOr<std::string> { return sink("mesh"); })
          .status()));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "incoming"));
}

TEST(DataFolder, CollectsTheBlobsThatNobodyUsesOrHasClaimed) {
  const TestFolder folder;
  DataFolder data = Must(DataFolder::Open(folder.path(), false));
  for (const char* bytes : {"input", "result", "claimed", "forgotten"}) {
    std::filesystem::last_write_time(
        folder.path() / "blobs" / Must(Write(data.blobs, bytes, "")).digest,
        std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
  }
  Must(Write(data.blobs, "new", ""));
  Must(data.blobs.Find(DigestOf("claimed")));
  JobRecord record;
  Must(data.jobs.Transact([&](JobTables& tables) {
    Must(tables.Insert(record, {}));
    v1::ResultFile file;
    file.set_digest(DigestOf("result"));
    Must(tables.PutFile(record, file, 0));
    return tables.SetBlobs(record, JobTables::Role::kInput, {DigestOf("input")});
  }));
  EXPECT_EQ(Must(data.CollectBlobs(std::chrono::hours(1))), std::string("forgotten").size());
  Must(data.jobs.Transact([&](JobTables& tables) { return tables.Remove(record); }));
  EXPECT_EQ(Must(data.CollectBlobs(std::chrono::hours(1))), std::string("inputresult").size());
}

TEST(Database, OneFailureAmongConcurrentTransactionsUndoesNoOther) {
  const TestFolder folder;
  const auto database = Must(Database::Open(folder.path() / "db", true));
  Must(database->Execute("CREATE TABLE numbers (n INTEGER)"));
  std::vector<std::jthread> threads;
  threads.reserve(32);
  for (int64_t n = 0; n < 32; ++n) {
    threads.emplace_back([&, n] {
      const absl::Status status = database->Transact([&] {
        Must(database->Execute("INSERT INTO numbers VALUES ($1)", {n}));
        return n % 2 == 0 ? absl::OkStatus() : absl::AbortedError("odd");
      });
      EXPECT_EQ(status.ok(), n % 2 == 0);
    });
  }
  threads.clear();
  EXPECT_EQ(Must(database->Integer("SELECT SUM(n) FROM numbers")), 15 * 16);
}

TEST(Database, KeepsWhatItHadWhenItIsFull) {
  const TestFolder folder;
  const auto database = Must(Database::Open(folder.path() / "db", false));
  Must(database->Execute("CREATE TABLE rows (data BLOB)"));
  Must(database->Execute("PRAGMA max_page_count = 10"));
  const auto add = [&](int64_t bytes) {
    return database->Transact(
        [&] { return database->Execute("INSERT INTO rows VALUES (zeroblob($1))", {bytes}); });
  };
  Must(add(10));
  EXPECT_TRUE(IsDiskFull(add(1'000'000)));
  Must(add(10));
  EXPECT_EQ(Must(database->Integer("SELECT COUNT(*) FROM rows")), 2);
}

TEST(Migrate, TakesEachStepOnceAndAllOrNothing) {
  const TestFolder folder;
  const auto database = Must(Database::Open(folder.path() / "db", false));
  Migrations steps = {{"CREATE TABLE t (n INTEGER)", "INSERT INTO t VALUES (1)"}};
  Must(Migrate(*database, steps));
  steps.push_back({"UPDATE t SET n = n + 10"});
  steps.push_back({"nonsense"});
  EXPECT_THAT(Migrate(*database, steps), FailsWith("syntax"));
  steps.pop_back();
  for (int i = 0; i < 2; ++i) Must(Migrate(*database, steps));
  EXPECT_EQ(Must(database->Integer("SELECT n FROM t")), 11);
}

TEST(DataFolder, ServesOneServerAtATime) {
  const TestFolder folder;
  {
    const DataFolder first = Must(DataFolder::Open(folder.path()));
    EXPECT_THAT(DataFolder::Open(folder.path()), FailsWith("another server is using"));
  }
  Must(DataFolder::Open(folder.path()));
}

TEST(DataFolder, RefusesANewerFormat) {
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
