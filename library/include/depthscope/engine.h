#pragma once

#include <functional>
#include <string>
#include <vector>

#include "depthscope/frame.h"

namespace depthscope::api {

struct RecordingOptions {
  std::optional<double> metres_per_unit;  // wins over what the recording says
  std::string camera;                     // by name, where it has several
  std::string depth_topic, color_topic;   // of a ROS recording; found by default
  std::string infrared_topic, confidence_topic;
  std::string poses;  // a TUM trajectory, "track" or "none"; by default the recording's own
};

// Anything that `depthscope process` opens, but for live sources. Safe to read from several
// threads.
class Recording {
 public:
  explicit Recording(const std::string& address, const RecordingOptions& options = {});

  [[nodiscard]] std::int64_t frame_count() const;
  [[nodiscard]] double fps() const;
  // What had to be assumed, such as the unit. Show these to the user.
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] Frame read(std::int64_t index) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

enum class Kind {
  color,   // four bytes: R, G, B, 255
  depth,   // float metres; 0 is no reading
  mask,    // one byte; inside from 128 up
  field,   // float
  tensor,  // float; the planes R, G and B are stacked, so it has 3 * height rows
};

// A result. Its pixels stay as they are while any copy of it is held, even past the pipeline's end.
// Their memory is then used again, so let your own kernels finish with it first.
struct Plane {
  Kind kind = Kind::depth;
  Camera camera;
  const void* pixels = nullptr;
  std::size_t pitch = 0;  // in bytes
  std::shared_ptr<const void> owner;
  bool is_on_device = false;  // `pixels` is CUDA device memory

  template <class T>
  [[nodiscard]] const T* row(int y) const {
    return reinterpret_cast<const T*>(static_cast<const char*>(pixels) + y * pitch);
  }
};

enum class Backend { automatic, cuda, cpu };

struct PipelineOptions {
  // Those that will be read. By default the preset's outputs, else color and depth.
  std::vector<std::string> planes;
  std::vector<std::string> settings;  // PASS.KEY=VALUE, as for --set
  Backend backend = Backend::automatic;
  // Hears each warning once, inside the call that meets it. By default standard error does.
  std::function<void(const std::string&)> on_warning;
};

// Runs a preset over one camera's frames, giving the bytes that `depthscope process` gives. One
// thread uses it at a time.
class Pipeline {
 public:
  // `preset` is a file or a built-in name.
  explicit Pipeline(const std::string& preset, const PipelineOptions& options = {});
  Pipeline(Pipeline&&) noexcept;
  Pipeline& operator=(Pipeline&&) noexcept;
  ~Pipeline();

  // Host pixels are not needed after the call.
  void push(const Frame& frame);
  // Waits for the last frame pushed. `plane` is one of PipelineOptions::planes.
  [[nodiscard]] Plane read(const std::string& plane);
  // The same in device memory, ready for any stream. Throws unless backend() is cuda.
  [[nodiscard]] Plane read_on_device(const std::string& plane);
  // Of the last frame pushed: its own, or the one tracked for it. None while tracking is lost.
  [[nodiscard]] std::optional<std::array<float, 12>> pose();
  // PASS.KEY=VALUE, from the next frame on. History is kept. If it throws, nothing has changed.
  void set(const std::string& setting);
  // Forgets the frames so far.
  void reset();
  // Where the passes run now: cuda or cpu.
  [[nodiscard]] Backend backend() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace depthscope::api
