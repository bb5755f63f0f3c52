#include "app/viewer/state/flight_file.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/length.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using render::Flight;

const std::vector<std::string> fixed_to_names{"rig", "world"};

Vec3 read_place(const Node& node) {
  const std::vector<double> numbers = node.as_numbers(3, 3);
  if (std::ranges::any_of(numbers, [](double number) { return std::abs(number) > 1e7; }))
    node.refuse("must be three numbers from -1e7 to 1e7");
  const std::vector<float> xyz(numbers.begin(), numbers.end());
  return {xyz[0], xyz[1], xyz[2]};
}

Flight::Key read_flight_key(const Node& table) {
  table.allow_only(std::vector<std::string>{"frame", "eye", "target"});
  const Flight::Key key{table.require("frame").as_integer(0, INT32_MAX),
                        read_place(table.require("eye")), read_place(table.require("target"))};
  if (length(key.target - key.eye) < 1e-6F) table["target"].refuse("must differ from 'eye'");
  return key;
}

Flight flight_in(const Node& root) {
  if (root["version"] && root["version"].as_number() != 1)
    root["version"].refuse("must be 1; a later version needs a later depthscope");
  root.allow_only(std::vector<std::string>{"version", "fixed_to", "up", "turn", "key"});
  Flight flight;
  if (const Node& fixed_to = root["fixed_to"])
    flight.fixed_to = static_cast<render::FixedTo>(fixed_to.as_choice(fixed_to_names));
  if (const Node& up = root["up"]) {
    flight.up = read_place(up);
    if (length(flight.up) < 1e-6F) up.refuse("must be a direction, such as [0, -1, 0]");
  }
  if (const Node& turn = root["turn"]) {
    if (std::abs(turn.as_number()) > 3600) turn.refuse("must be from -3600 to 3600 degrees");
    flight.turn_degrees = turn.number;
  }
  const Node& keys = root.require("key");
  if (keys.type != Node::Type::list || keys.items.empty())
    keys.refuse("must be one or more tables, each under [[key]]");
  for (const Node& table : keys.items) {
    const Flight::Key key = read_flight_key(table);
    if (!flight.keys.empty() && key.frame <= flight.keys.back().frame)
      table["frame"].refuse("must be later than that of the key before");
    flight.keys.push_back(key);
  }
  return flight;
}

}  // namespace

Flight read_flight(const Path& file) {
  const std::string text = read_text(file, size_t{1} << 20);
  return in_file(file.string(), [&] { return flight_in(parse_toml(text)); });
}

std::string flight_toml(const Flight& flight) {
  const auto list = [](Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };
  std::string text = "version = 1\n";
  if (flight.fixed_to)
    text +=
        fmt::format("fixed_to = \"{}\"\n", fixed_to_names[static_cast<size_t>(*flight.fixed_to)]);
  text += fmt::format("up = {}\n", list(flight.up));
  if (flight.turn_degrees != 0) text += fmt::format("turn = {}\n", flight.turn_degrees);
  for (const Flight::Key& key : flight.keys)
    text += fmt::format("\n[[key]]\nframe = {}\neye = {}\ntarget = {}\n", key.frame, list(key.eye),
                        list(key.target));
  return text;
}

}  // namespace depthscope::viewer
