#pragma once

#include <map>

#include "io/image/image.h"

namespace depthscope {

struct MatroskaBlock {
  uint64_t position = 0, bytes = 0;  // of its frame
  bool is_laced = false;             // it holds several
};

struct MatroskaTrack {
  std::string name;
  std::string
      format;  // "MJPG", "b16g" and the like; "rawvideo" without a mark; else the codec's id
  int64_t width = 0, height = 0;
  bool is_packed = false;  // the container compresses or encrypts its frames
  std::vector<int64_t> stamps_ns;
  std::vector<MatroskaBlock> blocks;
};

struct MatroskaIndex {
  std::vector<MatroskaTrack> videos;
  std::map<std::string, std::string> tags;         // of the file and of its tracks
  std::map<std::string, std::string> attachments;  // by file name; those of up to 16 MB
  bool is_cut_off = false;
  std::optional<uint64_t> damaged_at;  // the first such place; frames after it may be missing
};

// Finds every whole frame without reading its pixels. Errors do not name the file.
MatroskaIndex index_matroska(const File& file);
Blob read_frame(const File& file, const MatroskaBlock& block);

}  // namespace depthscope
