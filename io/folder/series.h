#pragma once

#include "io/folder/sequence.h"

namespace depthscope {

// Images whose names differ only in their numbers.
struct Series {
  std::string pattern;
  Files files;
};

std::vector<Series> series_in(const Listing& listing);

// These decode an image of the series.
bool holds_metric_depth(const Series& series);
// Also in 8 bits, which open once a scale is given.
bool may_hold_depth(const Series& series);

// None for a folder that cannot be listed.
std::optional<Listing> try_listing(const Path& folder);

}  // namespace depthscope
