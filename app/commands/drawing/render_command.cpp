#include <algorithm>

#include "app/commands/drawing/flight_options.h"
#include "app/commands/drawing/view_composer.h"
#include "app/commands/interruption.h"
#include "app/commands/options.h"
#include "app/commands/output_file.h"
#include "app/commands/progress.h"
#include "engine/exact_playhead.h"
#include "fusion/fuse.h"
#include "io/image/png_writer.h"
#include "io/support/lines.h"
#include "io/video/mp4_writer.h"
#include "render/open_device.h"

namespace depthscope {
namespace {

struct RenderOptions {
  std::vector<std::string> sources;
  std::string output;
  bool force = false, skips_damaged = false, prints_progress = false;
  SourceOptions source_options;
  ChainOptions chain;
  std::optional<int64_t> frame;
  FrameRange frames;
  ViewOptions view;
  FlightOptions flight;
  std::string vulkan_device;

  [[nodiscard]] bool is_video() const { return extension_of(output) == ".mp4"; }
};

// A video, one picture, or a numbered picture for each frame of --frames.
class PictureFiles {
 public:
  PictureFiles(const RenderOptions& options, const Rig& rig, const Preset& preset, int64_t first,
               int64_t end)
      : options_(options), inputs_(rig, preset), fps_(rig.first().info().fps) {
    if (!options.flight.path.empty()) inputs_.add(options.flight.path);
    for (int64_t index = first; index < (is_numbered() ? end : first + 1); ++index) file_for(index);
  }

  void add(int64_t index, const PlaneView& picture) {
    if (!options_.is_video()) {
      file_for(index).write(
          encode_png({picture.row(0), picture.size, picture.pitch, {Sample::u8, Channels::rgba}}));
      return;
    }
    if (!video_) video_.emplace(options_.output, picture.size, fps_);
    video_->add(picture);
  }

  void finish() {
    if (video_ && !video_->finish(options_.force)) file_for(0).fail_present();
  }

 private:
  [[nodiscard]] bool is_numbered() const {
    return (options_.frames.is_given || options_.flight.frozen_frame) && !options_.is_video();
  }

  OutputFile file_for(int64_t index) {
    Path path = options_.output;
    if (is_numbered())
      path.replace_filename(
          fmt::format("{}_{:06}{}", path.stem().string(), index, path.extension().string()));
    return {path, options_.force, inputs_};
  }

  const RenderOptions& options_;
  Inputs inputs_;
  double fps_;
  std::optional<Mp4Writer> video_;
};

FrameRange frames_of(const RenderOptions& options) {
  if (options.frame && options.frames.is_given)
    throw UsageError("give --frame or --frames, not both");
  if (const auto frozen = options.flight.frozen_frame) {
    if (options.frame) throw UsageError("give --frame or --freeze, not both");
    return {*frozen, *frozen + 1};
  }
  if (!options.frame && (options.frames.is_given || options.is_video())) return options.frames;
  const int64_t frame = options.frame.value_or(0);
  return {frame, frame + 1};
}

void require_a_pose(const Rig& rig, int64_t first, int64_t end) {
  if (rig.first().info().shape.tracks_pose) return;
  for (int64_t index = first; index < end; ++index)
    for (size_t camera = 0; camera < rig.cameras().size(); ++camera)
      if (const auto own = rig.frame_of(camera, index);
          own && rig.cameras()[camera].source->pose(*own))
        return;
  const SourceInfo& info = rig.first().info();
  if (!info.poses_fault.empty()) throw Error(info.poses_fault);
  if (info.poses.empty())
    fail("{}: has no poses, which --world needs; give --poses a TUM trajectory, or track",
         info.address);
  fail("{}: has no pose for {}; choose other frames, or leave out --world", info.address,
       end - first == 1 ? fmt::format("frame {}", first)
                        : fmt::format("frames {} to {}", first, end - 1));
}

void grow(fusion::Model& model, const Delivery& delivery, std::deque<ViewFeed>& feeds,
          ViewComposer& composer) {
  model.add(delivery);
  for (size_t camera = 0; camera < feeds.size(); ++camera)
    if (delivery[camera])
      feeds[camera].place(fusion::pose_in_model(delivery, camera, model.has_own_poses()));
  if (!delivery[0]) return;
  composer.follow(delivery[0].index);
}

void print_score(const BlendOptions& blend, const std::optional<render::BlendScore>& score) {
  if (!score)
    return warn(
        fmt::format("there is no PSNR: the others see nothing of what {} sees", blend.left_out));
  fmt::print("PSNR {:.2f} dB against {}, over {:.0f}% of the picture\n", score->psnr_db,
             blend.left_out, 100 * score->share);
}

// Shows the composer a few frames from all over the span, so that a subject that moves stays in
// view. They get no history, which makes the cost the same for any length.
void scout(const Rig& rig, render::FlightSpan span, Engine& engine, std::deque<ViewFeed>& feeds,
           ViewComposer& composer, const Interruption& interruption) {
  const int64_t last = span.end - span.first - 1, looks = std::min<int64_t>(last, 16);
  for (int64_t look = 1; look <= looks && !interruption.has_come(); ++look) {
    const int64_t frame = span.first + last * look / looks;
    ExactPlayhead playhead(rig, {.end = frame + 1, .warmup = 0});
    try {
      engine.push(playhead.at(frame));
      const Delivery& delivery = engine.deliver();
      for (size_t camera = 0; camera < feeds.size(); ++camera) feeds[camera].take(delivery[camera]);
      composer.make_room();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): drawing that frame will tell of it
    }
    engine.reset();  // it must not outlast its playhead
  }
}

void print_progress(int64_t done, int64_t all) {
  fmt::print("{:.4f}\n", static_cast<double>(done) / all);
  std::fflush(stdout);
}

// False when it was interrupted.
bool render_frames(const RenderOptions& options, const Interruption& interruption) {
  const FrameRange frames = frames_of(options);
  const render::Flight flight = options.flight.load(options.view);
  const Rig rig = open_rig_and_warn(options.sources, options.source_options);
  const int64_t end = frames.end_in(rig.first().info());
  const Preset preset = options.chain.load(rig.first().info());
  if (options.view.is_in_world && !options.view.is_model()) require_a_pose(rig, frames.first, end);
  const bool is_frozen = options.flight.frozen_frame ||
                         (options.flight.moves() && options.is_video() && rig.frames() == 1);
  const render::FlightSpan span = is_frozen
                                      ? frozen_span(flight, options.frames, rig.first().info().fps)
                                      : render::FlightSpan{frames.first, end};
  if (flight.keys.size() > 1 && span.end - span.first > 1 &&
      (flight.keys.back().frame <= span.first || flight.keys.front().frame >= span.end - 1))
    warn(fmt::format("{}: its keys are at frames {} to {}, so the eye rests in those drawn",
                     options.flight.path, flight.keys.front().frame, flight.keys.back().frame));
  PictureFiles files(options, rig, preset, span.first, span.end);

  const render::Instance instance;
  const render::OpenDevice opened =
      render::open_device(instance, {.choice = options.vulkan_device});
  opened.warn_of_refusals();
  Engine engine(options.chain.backend_maker(), rig.cameras().size());
  std::deque<ViewFeed> feeds;
  for (size_t camera = 0; camera < rig.cameras().size(); ++camera)
    feeds.emplace_back(options.view, preset, engine.chain(camera),
                       rig.cameras()[camera].source->info().shape);
  std::optional<fusion::Model> model;
  if (options.view.is_model()) {
    fusion::configure_for_model(engine, preset, rig);
    model = fusion::model_for(engine, options.view.model, rig, warn);
  }
  ViewComposer composer(options.view, rig, feeds);
  render::Studio studio(*opened.device, *opened.queue, composer.size());

  composer.fly(flight, span);
  // A model and a tracked camera cannot skip ahead, and a path says where to look.
  if (options.view.is_3d() && !model && !rig.first().info().shape.tracks_pose &&
      flight.keys.empty())
    scout(rig, {frames.first, end}, engine, feeds, composer, interruption);

  Progress progress(span.end);
  std::stop_source stop;
  const auto on_progress = [&](int64_t /*frame*/) {
    if (interruption.has_come()) stop.request_stop();
  };
  ExactPlayhead playhead(rig, {.end = end,
                               .on_progress = on_progress,
                               .stop = stop.get_token(),
                               .on_damage = on_damage(options.skips_damaged)});
  bool has_frame = false;
  // A model holds every frame up to the one that is drawn.
  for (int64_t index = model ? 0 : frames.first; index < end; ++index) {
    engine.push(playhead.at(index));
    if (stop.stop_requested()) return false;
    const Delivery& delivery = engine.deliver();
    if (std::ranges::none_of(delivery, [](const CameraResult& one) { return bool(one); })) continue;
    for (size_t camera = 0; camera < feeds.size(); ++camera) feeds[camera].take(delivery[camera]);
    if (model) grow(*model, delivery, feeds, composer);
    if (!is_frozen) progress.reached(index);
    if (index < frames.first) continue;
    has_frame = true;
    const fusion::Mesh& mesh = model ? model->mesh() : fusion::Mesh{};
    const render::FlightSpan pictures = is_frozen ? span : render::FlightSpan{index, index + 1};
    for (int64_t picture = pictures.first; picture < pictures.end; ++picture) {
      if (interruption.has_come()) return false;
      composer.fly_to(picture);
      const render::Scene scene = model ? composer.compose(studio, mesh) : composer.compose(studio);
      files.add(picture, studio.paint(scene).view());
      if (is_frozen) progress.reached(picture);
      if (options.prints_progress) print_progress(picture + 1 - span.first, span.end - span.first);
    }
  }
  if (!has_frame) playhead.fail_for_damage();
  files.finish();
  if (!options.view.blend.left_out.empty()) print_score(options.view.blend, composer.mean_score());
  if (model) std::ranges::for_each(model->warnings(), warn);
  if (!model && composer.unplaced() > 0)
    warn(fmt::format("--world left a cloud out of {}, for want of a pose",
                     counted(composer.unplaced(), "picture")));
  return true;
}

void run_render(const RenderOptions& options) {
  if (!options.is_video() && extension_of(options.output) != ".png")
    throw UsageError(
        fmt::format("--output {}: give a name ending in .png or .mp4", options.output));
  options.view.check();
  if (const auto background = options.view.blend.background;
      background && background->a == 0 && options.is_video())
    throw UsageError("--background transparent: an .mp4 has no transparency; write .png frames");
  const Interruption interruption;
  if (!render_frames(options, interruption)) interruption.pass_on();
}

}  // namespace

void add_render_command(Command& program) {
  const auto options = std::make_shared<RenderOptions>();
  RenderOptions& o = *options;
  Command command =
      program.subcommand("render", "Draw a view as a picture or a video, with no window");
  command.repeated("source", "SOURCE", "A folder, a file, a description or demo; several are a rig",
                   o.sources);
  command.require("source");
  command.option("-o,--output", "OUT", "A .png, or an .mp4 of every frame", o.output);
  command.require("--output");
  command.option("--frame", "N", "The frame to draw; default 0", [&o](const std::string& text) {
    o.frame = parse_integer(text, 0, INT64_MAX - 1);
  });
  o.frames.add_to(command);
  o.view.add_to(command);
  o.flight.add_to(command);
  o.chain.add_to(command);
  add_vulkan_device_option(command, o.vulkan_device);
  add_source_options(command, o.source_options);
  add_skip_damaged_option(command, o.skips_damaged);
  command.flag("--progress", "Print the share that is done after each picture", o.prints_progress);
  command.flag("--force", "Replace files that are already there", o.force);
  command.on_run([options] { run_render(*options); });
}

}  // namespace depthscope
