#pragma once

#include "io/support/file.h"
#include "render/flight.h"

// The path file that the window writes and `render --path` takes.
namespace depthscope::viewer {

// Throws Error, naming the file and the line.
render::Flight read_flight(const Path& file);
std::string flight_toml(const render::Flight& flight);

}  // namespace depthscope::viewer
