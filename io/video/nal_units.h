#pragma once

#include "io/video/seeking.h"

// What has to be known of H.264 and H.265 without decoding them.
namespace depthscope {

// "h264" or "hevc" for the usual spellings of those, else empty.
std::string_view nal_codec_named(std::string_view name);

// These take a packet whose units each follow a start code, as cameras send them (Annex B).
bool is_key_packet(std::string_view codec, Bytes packet);
std::string parameter_sets_in(std::string_view codec, Bytes packet);

// A video of such packets. Its key frames are looked for as they are needed, since that means
// reading them. Sets `first_key`, before which nothing can be decoded, or throws Error.
CodedVideo camera_video(std::string_view codec, size_t packets, std::function<Blob(size_t)> read,
                        size_t& first_key);

// From an hvcC record, or from parameter sets after start codes.
bool is_lossless_hevc(Bytes setup);

}  // namespace depthscope
