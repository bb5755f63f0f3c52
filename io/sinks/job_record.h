#pragma once

#include "io/sink.h"
#include "io/support/file.h"

namespace depthscope {

inline constexpr std::string_view job_file_name = "job.toml";

// What decided the bytes of a folder's frames. It holds no path and no time, so a source may move,
// and every part of a job makes the same one.
struct JobRecord {
  std::vector<std::string> cameras;  // of a rig; none for a lone camera
  std::string source;                // its frames as they are read, so with its options applied
  std::string preset;                // with the contents of the files that it names
  std::string warmup;
  // How each kind of file is written. A folder may hold both, and one that it lacks is empty.
  std::string images, clouds;

  bool operator==(const JobRecord&) const = default;
};

// All but `images` and `clouds`. It decodes a few frames of each camera.
JobRecord record_job(const SinkOptions& options, const Rig& rig);

// What sets the two apart other than `images` and `clouds`, as a clause; else empty.
std::string difference_between(const JobRecord& present, const JobRecord& wanted);

// Past the last frame that the job can have written.
int64_t frame_limit(const JobRecord& job);

std::string format_job(const JobRecord& job);
// A file that is no such record gives one with no `source`.
JobRecord read_job(const Path& file);

// The Inputs::fingerprint() that every frame beside a record was made from; empty where that is not
// known. It is an extended attribute of the file, whose bytes thus stay the same for any copy of
// the source.
std::string read_origin(const Path& file);
void write_origin(const Path& file, const std::string& fingerprint);

}  // namespace depthscope
