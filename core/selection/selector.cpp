#include "core/selection/selector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/owned_plane.h"
#include "core/selection/belief.h"
#include "core/selection/grid_cut.h"
#include "core/selection/paint.h"
#include "core/selection/palette.h"

namespace depthscope::selection {
namespace {

// What one frame leaves for the next.
struct Memory {
  explicit Memory(int cell_count) : cells(cell_count), is_kept(cell_count) {}

  [[nodiscard]] auto parts() {
    return std::array{std::as_writable_bytes(std::span<Head>(&head, 1)),
                      std::as_writable_bytes(std::span(cells)),
                      std::as_writable_bytes(std::span(is_kept))};
  }
  [[nodiscard]] std::span<Seed> seeds() { return std::span(head.seeds).first(head.seed_count); }

  struct Head {
    bool has_frame = false;
    size_t seed_count = 0;
    std::array<Seed, 2 * max_clicks> seeds;
  } head;
  std::vector<Cell> cells;
  std::vector<uint8_t> is_kept;
};

class Selector final : public StageObject {
 public:
  explicit Selector(const Camera& camera)
      : cells_(camera),
        backdrop_(cells_),
        beliefs_(cells_),
        cut_(cells_.size),
        last_(cells_.count()),
        now_(cells_.count()),
        is_seen_(cells_.count()),
        leans_(cells_.count()),
        bonds_(cells_.count()),
        piece_(reserved<int>(cells_.count())),
        mask_(Kind::mask, camera.size) {}

  RawView run(const Call& call) override {
    const auto& choices = call.parameters<Choices>();
    cells_.read(call, last_.head.has_frame ? std::span(last_.cells) : std::span<Cell>());
    backdrop_.find();
    const bool has_same_clicks = take_clicks(choices);
    was_kept_ = last_.head.has_frame && has_same_clicks ? std::span(last_.is_kept) : std::span<uint8_t>();
    Motion motion = choices.follows_camera ? *call.motion : Motion{};
    motion.frame = call.motion->frame;
    for (Seed& seed : now_.seeds()) {
      follow(seed, cells_, backdrop_, motion, was_kept_);
      if (seed.keeps && seed.cell >= 0) backdrop_.release(seed.cell);
    }
    beliefs_.form(backdrop_, now_.seeds(), was_kept_);
    bond_neighbours();
    mark_surroundings();
    for (int round = 0; round < TUNE(ROUNDS, 2); ++round) {
      learn_colors(round > 0);
      cut();
    }
    drop_strays();
    std::ranges::copy(cells_.all(), now_.cells.begin());
    now_.head.has_frame = true;
    paint_mask(cells_, now_.is_kept, call, mask_.as<uint8_t>());
    if (TUNE(DEBUG, 0) > 0) for (int y = 0; y < cells_.camera.size.height; ++y) for (int x = 0; x < cells_.camera.size.width; ++x) {
      const int c = y / cells_.side * cells_.size.width + x / cells_.side;
      const float d = TUNE(DEBUG, 0);
      mask_.as<uint8_t>().at(x, y) = d == 1 ? backdrop_.holds(c) * 255 : d == 2 ? clamped(128 + 127 * beliefs_[c], 0.F, 255.F) : d == 3 ? 128 + 127 * palette_.lean(cells_[c].tone) : lesser(255, lesser(bonds_[c][0], bonds_[c][1]) / 4);
    }
    const PlaneView mask = mask_.view();
    return {mask.row(0), mask.size, mask.pitch, {Sample::u8}};
  }

  void advance() override { std::swap(last_, now_); }

  [[nodiscard]] std::vector<std::byte> save() const override {
    std::vector<std::byte> saved;
    for (Memory copy = last_; const auto part : copy.parts()) saved.insert(saved.end(), part.begin(), part.end());
    return saved;
  }

  void restore(std::span<const std::byte> saved) override {
    last_.head = {};
    size_t bytes = 0;
    for (const auto part : last_.parts()) bytes += part.size();
    if (saved.size() != bytes) return;
    for (const auto part : last_.parts()) {
      std::ranges::copy(saved.first(part.size()), part.begin());
      saved = saved.subspan(part.size());
    }
  }

 private:
  // Those that keep come first. Returns whether they are the last frame's.
  bool take_clicks(const Choices& choices) {
    size_t known = 0;
    now_.head.seed_count = 0;
    const auto take = [&](const Click& click, bool keeps) {
      const auto same = std::ranges::find_if(last_.seeds(), [&](const Seed& seed) {
        return seed.click == click && seed.keeps == keeps;
      });
      const bool is_known = same != last_.seeds().end();
      known += is_known ? 1 : 0;
      now_.head.seeds[now_.head.seed_count++] = is_known ? *same : Seed{click, keeps};
    };
    for (const Click& click : std::span(choices.keep).first(choices.keep_count)) take(click, true);
    for (const Click& click : std::span(choices.drop).first(choices.drop_count)) take(click, false);
    return known == now_.head.seed_count && known == last_.head.seed_count;
  }

  // How deep a crease runs across this direction, where one thing rests on another.
  [[nodiscard]] float crease(int a, int b, int right, int down) const {
    const int before = cells_.beside(a, -2 * right, -2 * down), after = cells_.beside(b, 2 * right, 2 * down);
    if (before < 0 || after < 0 || cells_[before].depth == 0 || cells_[after].depth == 0) return 0;
    const float bend = cells_[a].depth + cells_[b].depth - cells_[before].depth - cells_[after].depth;
    return greater(bend / (2 * cells_.span_m(cells_[a].depth)), 0.0F);
  }

  [[nodiscard]] int bond(int a, int right, int down) const {
    const int b = cells_.beside(a, right, down);
    if (b < 0) return 0;
    const auto fading = [](float ratio) { return 1 / (1 + ratio * ratio); };
    const float color = TUNE(CF, 0.15) + fading(distance(cells_[a].tone, cells_[b].tone) / TUNE(CS, 0.6));
    const bool are_read = cells_[a].depth > 0 && cells_[b].depth > 0;
    const float steep = are_read ? cells_.slope(a, b) / TUNE(DS, 2.5) : 0;
    const float shape = are_read ? fading(steep * steep) * fading(crease(a, b, right, down) / TUNE(KS, 1.5)) : TUNE(HS, 0.3);
    return static_cast<int>(TUNE(LAMBDA, 800) * color * shape);
  }

  // Above 0 where it stands out from what is round it, as a limb does.
  [[nodiscard]] float relief(int cell) const {
    const float depth = cells_[cell].depth;
    if (depth == 0) return 0;
    const int reach = static_cast<int>(clamped(TUNE(RR, 0.1) / cells_.span_m(depth), 2.0F, 16.0F));
    float sum = 0;
    for (const auto& [right, down] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      const int a = cells_.beside(cell, right * reach, down * reach), b = cells_.beside(cell, -right * reach, -down * reach);
      if (a < 0 || b < 0 || cells_[a].depth == 0 || cells_[b].depth == 0) continue;
      sum += clamped((cells_[a].depth + cells_[b].depth - 2 * depth) / TUNE(RS, 0.2), -1.0F, 1.0F);
    }
    return sum / 4;
  }

  void bond_neighbours() {
    for (int cell = 0; cell < cells_.count(); ++cell) leans_[cell] = 100 * beliefs_[cell] + TUNE(TW, 15) * habit(cell) + TUNE(RW, 40) * relief(cell) + TUNE(BIAS, 30) - 30;
    for (int cell = 0; cell < cells_.count(); ++cell) bonds_[cell] = {bond(cell, 1, 0), bond(cell, 0, 1)};
  }

  // Marks what could be confused with the subject, as it touches it not far off.
  void mark_surroundings() {
    piece_.clear();
    for (int cell = 0; cell < cells_.count(); ++cell) {
      is_seen_[cell] = beliefs_[cell] > 0 ? 1 : 0;
      if (beliefs_[cell] > 0) piece_.push_back(cell);
    }
    size_t next = 0;
    for (int ring = 0; ring < TUNE(SR, 40); ++ring) {
      for (const size_t end = piece_.size(); next < end; ++next) {
        const int from = piece_[next];
        cells_.for_neighbours(from, [&](int to) {
          if (is_seen_[to] != 0 || !cells_.touch(from, to) || (backdrop_.holds(to) && ring > TUNE(SB, 6))) return;
          is_seen_[to] = 1;
          piece_.push_back(to);
        });
      }
    }
  }

  void learn_colors(bool has_cut) {
    palette_.clear();
    for (int cell = 0; cells_.has_color && cell < cells_.count(); ++cell) {
      const float belief = beliefs_[cell];
      const float side = !has_cut ? belief : now_.is_kept[cell] != 0 ? 1 : -1;
      palette_.add(cells_[cell].tone, (is_seen_[cell] == 0 ? TUNE(BW, 0.03) : 1) * (has_cut ? side * TUNE(CUTW, 0.3) + (side * belief > 0 ? belief : 0) : belief * std::abs(belief)));
    }
    palette_.spread();
  }

  // Where nothing has changed, neither should the choice.
  [[nodiscard]] float habit(int cell) const {
    if (was_kept_.empty() || !cells_[cell].is_unchanged) return 0;
    return was_kept_[cell] != 0 ? 1 : -1;
  }

  void cut() {
    constexpr int forced = 1 << 20;
    for (int cell = 0; cell < cells_.count(); ++cell) {
      const float lean = leans_[cell] + TUNE(CW, 70) * palette_.lean(cells_[cell].tone);
      const bool is_allowed = cells_[cell].is_allowed;
      cut_.set(cell, is_allowed ? static_cast<int>(lean) : -forced, bonds_[cell][0], bonds_[cell][1]);
    }
    cut_.solve();
    for (int cell = 0; cell < cells_.count(); ++cell) now_.is_kept[cell] = cut_.is_kept(cell) ? 1 : 0;
  }

  // Those that were kept for their colour alone.
  void drop_strays() {
    std::ranges::fill(is_seen_, 0);
    const auto takes = [&](int /*from*/, int cell) {
      return now_.is_kept[cell] != 0 && std::exchange(is_seen_[cell], 1) == 0;
    };
    for (int start = 0; start < cells_.count(); ++start) {
      if (!takes(start, start)) continue;
      cells_.flood(start, piece_, takes);
      float belief = 0;
      for (const int cell : piece_) belief += beliefs_[cell];
      if (belief < TUNE(STRAY, 0.2) * piece_.size())
        for (const int cell : piece_) now_.is_kept[cell] = 0;
    }
  }

  Cells cells_;
  Backdrop backdrop_;
  Beliefs beliefs_;
  Palette palette_;
  GridCut cut_;
  Memory last_, now_;
  std::span<const uint8_t> was_kept_;  // empty where the last frame is no guide
  std::vector<uint8_t> is_seen_;
  std::vector<float> leans_;
  std::vector<std::array<int, 2>> bonds_;  // to the right, and down
  std::vector<int> piece_;
  OwnedPlane mask_;
};

}  // namespace

std::unique_ptr<StageObject> make_selector(const Camera& camera) {
  return std::make_unique<Selector>(camera);
}

}  // namespace depthscope::selection
