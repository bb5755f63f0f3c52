#include "io/sinks/folder_sink.h"

#include <algorithm>

#include "core/owned_plane.h"
#include "core/parallel.h"
#include "io/description.h"
#include "io/folder/stamp_table.h"
#include "io/sinks/describe.h"
#include "io/sinks/encode.h"
#include "io/sinks/work_queue.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr size_t queue_budget_bytes = size_t{64} << 20;

[[noreturn]] void fail_present(const Path& path) {
  fail("{}: is already there; give --force to replace it, or choose another folder", path.string());
}

bool is_present(const Path& path) {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored));
}

bool holds(const Path& path, const std::string& text) {
  return in_file(path.string(), [&] {
    const File file(path);
    return file.size() == text.size() && as_text(file.read_all().bytes) == text;
  });
}

void make_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error)
    fail("{}: cannot be made a folder ({}); choose another place", path.string(), error.message());
}

double depth_scale_for(const SinkOptions& options, const SourceInfo& source) {
  if (options.format == "npy") return 1;
  const bool is_float = source.depth_sample == Sample::f32 || source.depth_sample == Sample::f64;
  return options.depth_scale.value_or(is_float ? 0.001 : source.depth_scale);
}

bool takes_alpha(const OutputPlane& plane, const OutputFrame& frame) {
  return frame.alpha && plane.pixels.kind == Kind::color && plane.pixels.size == frame.alpha.size;
}

class FolderSink final : public Sink {
 public:
  FolderSink(SinkOptions options, const Source& source)
      : options_(std::move(options)),
        source_(source.info()),
        depth_scale_(depth_scale_for(options_, source_)),
        queue_(thread_count(), queue_budget_bytes) {
    refuse_input(options_.path, source_);
    // The whole source's stamps, so that each part of a split job writes the same table.
    for (int64_t i = 0; i < source_.frames; ++i)
      stamps_[i] = {source.stamp_ns(i), source.color_stamp_ns(i)};
  }

  ~FolderSink() override {
    try {
      update_stamps();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): close() reports failures
    }
  }

  void write(const OutputFrame& frame) override {
    for (const OutputPlane& plane : frame.planes) check(plane, frame.index);
    if (!has_started_) start(frame);
    const FrameStamps stamps{frame.stamp_ns, frame.color_stamp_ns};
    if (!stamps_.contains(frame.index) || stamps_[frame.index] != stamps) {
      stamps_[frame.index] = stamps;
      stamps_are_stale_ = true;
    }
    for (const OutputPlane& plane : frame.planes)
      enqueue(plane, takes_alpha(plane, frame) ? frame.alpha : PlaneView{}, frame.index);
  }

  std::vector<std::string> close() override {
    queue_.finish();
    update_stamps();
    if (lost_readings_ == 0) return {};
    return {fmt::format(
        "{}: {} beyond {:g} m did not fit in 16 bits and became 0; give a larger "
        "--out-depth-scale, or --format npy",
        options_.path.string(), counted(lost_readings_, "reading"), 65534 * depth_scale_)};
  }

 private:
  [[nodiscard]] Path file_for(const OutputPlane& plane, int64_t index) const {
    return options_.path / plane.name / fmt::format("{:06}.{}", index, options_.format);
  }

  void check(const OutputPlane& plane, int64_t index) const {
    if (plane.name.empty() || plane.name[0] == '.' || contains(plane.name, "/"))
      fail("the plane '{}' cannot be a folder's name; rename it", plane.name);
    if (plane.pixels.kind == Kind::tensor && options_.format == "png")
      fail("the plane '{}' is a tensor, which PNG cannot hold; use --format npy", plane.name);
    const Path file = file_for(plane, index);
    if (!has_started_) refuse_input(file.parent_path(), source_);
    if (!is_present(file)) return;
    refuse_input(file, source_);
    if (!options_.force) fail_present(file);
  }

  // Nothing is written until all of it is known to be allowed.
  void start(const OutputFrame& first) {
    if (first.alpha && std::ranges::none_of(first.planes, [&](const OutputPlane& plane) {
          return takes_alpha(plane, first);
        }))
      fail(
          "no colour plane of the alpha's size, {}x{}, is written; add one to --planes, or align "
          "the mask to it",
          first.alpha.size.width, first.alpha.size.height);
    std::vector<std::pair<Path, std::string>> records{
        {options_.path / stamps_file_name, format_stamp_table(stamps_)},
        {options_.path / folder_description_name,
         describe_folder(first.planes, options_, depth_scale_, source_)}};
    if (!options_.preset_toml.empty())
      records.emplace_back(options_.path / preset_file_name, options_.preset_toml);
    // Another part of the same job leaves the same bytes, which is no conflict.
    std::erase_if(records, [](const auto& record) {
      return is_present(record.first) && holds(record.first, record.second);
    });
    for (const auto& [path, text] : records) {
      refuse_input(path, source_);
      if (!options_.force && is_present(path) && !holds(path, text)) fail_present(path);
    }
    make_folder(options_.path);
    for (const auto& [path, text] : records)
      if (!write_whole_file(path, as_bytes(text), options_.force) && !holds(path, text))
        fail_present(path);
    for (const OutputPlane& plane : first.planes) make_folder(options_.path / plane.name);
    has_started_ = true;
  }

  void enqueue(const OutputPlane& plane, const PlaneView& alpha, int64_t index) {
    queue_.add(plane.pixels.bytes(),
               [this, path = file_for(plane, index), rules = PngRules{depth_scale_, plane.range},
                pixels = OwnedPlane(plane.pixels),
                mask = alpha ? std::optional(OwnedPlane(alpha)) : std::nullopt] {
                 const PlaneView mask_view = mask ? mask->view() : PlaneView{};
                 const std::string file =
                     options_.format == "npy"
                         ? encode_plane_npy(pixels.view(), mask_view)
                         : encode_plane_png(pixels.view(), mask_view, rules, lost_readings_);
                 if (!write_whole_file(path, as_bytes(file), options_.force)) fail_present(path);
               });
  }

  // For frames whose times the source did not know in advance.
  void update_stamps() {
    if (std::exchange(stamps_are_stale_, false))
      write_whole_file(options_.path / stamps_file_name, as_bytes(format_stamp_table(stamps_)),
                       true);
  }

  SinkOptions options_;
  SourceInfo source_;
  double depth_scale_;
  StampTable stamps_;
  bool has_started_ = false, stamps_are_stale_ = false;
  std::atomic<int64_t> lost_readings_ = 0;
  WorkQueue queue_;  // last, since its jobs use the rest
};

}  // namespace

std::unique_ptr<Sink> open_folder_sink(const SinkOptions& options, const Source& source) {
  return std::make_unique<FolderSink>(options, source);
}

void refuse_input(const std::filesystem::path& target, const SourceInfo& source) {
  // Resolved first, since "new/.." names nothing until new/ is made.
  std::error_code ignored;
  const Path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(target, ignored), ignored);
  for (const Path& input : source.inputs)
    if (is_same_file(resolved, input))
      fail("{}: is part of the input, which is never written to; choose another place",
           target.string());
}

}  // namespace depthscope
