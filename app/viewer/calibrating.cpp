#include "app/viewer/calibrating.h"

#include <utility>

#include "app/viewer/ui/widgets.h"

namespace depthscope::viewer {
namespace {

constexpr const char* calibrating_title = "Calibrating";
constexpr std::chrono::seconds longest_gathering{1};

Rig rig_of(const Stream& stream) {
  if (!stream.is_live()) return stream.rig();
  std::optional<Rig> rig = stream.live().described();
  if (!rig) fail("Every camera must have sent a frame before the rig is calibrated");
  return std::move(*rig);
}

void run_calibration(Workbench& bench, bool refines,
                     std::function<std::vector<calibration::Sight>()> look) {
  bench.tasks.start_job(calibrating_title,
                        [&bench, refines, look = std::move(look), stream = bench.opened.stream(),
                         before = bench.opened.placing()](Job& self) {
                          const std::vector<calibration::Sight> sights = look();
                          self.reached(0.3F);
                          Placing after = before;
                          after.calibrate(sights, refines);
                          return [&bench, stream, after] {
                            if (bench.opened.stream() != stream) return;
                            bench.opened.placing() = after;
                            bench.look.survey_again();
                          };
                        });
}

}  // namespace

void start_calibrating(Workbench& bench, bool refines) {
  const Rig rig = rig_of(*bench.opened.stream());
  Placing& placing = bench.opened.placing();
  if (placing.members().empty()) placing = Placing(rig);
  placing.take(Placing::Hand::none);
  const size_t count = rig.cameras().size();
  if (bench.opened.stream()->is_live()) {
    for (size_t camera = 0; camera < count; ++camera) bench.selection.switch_camera(camera, true);
    placing.gathering = Placing::Gathering{calibration::Stills(count), refines};
    return;
  }
  run_calibration(
      bench, refines,
      [rig, make_backend = bench.path.make_backend, first = bench.opened.status().position] {
        return calibration::sights_of(rig, {}, make_backend, first, rig.frames());
      });
}

bool is_calibrating(const Workbench& bench) {
  return bench.opened.placing().gathering || bench.tasks.is_running(calibrating_title);
}

void gather_stills(Workbench& bench) {
  Opened& opened = bench.opened;
  std::optional<Placing::Gathering>& gathering = opened.placing().gathering;
  if (!gathering) return;
  opened.want("raw_depth", true);
  opened.want("raw_color", true);
  ui::redraw_in(0.1);
  Delivery moment;
  std::vector<int64_t> frames;
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera) {
    const std::shared_ptr<const Snapshot>& shot = opened.snapshot(camera);
    if (!shot || !shot->plane("raw_depth")) return;
    if (shot->plan->find("raw_color") != no_plane && !shot->plane("raw_color")) return;
    moment.push_back(static_cast<const CameraResult&>(*shot));
    frames.push_back(shot->index);
  }
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(gathering->last_frames, frames) != frames) {
    if (gathering->moments++ == 0) gathering->first_came = now;
    gathering->stills.add(moment, "raw_depth", "raw_color");
  }
  if (gathering->moments < calibration::Stills::most_moments &&
      now < gathering->first_came + longest_gathering)
    return;
  const Placing::Gathering whole = *std::exchange(gathering, std::nullopt);
  run_calibration(bench, whole.refines, [stills = whole.stills, stream = opened.stream()] {
    return stills.sights(rig_of(*stream));
  });
}

void discard_places(Workbench& bench) {
  bench.tasks.cancel_jobs(calibrating_title);
  bench.opened.placing() = Placing(rig_of(*bench.opened.stream()));
  bench.look.survey_again();
}

}  // namespace depthscope::viewer
