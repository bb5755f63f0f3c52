#include "app/commands/drawing/flight_options.h"

#include <cmath>

#include "app/viewer/state/flight_file.h"
#include "core/error.h"

namespace depthscope {

void FlightOptions::add_to(Command& command) {
  command.option("--path", "FILE", "Fly the eye through the keyframes of a path file",
                 [this](const std::string& text) {
                   if (text.empty()) throw UsageError("give the name of a path file");
                   path = text;
                 });
  command.option("--turntable", "DEGREES", "Circle what is there; 360 is once around",
                 [this](const std::string& text) {
                   const std::string advice = "give degrees from -3600 to 3600, such as 360";
                   const double degrees = parse_numbers(text, ',', 1, advice)[0];
                   if (degrees == 0 || std::abs(degrees) > 3600) throw UsageError(advice);
                   turntable_degrees = static_cast<float>(degrees);
                 });
  command.option(
      "--freeze", "N", "Hold this frame of the source while the eye flies",
      [this](const std::string& text) { frozen_frame = parse_integer(text, 0, INT64_MAX - 1); });
}

render::Flight FlightOptions::load(const ViewOptions& view) const {
  if (!moves()) {
    if (frozen_frame) throw UsageError("--freeze needs --path or --turntable; or use --frame");
    return {};
  }
  if (!view.is_3d()) throw UsageError("--path and --turntable are for a view in 3D");
  if (view.eye.pose || !view.blend.left_out.empty())
    throw UsageError("--eye and --leave-out hold the eye still; they are not for a flight");
  if (path.empty()) return {.turn_degrees = *turntable_degrees};
  if (turntable_degrees) throw UsageError("give --path or --turntable, not both");
  if (view.viewpoint || view.turn_degrees || view.zoom != 1)
    throw UsageError("--path takes the place of --from, --turn and --zoom; give one or the other");
  render::Flight flight = viewer::read_flight(path);
  const auto fixed_to = view.is_in_world ? render::FixedTo::world : render::FixedTo::rig;
  if (!view.is_model() && flight.fixed_to.value_or(fixed_to) != fixed_to)
    fail("{}: is fixed to the {} --world", path,
         view.is_in_world ? "rig; leave out" : "world; add");
  return flight;
}

render::FlightSpan frozen_span(const render::Flight& flight, const FrameRange& frames, double fps) {
  constexpr int64_t most_pictures = 1'000'000;
  render::FlightSpan span = flight.own_span(fps);
  if (frames.is_given) span = {frames.first, frames.end.value_or(span.end)};
  if (span.end <= span.first || span.end - span.first > most_pictures)
    throw UsageError(
        fmt::format("a frozen flight takes 1 to {} pictures; give --frames A:B", most_pictures));
  return span;
}

}  // namespace depthscope
