#include "core/selection/selector.h"

#include <algorithm>
#include <utility>

#include "core/owned_plane.h"
#include "core/selection/cutter.h"
#include "core/selection/paint.h"

namespace depthscope::selection {
namespace {

// What one frame leaves for the next.
struct Memory {
  explicit Memory(int cell_count) : cells(cell_count), is_kept(cell_count), is_stage(cell_count) {}

  [[nodiscard]] auto parts() {
    return std::array{
        std::as_writable_bytes(std::span<Head>(&head, 1)), std::as_writable_bytes(std::span(cells)),
        std::as_writable_bytes(std::span(is_kept)), std::as_writable_bytes(std::span(is_stage))};
  }
  [[nodiscard]] std::span<Seed> seeds() { return std::span(head.seeds).first(head.seed_count); }

  struct Head {
    bool has_frame = false;
    size_t seed_count = 0;
    std::array<Seed, 2 * max_clicks> seeds;
  } head;
  std::vector<Cell> cells;
  std::vector<uint8_t> is_kept, is_stage;
};

class Selector final : public StageObject {
 public:
  explicit Selector(const Camera& camera)
      : cells_(camera),
        backdrop_(cells_),
        beliefs_(cells_),
        cutter_(cells_),
        last_(cells_.count()),
        now_(cells_.count()),
        mask_(Kind::mask, camera.size) {}

  RawView run(const Call& call) override {
    const auto& choices = call.parameters<Choices>();
    cells_.read(call, last_.head.has_frame ? std::span(last_.cells) : std::span<Cell>());
    const bool has_same_clicks = take_clicks(choices);
    std::span<const uint8_t> was_kept;
    if (last_.head.has_frame && has_same_clicks) was_kept = last_.is_kept;
    backdrop_.find(last_.head.has_frame ? std::span(last_.is_stage) : std::span<uint8_t>(),
                   was_kept);
    for (int cell = 0; cell < cells_.count(); ++cell)
      now_.is_stage[cell] = backdrop_.holds(cell) ? 1 : 0;
    Motion motion = choices.follows_camera ? *call.motion : Motion{};
    motion.frame = call.motion->frame;
    for (Seed& seed : now_.seeds()) {
      follow(seed, cells_, backdrop_, motion, was_kept);
      if (seed.keeps && seed.cell >= 0 && !backdrop_.surely_holds(seed.cell))
        backdrop_.release(seed.cell);
    }
    beliefs_.form(backdrop_, now_.seeds(), was_kept);
    cutter_.cut(beliefs_, backdrop_, was_kept, now_.is_kept);
    std::ranges::copy(cells_.all(), now_.cells.begin());
    now_.head.has_frame = true;
    paint_mask(cells_, now_.is_kept, call, mask_.as<uint8_t>());
    const PlaneView mask = mask_.view();
    return {mask.row(0), mask.size, mask.pitch, {Sample::u8}};
  }

  void advance() override { std::swap(last_, now_); }

  [[nodiscard]] std::vector<std::byte> save() const override {
    std::vector<std::byte> saved;
    for (Memory copy = last_; const auto part : copy.parts())
      saved.insert(saved.end(), part.begin(), part.end());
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

  Cells cells_;
  Backdrop backdrop_;
  Beliefs beliefs_;
  Cutter cutter_;
  Memory last_, now_;
  OwnedPlane mask_;
};

}  // namespace

std::unique_ptr<StageObject> make_selector(const Camera& camera) {
  return std::make_unique<Selector>(camera);
}

}  // namespace depthscope::selection
