#include "io/sinks/mcap_sink.h"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <set>

#include "core/parallel.h"
#include "core/preset.h"
#include "io/ros/mcap_writer.h"
#include "io/ros/rig_frames.h"
#include "io/sinks/describe.h"
#include "io/sinks/stamp_shift.h"
#include "io/sinks/static_frames.h"
#include "io/sinks/work_queue.h"

namespace depthscope {
namespace ros {
namespace {

constexpr size_t chunk_budget_bytes = size_t{64} << 20;

enum Schema : uint16_t { image_schema = 1, camera_info_schema, transforms_schema };
constexpr uint16_t transforms_channel = 1;

// Reliable and latched, as rosbag2 stores it. Listeners to /tf_static accept nothing else.
std::string latched_profile() {
  std::string text = "- history: 1\n  depth: 1\n  reliability: 1\n  durability: 1\n";
  for (const char* period : {"deadline", "lifespan", "liveliness_lease_duration"})
    text += fmt::format("  {}:\n    sec: 0\n    nsec: 0\n", period);
  return text + "  liveliness: 1\n  avoid_ros_namespace_conventions: false";
}

std::string pose_text(const Pose& pose) {
  return fmt::format("{}", fmt::join(matrix_of(pose), " "));
}

// The two topics of one plane.
struct PlaneTopics {
  uint16_t image = 0, camera_info = 0;
  std::string frame_id;
  bool tries_whole_numbers = false;
  std::string last_image, last_camera_info;  // messages
};

struct CameraTopics {
  std::string name;
  std::map<std::string, std::string> metadata;
  bool is_millimetres = false;
  std::map<std::pair<std::string, Kind>, PlaneTopics> planes;
};

struct WrittenPose {
  int64_t frame = 0, stamp_ns = 0;
  Pose pose;

  // Each camera works the rig's pose out for itself, so they differ by rounding.
  [[nodiscard]] bool is_repeated_by(const WrittenPose& other) const {
    return frame == other.frame && stamp_ns == other.stamp_ns &&
           std::ranges::equal(matrix_of(pose), matrix_of(other.pose), [](float a, float b) {
             return std::abs(a - b) <= 2e-6F * std::max(1.0F, std::abs(a));
           });
  }
};

// One frame of one camera, with the declarations that it is the first to need.
struct Batch {
  std::vector<std::string> declarations;
  mcap::ChunkWriter transforms;  // apart, so that a path is read without unpacking the images
  mcap::ChunkWriter chunk;
  std::packaged_task<void()> sealing;
};

class McapSink final : public Sink {
 public:
  McapSink(std::shared_ptr<GrowingFile> file, const SinkOptions& options, const Rig& rig)
      : path_(options.path),
        file_(std::move(file)),
        writer_([this](std::initializer_list<std::string_view> parts) { file_->append(parts); }),
        shift_(rig),
        sealers_(thread_count(), chunk_budget_bytes),
        appender_(1, chunk_budget_bytes) {
    // A pass may leave whole numbers in one frame and not the next, and a topic should keep to
    // one encoding.
    is_unfiltered_ =
        !options.preset || std::ranges::none_of(options.preset->passes, &PassEntry::enabled);
    for (const RigCamera& camera : rig.cameras()) add_camera(camera, rig.cameras().size() > 1);
    if (rig.frames() > 0) first_pose_ = rig.first().pose(0);
    if (options.preset)
      writer_.attach(preset_file_name, "application/toml",
                     to_toml(*options.preset, folder_of(options.path)));
    uint16_t id = image_schema;
    for (const MessageType& type : {image_type(), camera_info_type(), transforms_type()})
      writer_.declare(mcap::schema_record(id++, type.name, type.definition));
    writer_.declare(mcap::channel_record(transforms_channel, transforms_schema, "/tf_static",
                                         {{"offered_qos_profiles", latched_profile()}}));
  }

  // Unfinished, it keeps its partial name, but gets the index that other tools want.
  ~McapSink() override {
    try {
      finish();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): close() reports failures
    }
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  void write_together(std::span<const OutputFrame> frames) override {
    int64_t earliest_ns = INT64_MAX;
    for (const OutputFrame& frame : frames) {
      earliest_ns = std::min(earliest_ns, frame.stamp_ns);
      for (const OutputPlane& plane : frame.planes) {
        if (plane.pixels.kind == Kind::tensor)
          fail("the plane '{}' is a tensor, which a ROS image cannot hold; write a folder of npy",
               plane.name);
        earliest_ns = std::min(earliest_ns, plane.stamp_ns);
      }
    }
    if (topic_bases_.empty()) shift_.start_at(earliest_ns);
    for (const OutputFrame& frame : frames) write_camera(frame, earliest_ns);
  }

  std::vector<std::string> close() override {
    finish();
    if (file_->frames() == 0)
      return {fmt::format("{}: there was no frame to write", path_.string())};
    file_->complete();
    return shift_.warnings(path_.string());
  }

 private:
  // Transforms are first, so that a player can place each image as it comes. Depth is last, so that
  // wherever it is whole, the rest of its frame is too.
  void write_camera(const OutputFrame& frame, int64_t earliest_ns) {
    const auto batch = std::make_shared<Batch>();
    for (const OutputPlane& plane : frame.planes) declare(frame.camera, plane, *batch);
    for (const bool wants_depth : {false, true})
      for (const OutputPlane& plane : frame.planes)
        if ((plane.pixels.kind == Kind::depth) == wants_depth) add_plane(*batch, frame, plane);
    if (batch->chunk.bytes() == 0) return;
    if (frame.pose && !last_pose_) frames_.add_world(first_pose_.value_or(*frame.pose));
    if (const std::span<const FrameLink> links = frames_.take_news(); !links.empty()) {
      const int64_t stamp_ns = shift_.apply(earliest_ns);
      add(batch->transforms, transforms_channel, frame, stamp_ns,
          transforms_message(stamp_ns, links));
    }
    if (frame.pose) add_pose(*batch, frame);
    enqueue(batch);
  }

  void add_camera(const RigCamera& camera, bool is_in_rig) {
    const SourceInfo& info = camera.source->info();
    CameraTopics topics{is_in_rig ? ros_name(camera.name) : "camera", {{version_key, "1"}}};
    topics.is_millimetres =
        info.depth_sample == Sample::u16 && static_cast<float>(info.depth_scale) == 0.001F;
    if (is_in_rig)
      topics.metadata.insert(
          {{camera_key, camera.name}, {place_key, std::to_string(cameras_.size())}});
    if (info.unit.is_assumed || info.intrinsics.is_assumed)
      topics.metadata[assumed_key] = !info.intrinsics.is_assumed ? "unit"
                                     : info.unit.is_assumed      ? "unit and intrinsics"
                                                                 : "intrinsics";
    frames_.add_camera(topics.name, info);
    cameras_.push_back(std::move(topics));
  }

  void declare(size_t camera_index, const OutputPlane& plane, Batch& batch) {
    CameraTopics& camera = cameras_.at(camera_index);
    const auto [entry, is_new] = camera.planes.try_emplace({plane.name, plane.pixels.kind});
    if (!is_new) return;
    // Names that differ only in what ROS does not allow must still be told apart.
    std::string base = fmt::format("/{}/{}/", camera.name, ros_name(plane.name));
    for (int n = 2; !topic_bases_.insert(base).second; ++n)
      base = fmt::format("/{}/{}/", camera.name, ros_name(fmt::format("{}_{}", plane.name, n)));
    const uint16_t image = ++last_channel_, camera_info = ++last_channel_;
    const Kind kind = plane.pixels.kind;
    entry->second = {
        image, camera_info, frames_.frame_of(camera_index, plane),
        is_unfiltered_ && (kind == Kind::field || (kind == Kind::depth && camera.is_millimetres))};

    std::map<std::string, std::string> metadata = camera.metadata;
    metadata.insert({{plane_key, plane.name},
                     {kind_key, kind_name(kind)},
                     {pose_key, pose_text(plane.camera.to_rig)}});
    batch.declarations.push_back(mcap::channel_record(camera_info, camera_info_schema,
                                                      base + "camera_info", {{version_key, "1"}}));
    batch.declarations.push_back(
        mcap::channel_record(image, image_schema, base + "image_raw", metadata));
  }

  static void add(mcap::ChunkWriter& chunk, uint16_t channel, const OutputFrame& frame,
                  int64_t stamp_ns, const std::string& message) {
    chunk.add(channel, frame.index, stamp_ns, message);
    if (chunk.bytes() > max_block_bytes)
      fail("frame {} is past the limit of {} GiB for a recording; write fewer planes", frame.index,
           max_block_bytes >> 30);
  }

  // Cameras that fire together share one message, as tf2 warns of a repeated stamp.
  void add_pose(Batch& batch, const OutputFrame& frame) {
    const WrittenPose pose{frame.index, frame.stamp_ns, *frame.pose};
    if (!last_pose_) {
      poses_channel_ = ++last_channel_;
      batch.declarations.push_back(
          mcap::channel_record(poses_channel_, transforms_schema, "/tf", {{version_key, "1"}}));
    }
    if (last_pose_ && last_pose_->is_repeated_by(pose)) return;
    last_pose_ = pose;
    const FrameLink link{std::string(map_frame), std::string(upright_frame),
                         *frame.pose * optical_to_upright.inverse()};
    const int64_t stamp_ns = shift_.apply(frame.stamp_ns);
    add(batch.transforms, poses_channel_, frame, stamp_ns,
        transforms_message(stamp_ns, {&link, 1}));
  }

  void add_plane(Batch& batch, const OutputFrame& frame, const OutputPlane& plane) {
    PlaneTopics& topics = cameras_[frame.camera].planes[{plane.name, plane.pixels.kind}];
    const Header header{shift_.apply(plane.stamp_ns), topics.frame_id};
    std::optional<std::string> image;
    if (topics.tries_whole_numbers) image = whole_number_message(header, plane.pixels);
    topics.tries_whole_numbers = image.has_value();
    if (!image) image = image_message(header, plane.pixels, frame.alpha);
    std::string camera_info = camera_info_message(header, plane.camera);
    // A slower stream's image goes with several frames. The first camera's depth counts them.
    const bool counts_frames = frame.camera == 0 && plane.pixels.kind == Kind::depth;
    if (!counts_frames && camera_info == topics.last_camera_info && image == topics.last_image)
      return;
    add(batch.chunk, topics.camera_info, frame, header.stamp_ns, camera_info);
    add(batch.chunk, topics.image, frame, header.stamp_ns, *image);
    topics.last_camera_info = std::move(camera_info);
    topics.last_image = std::move(*image);
  }

  // Frames are compressed side by side, and appended in order.
  void enqueue(const std::shared_ptr<Batch>& batch) {
    const size_t bytes = batch->chunk.bytes();
    batch->sealing = std::packaged_task<void()>(
        [&chunk = batch->chunk, compresses = !file_->is_pipe()] { chunk.seal(compresses); });
    const std::shared_future<void> sealed = batch->sealing.get_future();
    sealers_.add(bytes, [batch] { batch->sealing(); });
    appender_.add(bytes, [this, batch, sealed] {
      sealed.get();
      for (const std::string& declaration : batch->declarations) writer_.declare(declaration);
      if (batch->transforms.bytes() > 0) {
        batch->transforms.seal(false);
        writer_.write(batch->transforms);
      }
      writer_.write(batch->chunk);
      file_->count_frame();
    });
  }

  void finish() {
    appender_.finish();
    if (!std::exchange(is_finished_, true)) writer_.finish();
  }

  Path path_;
  std::shared_ptr<GrowingFile> file_;
  mcap::Writer writer_;
  std::vector<CameraTopics> cameras_;
  std::set<std::string> topic_bases_;
  StaticFrames frames_;
  StampShift shift_;
  std::optional<Pose> first_pose_;  // of the source, whichever part is written
  std::optional<WrittenPose> last_pose_;
  uint16_t last_channel_ = transforms_channel, poses_channel_ = 0;
  bool is_unfiltered_ = false, is_finished_ = false;
  WorkQueue sealers_, appender_;  // last, since their jobs use the rest
};

}  // namespace
}  // namespace ros

bool is_mcap_output(const SinkOptions& options) {
  return options.path == "-" || extension_of(options.path.native()) == ".mcap";
}

std::unique_ptr<Sink> open_mcap_sink(const SinkOptions& options, const Rig& rig) {
  if (options.resume)
    fail("{}: a recording cannot be resumed; write the rest to another with --frames",
         options.path.string());
  if (options.format == "npy" || options.format == "ply" || options.depth_scale)
    fail("{}: is a recording, with lossless depth; leave out --format and --out-depth-scale",
         options.path.string());
  return open_mcap_sink(std::make_shared<GrowingFile>(options, Inputs(rig, options.preset)),
                        options, rig);
}

std::unique_ptr<Sink> open_mcap_sink(std::shared_ptr<GrowingFile> file, const SinkOptions& options,
                                     const Rig& rig) {
  return std::make_unique<ros::McapSink>(std::move(file), options, rig);
}

}  // namespace depthscope
