#pragma once

#include "app/viewer/playback/stream.h"

// Each edit gives the stream that takes the place of the one on show, and shares its live
// connections. Corrections stay with their cameras, whose names may change. They throw Error.
namespace depthscope::viewer {

// What the user has said of each camera, whether of it alone or of all.
std::vector<Correction> corrections_of(const Stream& stream);
// The position of the address that a camera comes from.
size_t address_of(const Stream& stream, size_t camera);

std::shared_ptr<Stream> with_corrections(const Stream& stream,
                                         const std::vector<Correction>& corrections);
// Other topics take new connections.
std::shared_ptr<Stream> with_options(const Stream& stream, const SourceOptions& options);
// Its cameras come last, uncorrected.
std::shared_ptr<Stream> with_address(const Stream& stream, const std::string& address);
std::shared_ptr<Stream> without_address(const Stream& stream, size_t position);

}  // namespace depthscope::viewer
