#include "core/passes/normals.h"
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"
#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

static_assert(Normals::max_radius <= RowWindow::max_radius);

HWY_FLATTEN void normals_row(const Normals pass, const Rays rays, int y, const float* const* rows,
                             Rgba* out) {
  const Limits limits(pass.tolerance);
  const int radius = pass.radius;
  const int above = std::max(y - radius, 0), below = std::min(y + radius, rays.size.height - 1);
  const float *upper = rows[-radius], *middle = rows[0], *lower = rows[radius];
  for (int x = 0; x < rays.size.width; x += lanes) {
    const Floats depth = load(middle + x), limit = limits.at(depth) * splat(radius);
    const Points own = unproject(rays, x, y, depth);
    const auto point = [&](const float* depths, int column, int row) HWY_ATTR {
      const Points other = unproject(rays, column, row, load(depths + column));
      const FloatMask joins = And(is_reading(other.z), Le(AbsDiff(other.z, depth), limit));
      return Points{IfThenElse(joins, other.x, own.x), IfThenElse(joins, other.y, own.y),
                    IfThenElse(joins, other.z, own.z)};
    };
    const Points normal = cross(point(lower, x, below) - point(upper, x, above),
                                point(middle, x + radius, y) - point(middle, x - radius, y));
    const Floats square = dot(normal, normal);
    const FloatMask exists =
        And(is_reading(depth), And(Ge(square, splat(FLT_MIN)), Le(square, splat(FLT_MAX))));
    const Floats scale =
        IfThenElse(Gt(dot(normal, own), Zero(f32)), splat(-127.5F), splat(127.5F)) / Sqrt(square);
    const auto level = [&](Floats part) HWY_ATTR { return to_ints(IfThenElseZero(exists, part)); };
    const Floats grey = splat(128);
    store(pack_color(level(grey + normal.x * scale), level(grey - normal.y * scale),
                     level(grey - normal.z * scale)),
          out + x);
  }
}

void run_normals(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<Normals>();
  for_windows(call.in[0], pass.radius, workspace, [&](int y, const float* const* rows) {
    normals_row(pass, {call.table<float>(), call.out.size}, y, rows, call.out.as<Rgba>().row(y));
  });
}

void add_normals(Kernels& kernels) { kernels.add({"normals"}, run_normals); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(normals)
#endif
