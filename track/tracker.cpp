#include "track/tracker.h"

#include <algorithm>
#include <utility>

namespace depthscope::track {
namespace {

// In radians. A resting camera has to move farther, so that noise never starts a drift; no motion
// is missed, as it adds up against the keyframe.
constexpr float coming_to_rest = 0.0004F, leaving_rest = 0.0015F, surely_moving = 0.008F;
// Of the keyframe that is still matched. At rest, what no longer matches is something passing by.
constexpr float renewal_share = 0.58F, resting_renewal_share = 0.25F;
constexpr int frames_to_recover = 30;
constexpr float search_turn = 0.12F;                               // radians
constexpr float usual_surprise = 0.15F, greatest_surprise = 0.6F;  // radians from the expected
constexpr float longest_prediction_s = 0.2F;

// Where the camera is searched for when it is not where its velocity leads.
constexpr std::array<Vec2, 9> search_directions{
    {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

// With no period there is none.
Twist velocity_between(const Fit& last, const Fit& now, float period_s) {
  return twist_of(now.to_frame * last.to_frame.inverse()) * (period_s > 0 ? 1 / period_s : 0);
}

}  // namespace

size_t Tracker::State::bytes() const {
  return (anchor.key ? anchor.key->bytes() : 0) + (former.key ? former.key->bytes() : 0);
}

Aligner::Pair Tracker::paired(const State& state, const Anchor& anchor,
                              const Twist& velocity) const {
  return {*anchor.key, frame_, anchor.velocity.value_or(velocity), velocity, state.shutters};
}

std::optional<Fit> Tracker::align(const State& state, const Anchor& anchor, float period_s) {
  if (!anchor.key) return std::nullopt;
  const Twist velocity = state.velocity.value_or(Twist{});
  const Twist expected = velocity * lesser(period_s, longest_prediction_s);
  const int coarsest = frame_.levels - 1;
  const auto coarse_fit = [&](const Twist& guess) {
    Fit fit{pose_of(guess) * anchor.fit.to_frame, anchor.fit.exposure};
    aligner_.refine(paired(state, anchor, velocity), coarsest, fit);
    return fit;
  };
  const auto is_sound_when_refined = [&](Fit& fit) {
    for (int level = coarsest - 1; level >= 0; --level)
      aligner_.refine(paired(state, anchor, velocity_between(anchor.fit, fit, period_s)), level,
                      fit);
    const float surprise =
        anchor.key->angle_moved((pose_of(expected) * anchor.fit.to_frame).inverse() * fit.to_frame);
    const bool is_after_gap = period_s > longest_prediction_s && surprise > surely_moving;
    if (&anchor == &state.former || is_after_gap || surprise > usual_surprise)
      return fit.is_beyond_doubt() && surprise < greatest_surprise;
    return fit.is_sound();
  };
  Fit best = coarse_fit(expected);
  if (is_sound_when_refined(best)) return best;

  best = {};
  for (const auto [x, y] : search_directions) {
    const Fit fit = coarse_fit({.turn = Vec3{x, y, 0} * search_turn});
    if (fit.merit() > best.merit()) best = fit;
  }
  return best.matched > 0 && is_sound_when_refined(best) ? std::optional(best) : std::nullopt;
}

bool Tracker::is_unmoved(const State& state, const Fit& found) {
  const Anchor& anchor = state.anchor;
  const float angle = anchor.key->angle_moved(anchor.fit.to_frame.inverse() * found.to_frame);
  const bool is_firm = anchor.key->is_firm;
  if (is_firm && !state.is_resting) return angle < coming_to_rest;
  if (angle < leaving_rest) return true;
  // Most facets fit as well after a slide along their planes, but marks do not.
  if (is_firm && angle > surely_moving && !found.likeness) return false;
  Fit held = anchor.fit;
  aligner_.judge(paired(state, anchor, {}), 0, held);
  // Any shift blends pixels, and so seems to fit a little better.
  return held.roughness < (is_firm ? 1.2F : 1.8F) * found.roughness;
}

Movement Tracker::follow(State& state, float period_s) {
  if (++state.frames_since_loss > frames_to_recover) state.former = {};
  std::optional<Fit> found = align(state, state.former, 0);
  const bool has_recovered = found.has_value();
  if (has_recovered) state.anchor = std::exchange(state.former, {});
  if (!found) found = align(state, state.anchor, period_s);
  if (!found) return Movement::lost;

  Anchor& anchor = state.anchor;
  state.is_resting = is_unmoved(state, *found);
  if (!state.is_resting && !anchor.key->is_firm) return Movement::lost;
  found->to_frame = state.is_resting ? anchor.fit.to_frame : made_rigid(found->to_frame);
  const Twist velocity = velocity_between(anchor.fit, *found, has_recovered ? 0 : period_s);
  state.velocity = velocity;
  // The keyframe's own velocity is the mean of those into it and out of it.
  if (std::exchange(anchor.is_new, false))
    anchor.velocity = (anchor.velocity.value_or(velocity) + velocity) * 0.5F;
  if (!state.is_resting)
    aligner_.learn_shutters(paired(state, anchor, velocity), *found, state.shutters);
  anchor.fit = *found;
  if (!state.is_resting || has_recovered)
    state.to_world = made_rigid(anchor.to_world * found->to_frame.inverse());
  if (!anchor.key->is_firm) return Movement::unseen;
  if (has_recovered) return Movement::started;
  return state.is_resting ? Movement::still : Movement::moved;
}

void Tracker::renew_keyframe(State& state) {
  // Checkpoints may hold them all, and then one is left to them.
  std::shared_ptr<Keyframe>& spare =
      *std::ranges::min_element(keyframes_, {}, [](const auto& key) { return key.use_count(); });
  if (spare.use_count() != 1) spare = std::make_shared<Keyframe>();
  spare->build(frame_, frame_.to_color(state.velocity.value_or(Twist{})));
  state.anchor = {spare->is_empty() ? nullptr : spare, state.to_world, state.velocity};
}

Motion Tracker::track(const Frame& frame, State& state) {
  const Pose& to_rig = frame.depth().camera.to_rig;
  const bool is_first = !std::exchange(state.has_started, true);
  if (is_first) state.to_world = to_rig;
  const auto period_s = static_cast<float>((1.0 * frame.stamp_ns() - 1.0 * state.stamp_ns) * 1e-9);
  state.stamp_ns = frame.stamp_ns();
  const Pose last = state.to_world;

  frame_.build(frame);
  Movement movement = Movement::unseen;
  if (frame_.levels > 0) {
    movement = is_first ? Movement::started : follow(state, period_s);
    if (movement == Movement::lost) {
      state.velocity.reset();
      const bool is_worth_keeping = state.anchor.key && state.anchor.key->is_firm;
      if (!state.former.key && is_worth_keeping) state.former = state.anchor;
      // Nothing takes its place while the lens is covered, so it is kept for as long as that lasts.
      if (is_worth_keeping ? state.former.key == state.anchor.key : !state.anchor.key)
        state.frames_since_loss = 0;
    }
    const float least = movement == Movement::still ? resting_renewal_share : renewal_share;
    if (movement == Movement::lost || state.anchor.fit.matched < least) renew_keyframe(state);
    if (is_first && !state.anchor.key) {
      state.has_started = false;
      movement = Movement::lost;
    }
  }

  Motion motion{
      .rig_to_world = state.to_world == to_rig ? Pose{} : state.to_world * to_rig.inverse(),
      .movement = movement};
  if (movement == Movement::moved) motion.to_last = to_rig * last.inverse() * motion.rig_to_world;
  return motion;
}

}  // namespace depthscope::track
