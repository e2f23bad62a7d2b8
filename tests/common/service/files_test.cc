#include "common/service/files.h"

#include "common/service/digest.h"
#include "common/service/result_name.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

// The examples of FIPS 180-2, appendix B.
TEST(Digest, IsSha256) {
  EXPECT_EQ(DigestOf("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const TestFolder folder;
  EXPECT_EQ(Must(DigestOfFile(folder.Write("a", std::string(1000000, 'a')))),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  EXPECT_THAT(DigestOfFile(folder.path() / "absent.stl"), FailsWith("absent.stl"));
}

TEST(Digest, HasOneForm) {
  Must(CheckDigest(DigestOf("")));
  for (const std::string& text :
       {std::string(), std::string(63, 'a'), std::string(64, 'A'), "../" + std::string(61, 'a')}) {
    EXPECT_THAT(CheckDigest(text), FailsWith("is no digest")) << text;
  }
}

TEST(ResultName, StaysInsideItsFolder) {
  for (const char* name : {"forces.csv", "case.resolved.yaml", "fields/0001.vti"}) {
    Must(CheckResultName(name));
  }
  for (const char* name :
       {"", "/a", "a/", "a//b", "..", "a/../b", "./a", ".hidden", "-rf", "a\\b", "c:a", "a\nb"}) {
    EXPECT_THAT(CheckResultName(name), FailsWith("not a plain relative path")) << name;
  }
}

TEST(PendingFile, LeavesNothingUnlessRenamed) {
  const TestFolder folder;
  Must(Must(PendingFile::Create(folder.path())).Append("lost"));
  EXPECT_TRUE(fs::is_empty(folder.path()));

  const fs::path target = folder.Write("target", "old");
  PendingFile file = Must(PendingFile::Create(folder.path()));
  Must(file.Append("new"));
  EXPECT_EQ(Contents(target), "old");
  Must(file.RenameTo(target));
  EXPECT_EQ(Contents(target), "new");
}

TEST(ScratchFolder, IsPrivateAndGoesWithItsContents) {
  const TestFolder parent;
  {
    const ScratchFolder scratch = Must(ScratchFolder::Create(parent.path()));
    EXPECT_EQ(fs::status(scratch.path()).permissions(), fs::perms::owner_all);
    Must(MakeFolder(scratch.path() / "a" / "b"));
  }
  EXPECT_TRUE(fs::is_empty(parent.path()));
}

}  // namespace
}  // namespace cumulo
