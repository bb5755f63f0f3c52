#pragma once

#include "core/selection/seeds.h"
#include "core/selection/things.h"

namespace depthscope::selection {

// A first opinion on each cell, from about -1 for dropped to 1 for kept, before colours are learnt
// and edges are weighed.
class Beliefs {
 public:
  explicit Beliefs(const Cells& cells);

  void form(const Backdrop& backdrop, std::span<const Seed> seeds,
            std::span<const uint8_t> was_kept);
  [[nodiscard]] float operator[](int cell) const { return beliefs_[cell]; }
  // By a click that keeps, or by what stands in for one.
  [[nodiscard]] bool is_pointed_at(int cell) const { return from_kept_[cell] == 0; }

 private:
  struct Visit {
    float distance;
    int cell;
    auto operator<=>(const Visit&) const = default;
  };

  void start_from(int cell, bool keeps);
  // Stands in for a click on the subject: a prominent place, far from what is dropped.
  void start_from_heart();
  void compare_tones();
  // The length of the easiest way to each cell from where one side starts: 1 or -1.
  void travel(std::vector<float>& distances, float side);
  [[nodiscard]] float from_hint(const Backdrop& backdrop, int cell) const;

  const Cells& cells_;
  Things things_;
  std::vector<float> beliefs_, from_kept_, from_dropped_;
  std::vector<Tone> kept_tones_, dropped_tones_;
  std::vector<float> likeness_;  // to the first of those, rather than the second
  std::vector<Visit> frontier_;
};

}  // namespace depthscope::selection
