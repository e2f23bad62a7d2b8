#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>

#include "client/examples.h"
#include "client/result_folder.h"
#include "client/submission.h"
#include "client/write_file.h"
#include "common/service/digest.h"
#include "common/service/files.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Files = std::map<std::string, std::string>;

class ResultFolder : public ::testing::Test {
 protected:
  // A file whose contents are "broken" cannot be downloaded.
  absl::Status Save(const std::string& id, const Files& files) {
    v1::Job job;
    job.mutable_summary()->set_id(id);
    Files blobs;
    for (const auto& [name, bytes] : files) {
      v1::ResultFile& file = *job.add_files();
      file.set_name(name);
      file.set_digest(DigestOf(bytes));
      blobs[file.digest()] = bytes;
    }
    return SaveResults(job, out_, [&](const std::string& digest, const fs::path& file) {
      ++downloads_;
      if (blobs[digest] == "broken") return absl::DataLossError("damaged");
      Must(MakeFolder(file.parent_path()));
      return WriteNewFile(file, blobs[digest]);
    });
  }

  // All but the two files that every result has.
  Files Saved() const {
    Files files;
    for (const auto& entry : fs::recursive_directory_iterator(out_)) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(out_)] = Contents(entry);
    }
    EXPECT_EQ(files.erase("summary.json") + files.erase(".cumulo.sha256"), 2);
    return files;
  }

  TestFolder folder_;
  fs::path out_ = folder_.path() / "out";
  int downloads_ = 0;
};

TEST_F(ResultFolder, ReplacesEarlierResultsAndDownloadsOnlyWhatChanged) {
  Must(Save("first", {{"a.csv", "1"}, {"b.csv", "2"}, {"fields/0.vti", "3"}}));
  downloads_ = 0;
  const Files second = {{"a.csv", "1"}, {"b.csv", "4"}};
  Must(Save("second", second));
  EXPECT_EQ(Saved(), second);
  EXPECT_EQ(downloads_, 1);
  EXPECT_FALSE(fs::exists(out_ / "fields"));
  EXPECT_THAT(Contents(out_ / "summary.json"), HasSubstr("second"));
}

TEST_F(ResultFolder, KeepsFilesThatTheUserMadeOrEdited) {
  Must(Save("first", {{"a.csv", "1"}, {"b.csv", "2"}, {"fields/0.vti", "3"}}));
  for (const char* name : {"a.csv", "a.csv.kept", "b.csv", "c.csv", "fields/notes"}) {
    folder_.Write(std::string("out/") + name, name);
  }
  Must(Save("second", {{"a.csv", "4"}, {"c.csv", "5"}}));
  EXPECT_EQ(Saved(), (Files{{"a.csv", "4"},
                            {"a.csv.kept", "a.csv.kept"},
                            {"a.csv.kept-2", "a.csv"},
                            {"b.csv.kept", "b.csv"},
                            {"c.csv", "5"},
                            {"c.csv.kept", "c.csv"},
                            {"fields/notes", "fields/notes"}}));
}

TEST_F(ResultFolder, StaysAsItWasIfADownloadFails) {
  const Files first = {{"a.csv", "1"}};
  Must(Save("first", first));
  EXPECT_THAT(Save("second", {{"a.csv", "2"}, {"b.csv", "broken"}}), FailsWith("damaged"));
  EXPECT_EQ(Saved(), first);
  EXPECT_THAT(Contents(out_ / "summary.json"), HasSubstr("first"));
}

TEST_F(ResultFolder, TouchesNothingOutside) {
  const fs::path outside = folder_.Write("elsewhere/0.vti", "mine");
  EXPECT_FALSE(Save("first", {{"../elsewhere/0.vti", "1"}}).ok());
  EXPECT_FALSE(Save("first", {{outside, "1"}}).ok());
  const std::string digest = DigestOf("mine");
  folder_.Write("out/.cumulo.sha256",
                digest + "  ../elsewhere/0.vti\n" + digest + "  fields/0.vti\n");
  fs::create_directory_symlink(outside.parent_path(), out_ / "fields");
  Must(Save("first", {{"fields/0.vti", "1"}}));
  EXPECT_EQ(Contents(outside), "mine");
  EXPECT_EQ(Contents(out_ / "fields/0.vti"), "1");
}

TEST_F(ResultFolder, IsCheckedWithoutATrace) {
  Must(CheckResultFolder(out_ / "deeper"));
  EXPECT_TRUE(fs::is_empty(folder_.path()));
  const fs::path file = folder_.Write("file", "");
  EXPECT_THAT(CheckResultFolder(file), FailsWith("name another folder"));
  EXPECT_THAT(CheckResultFolder(file / "out"), FailsWith("name another folder"));
}

TEST(Examples, EachIsDescribedAndReadyToSubmit) {
  ASSERT_THAT(ListExamples(), Not(IsEmpty()));
  for (const Example& example : ListExamples()) {
    const TestFolder folder;
    SubmitOptions options;
    options.case_path = Must(CopyExample(example.name, folder.path()));
    EXPECT_EQ(Submission::Prepare(options).status(), absl::OkStatus());
    EXPECT_THAT(Contents(options.case_path), HasSubstr("# " + example.description + "\n"));
  }
}

TEST(Examples, NeverOverwrite) {
  const TestFolder folder;
  const fs::path mine = folder.Write("ahmed.yaml", "mine");
  EXPECT_THAT(CopyExample("ahmed", folder.path()), FailsWith("ahmed.yaml exists already"));
  EXPECT_EQ(Contents(mine), "mine");
  EXPECT_FALSE(fs::exists(folder.path() / "ahmed.stl"));
}

}  // namespace
}  // namespace cumulo
