#pragma once

#include <set>

#include "io/sinks/holdings.h"
#include "io/sinks/inputs.h"
#include "io/sinks/job_record.h"

namespace depthscope {

// Keeps an output folder to one job. Its parts share the folder, even at the same time. Another job
// is refused, or under --force replaces the whole of the one that is there.
class JobFolder {
 public:
  // How the job writes its frames.
  struct Form {
    std::string extension;      // "png", "npy" or "ply"
    std::string settings;       // what else decides the files, in words
    std::vector<Path> folders;  // of the frames
  };

  // Changes nothing. Throws Error unless the job may write there.
  JobFolder(const SinkOptions& options, const Rig& rig, const Inputs& inputs, Form form);

  [[nodiscard]] bool replaces_another() const { return replaces_another_; }
  [[nodiscard]] Doubts doubts() const { return doubts_; }
  // Before the first file is written: removes what is replaced, but for the files to keep, and
  // records the job. Returns warnings.
  std::vector<std::string> take(const std::set<Path>& kept);

 private:
  // What taking the folder has to do.
  struct Takeover {
    std::vector<Path> frames, records;  // to remove
    std::optional<JobRecord> job;       // to write
    bool is_fresh = false;              // no frame of an earlier run stays
    bool is_job_unknown = false;        // the frames there are of a release that recorded none
  };

  [[nodiscard]] std::unique_ptr<File> lock() const;
  [[nodiscard]] Takeover survey() const;
  void add_replaced(const Holdings::Part& part, int64_t frame_limit, Takeover& takeover) const;
  void add_strays(Takeover& takeover) const;
  [[nodiscard]] bool writes(int64_t frame) const;

  Path folder_;
  bool force_, resume_, is_whole_run_;
  JobFacts facts_;
  const Inputs& inputs_;
  Form form_;
  std::string JobRecord::* own_kind_;
  JobRecord job_;
  std::string fingerprint_;  // of the inputs
  bool replaces_another_ = false;
  Doubts doubts_;
};

// Makes it with its parents. Throws Error.
void make_folder(const Path& path);

}  // namespace depthscope
