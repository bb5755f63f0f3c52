#pragma once

#include <set>

#include "io/sink.h"
#include "io/sinks/job_folder.h"
#include "io/sinks/work_queue.h"

namespace depthscope {

// The files of one export. It decides what may be replaced, and encodes on threads of its own.
class OutputFiles {
 public:
  // A small file that says how the frames were made.
  struct Record {
    Path file;
    std::string text;
    std::function<bool()> says_the_same;  // of a file that is there with other bytes; optional
    bool replaces_its_own = false;        // this export wrote the file that is there
    bool is_of_one_frame = false;         // so no other part of the job writes it
  };
  using Records = std::vector<Record>;

  OutputFiles(const SinkOptions& options, const Rig& rig);

  // These throw Error unless the export may write there. The first is for a folder of frames,
  // which is taken for this job when the first records are written.
  void check_job(const SinkOptions& options, const Rig& rig, JobFolder::Form form);
  void check_record(const Record& record);
  void check_folder(const Path& folder);
  void check_file(const Path& file) const;
  // Writes none of them unless all are allowed. One that is there with the same bytes, as another
  // part of the same job leaves it, is no conflict.
  void write_records(Records records);
  // `encode` holds `bytes` of memory until it has run.
  void add(const Path& file, size_t bytes, std::function<std::string()> encode);
  // This export has no such file, so one that is there is another's.
  void leave_out(const Path& file) const;
  // For the files added so far.
  void wait() { queue_.finish(); }
  // Returns warnings.
  std::vector<std::string> finish();

  [[nodiscard]] bool replaces_a_job() const { return job_ && job_->replaces_another(); }
  [[nodiscard]] Doubts doubts() const { return job_ ? job_->doubts() : Doubts{}; }

 private:
  void place(const Path& file, const std::string& contents, bool may_be_there) const;
  [[noreturn]] void fail_present(const Path& file) const;

  bool force_, resume_;
  Inputs inputs_;
  std::optional<JobFolder> job_;
  bool has_taken_folder_ = false;
  std::vector<std::string> warnings_;
  std::set<Path> checked_folders_, made_folders_;
  std::set<std::string> resumed_files_;
  WorkQueue queue_;  // last, since its jobs use the rest
};

OutputFiles::Record preset_record(const Preset& preset, const Path& folder);

}  // namespace depthscope
