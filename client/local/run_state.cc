#include "client/local/run_state.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <google/protobuf/util/message_differencer.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <vector>

#include "client/result_folder.h"
#include "client/terminal/text.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Message;
using google::protobuf::util::MessageDifferencer;

constexpr char kFolder[] = "cumulo-checkpoint";

bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

absl::Status MoveInterruptedRun(const fs::path& results) {
  CUMULO_ASSIGN_OR_RETURN(const RunState earlier, RunState::Open(results));
  const fs::path aside = UnusedPath(results / "interrupted");
  CUMULO_RETURN_IF_ERROR(MakeFolder(aside));
  if (std::rename(earlier.path().c_str(), (aside / kFolder).c_str()) != 0) {
    return FileError("move", earlier.path());
  }
  Say("warning: this run starts from the beginning. The interrupted run that was in " +
      results.string() + " has moved to " + aside.string() +
      ": continue it there with --resume, or remove that folder");
  return absl::OkStatus();
}

// Finds the first setting in which two cases differ.
class FirstDifference : public MessageDifferencer::Reporter {
 public:
  using Path = std::vector<MessageDifferencer::SpecificField>;

  void ReportAdded(const Message&, const Message&, const Path& path) override { Note(path); }
  void ReportDeleted(const Message&, const Message&, const Path& path) override { Note(path); }
  void ReportModified(const Message&, const Message&, const Path& path) override { Note(path); }

  const std::string& field() const { return field_; }

 private:
  void Note(const Path& path) {
    if (!field_.empty()) return;
    for (const MessageDifferencer::SpecificField& step : path) {
      const bool ours = step.field->file()->package() == v1::Case::descriptor()->file()->package();
      if (!ours) break;
      field_ = KeyPath(field_, step.field->name() == "digest" ? "file" : step.field->name());
      if (step.field->is_map()) break;
      if (step.field->is_repeated())
        field_ = ItemPath(field_, std::max(step.index, step.new_index));
    }
  }

  std::string field_;
};

}  // namespace

absl::StatusOr<RunState> RunState::Create(const fs::path& results) {
  if (Exists(results / kFolder)) CUMULO_RETURN_IF_ERROR(MoveInterruptedRun(results));
  int new_parents = 0;
  for (fs::path parent = (results / kFolder).parent_path(); !parent.empty() && !Exists(parent);
       parent = parent.parent_path()) {
    ++new_parents;
  }
  CUMULO_RETURN_IF_ERROR(MakeFolder(results));
  if (mkdir((results / kFolder).c_str(), 0700) != 0) return FileError("create", results / kFolder);
  CUMULO_ASSIGN_OR_RETURN(RunState state, Open(results));
  state.new_parents_ = new_parents;
  return state;
}

absl::StatusOr<RunState> RunState::Open(const fs::path& results) {
  fs::path path = results / kFolder;
  if (!Exists(path)) {
    return absl::NotFoundError(
        "there is nothing to resume in " + results.string() +
        (Exists(results / "summary.json") ? ": its run has ended, and so kept no checkpoint" : "") +
        "; leave out --resume to start from the beginning");
  }
  CUMULO_ASSIGN_OR_RETURN(Descriptor lock, Descriptor::Open(path / "run.lock", O_RDWR | O_CREAT));
  if (flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError("another run is under way in " + results.string() +
                                         "; wait for it, or name another folder with -o");
  }
  return RunState(std::move(path), std::move(lock));
}

void RunState::Remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  // rmdir takes only empty folders.
  fs::path parent = path_.parent_path();
  for (int i = 0; i < new_parents_ && rmdir(parent.c_str()) == 0; ++i) {
    parent = parent.parent_path();
  }
}

absl::Status CheckResumable(const v1::Case& before, const v1::Case& now) {
  if (now.time().end() < before.time().end()) {
    return CaseError("time.end",
                     absl::StrCat("the interrupted run ends at ", ShortestText(before.time().end()),
                                  " s; --resume takes that or a later end"));
  }
  v1::Case extended = before;
  extended.mutable_time()->set_end(now.time().end());
  FirstDifference difference;
  MessageDifferencer differencer;
  differencer.ReportDifferencesTo(&difference);
  if (differencer.Compare(extended, now)) return absl::OkStatus();
  return CaseError(difference.field(),
                   "this has changed since the interrupted run, and --resume allows only a later "
                   "time.end; change it back, or leave out --resume to start from the beginning");
}

}  // namespace cumulo
