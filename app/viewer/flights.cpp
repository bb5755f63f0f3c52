#include "app/viewer/flights.h"

#include <algorithm>

#include "app/viewer/state/flight_file.h"
#include "io/sinks/inputs.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using render::Flight;

// A source with no poses has one set of coordinates, whatever view shows it.
render::FixedTo coordinates_of(const Workbench& bench, const Flown& flown) {
  return bench.look.has_poses ? flown.stage.fixed_to() : render::FixedTo::rig;
}

void require_keys_in_view(const Workbench& bench, const Flown& flown) {
  const Flight& keyed = bench.flying.keyed;
  if (!keyed.keys.empty() && keyed.fixed_to && keyed.fixed_to != coordinates_of(bench, flown))
    fail("The keyframes are fixed to the {}, and this view is not; switch World, or clear them",
         keyed.fixed_to == render::FixedTo::world ? "world" : "rig");
}

// Until the user moves the view, it is framed for the picture that is exported.
render::Orbit turntable_start(const Workbench& bench, const Flown& flown) {
  if (flown.eye.is_moved) return flown.eye.orbit;
  const Size size = bench.flying.size;
  const render::Framing framing = bench.look.framing(flown.pane, flown.eye);
  return flown.stage.turntable(flown.stage.opening(size, framing), size, framing);
}

}  // namespace

std::optional<size_t> flown_view(const Workbench& bench) {
  if (bench.preferences.panes[bench.panes.active()].is_3d()) return bench.panes.active();
  const std::span<Pane> panes = bench.panes.on_screen();
  const auto found = std::ranges::find_if(panes, &Pane::is_3d);
  if (found == panes.end()) return std::nullopt;
  return bench.panes.first() + (found - panes.begin());
}

Flown require_flown(Workbench& bench) {
  if (bench.opened.stream()->is_live())
    fail("A flight needs a recording; save the stream as MCAP, and open that");
  const std::optional<size_t> view = flown_view(bench);
  if (!view) fail("A flight needs a 3D view; choose one in the header of a view");
  const Pane& pane = bench.preferences.panes[*view];
  if (pane.shows == Pane::Shows::blend && bench.look.left_out)
    fail("A blend that leaves a camera out stays at that camera; choose all cameras");
  return {pane, pane.shows == Pane::Shows::model ? bench.modelling.stage() : bench.stage(),
          bench.look.eyes[*view]};
}

Flight chosen_flight(const Workbench& bench, const Flown& flown) {
  const Flying& flying = bench.flying;
  if (flying.is_turntable) {
    Flight flight{.turn_degrees = flying.turntable_degrees,
                  .fixed_to = coordinates_of(bench, flown)};
    flight.set_key(0, turntable_start(bench, flown));
    return flight;
  }
  if (flying.keyed.keys.empty()) fail("There is no flight yet; set a keyframe with K");
  require_keys_in_view(bench, flown);
  return flying.keyed;
}

bool is_flight_frozen(const Workbench& bench) {
  return bench.flying.is_frozen || bench.opened.stream()->frames() == 1;
}

render::FlightSpan flight_span(const Workbench& bench, const Flight& flight) {
  if (is_flight_frozen(bench))
    return flight.own_span(bench.opened.stream()->rig().first().info().fps);
  const Transport& range = bench.opened.status().transport;
  return {range.first, range.end};
}

void set_keyframe(Workbench& bench) {
  const Flown flown = require_flown(bench);
  require_keys_in_view(bench, flown);
  Flying& flying = bench.flying;
  flying.is_turntable = false;
  flying.preview.reset();
  flying.keyed.fixed_to = coordinates_of(bench, flown);
  flying.keyed.set_key(bench.opened.status().position, flown.eye.orbit);
  flown.eye.is_moved = true;
  bench.preferences.tab = Tab::fly;
}

void go_to_keyframe(Workbench& bench, int64_t frame) {
  const Flown flown = require_flown(bench);
  require_keys_in_view(bench, flown);
  bench.flying.preview.reset();
  bench.opened.steer([](Transport& transport) { transport.is_playing = false; });
  bench.opened.seek(frame);
  flown.eye.orbit = bench.flying.keyed.at(frame, {frame, frame + 1});
  flown.eye.is_moved = true;
}

void remove_keyframe(Workbench& bench, int64_t frame) {
  bench.flying.preview.reset();
  std::erase_if(bench.flying.keyed.keys,
                [&](const Flight::Key& key) { return key.frame == frame; });
}

void toggle_flight_preview(Workbench& bench) {
  std::optional<Flying::Preview>& preview = bench.flying.preview;
  if (preview) {
    preview.reset();
  } else {
    preview = Flying::Preview{chosen_flight(bench, require_flown(bench)), ImGui::GetTime()};
  }
  const bool plays = preview && !is_flight_frozen(bench);
  if (plays) bench.opened.seek(bench.opened.status().transport.first);
  bench.opened.steer([&](Transport& transport) { transport.is_playing = plays; });
}

void save_flight(Workbench& bench) {
  const std::string text = flight_toml(chosen_flight(bench, require_flown(bench)));
  const auto save = [&bench, text, stream = bench.opened.stream()](const std::string& file) {
    Inputs(stream->rig(), bench.document.preset()).refuse(file);
    write_whole_file(file, as_bytes(text), true);
    bench.notices.tell("Saved " + file);
  };
  bench.requests.file = {"Save the path", FileRequest::Mode::save,
                         std::filesystem::current_path() / "path.toml", save};
}

void load_flight(Workbench& bench) {
  const auto load = [&flying = bench.flying](const std::string& file) {
    flying.keyed = read_flight(file);
    flying.is_turntable = false;
    flying.preview.reset();
  };
  bench.requests.file = {"Load a path", FileRequest::Mode::file, ".", load};
}

}  // namespace depthscope::viewer
