// Joins a user's GLSL to the shader that runs it.
#pragma once

#include "core/gl/programs.hpp"
#include "core/graph/graph.hpp"
#include "core/model/grid.hpp"
#include "core/settings/user_stage.hpp"

namespace glbeam {

/// A guess at what one invocation costs, in delay-and-sum terms; the formula is unknown.
inline constexpr std::size_t stage_terms = 256;

/// Gives a pass of one of meta/user.meta's shaders the stage's name, code and settings.
Pass with_user_code(Pass pass, const UserStage& stage, double sound_speed, double center_frequency);

/// For shaders/user/voxels.glsl.
void add_grid_uniforms(Pass& pass, const Grid& grid);

/// Throws an InputError if the stage asks a list of points for what only a box or a sector tells it.
void check_grid(const UserStage& stage, const Grid& grid);

/// As it runs on complex input.
ShaderVariant stage_variant(const UserStage& stage);

/// Throws an InputError that names the user's file and line if it does not compile.
void compile_stage(gl::Programs& programs, const UserStage& stage);

}  // namespace glbeam
