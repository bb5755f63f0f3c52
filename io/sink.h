#pragma once

#include <filesystem>
#include <span>

#include "core/preset.h"
#include "io/rig.h"

namespace depthscope {

struct OutputPlane {
  std::string name;
  PlaneView pixels;  // host memory
  Camera camera;
  int64_t stamp_ns = 0;  // of the stream that it comes from
  // Of a field: the values that PNG's 0 and 65535 stand for. Without it each file spans its own.
  std::optional<std::array<float, 2>> range;
};

struct OutputFrame {
  int64_t index = 0;  // in the source, or in the rig
  int64_t stamp_ns = 0;
  std::span<const OutputPlane> planes;
  PlaneView alpha;           // optional: a mask that becomes the alpha of colour planes of its size
  size_t camera = 0;         // in the rig
  std::optional<Pose> pose;  // rig to world
  float depth_unit = 0;      // metres between the source's levels of depth; 0 where it has floats
};

// What a folder must know of the job that writes to it, beside the source and the preset.
struct JobFacts {
  std::vector<std::string> planes;  // of any camera
  std::string alpha;
  std::optional<int64_t> warmup;                  // none where it changes nothing
  int64_t first = 0, end = INT64_MAX, every = 1;  // the frames that this part writes
};

// Why the frames that a job resumes among may not be its own.
struct Doubts {
  bool is_job_unknown = false;    // the folder has no record of its job
  bool are_inputs_newer = false;  // than that record, as after an edit or a copy
};

struct SinkOptions {
  std::filesystem::path path;
  std::string format = "png";
  bool force = false;                 // replace what is already there
  std::optional<double> depth_scale;  // metres per unit of PNG depth; else the source's
  std::optional<Preset> preset;       // recorded beside the frames; its files are left alone
  bool resume = false;  // a file already there is kept, and must be what would have been written
  bool world = false;   // clouds are in world coordinates, not the rig's
  bool faces = false;   // and have triangles
  JobFacts job;
};

// Where processed frames go. A file appears whole or not at all. Failures throw Error.
class Sink {
 public:
  virtual ~Sink() = default;

  // Done with the pixels when it returns, though they may be encoded later, on other threads.
  virtual void write(const OutputFrame& frame) = 0;
  // One frame of a rig, from each camera that does not sit it out.
  virtual void write_together(std::span<const OutputFrame> cameras) {
    for (const OutputFrame& frame : cameras) write(frame);
  }
  // Whether all the files of one camera's frame are there, for resuming.
  [[nodiscard]] virtual bool has(int64_t /*index*/, size_t /*camera*/,
                                 std::span<const std::string> /*planes*/) const {
    return false;
  }
  [[nodiscard]] virtual Doubts doubts() const { return {}; }
  // Waits for everything to be written, and returns warnings. A sink destroyed without this still
  // keeps the frames that it was given.
  virtual std::vector<std::string> close() = 0;
};

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Source& source);
std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Rig& rig);

// Whether the output is a lone .ply file.
bool holds_one_frame(const SinkOptions& options);

// For a plane made from `frame`: the stamp of the stream of its name, else for any colour the
// colour's, else the depth's.
int64_t plane_stamp_ns(const Frame& frame, std::string_view name, Kind kind);

// The plane named after the kind, else the first of that kind, else null.
const OutputPlane* main_plane(std::span<const OutputPlane> planes, Kind kind);

}  // namespace depthscope
