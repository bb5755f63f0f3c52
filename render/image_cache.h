#pragma once

#include <algorithm>
#include <list>

#include "render/fixed_image.h"

namespace depthscope::render {

// Images that are worked out on the host, kept for as long as frames go on using them.
template <class Key>
class ImageCache {
 public:
  // Outside the render pass. `make` gives the FixedImage when there is none for the key.
  template <class Make>
  const Image& prepare(const Submission& submission, const Key& key, const Make& make) {
    auto entry = std::ranges::find(entries_, key, &Entry::key);
    if (entry == entries_.end()) entry = entries_.insert(entry, {key, make()});
    entry->last_submission = submission.serial();
    entry->image.prepare(submission);
    return entry->image.image();
  }

  // Call once a submission has prepared all that it needs.
  void drop_unused(const Submission& submission) {
    entries_.remove_if([&](const Entry& entry) {
      return entry.last_submission + frames_in_flight <= submission.serial();
    });
  }

 private:
  struct Entry {
    Key key;
    FixedImage image;
    uint64_t last_submission = 0;
  };

  std::list<Entry> entries_;
};

}  // namespace depthscope::render
