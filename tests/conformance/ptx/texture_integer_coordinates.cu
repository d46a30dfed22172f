// Fetches that name a texel by integers, inside and outside the texture.
#include "parts/textures.h"

#define FORMS(F) \
  F(linear, Linear, "tex.1d.v4.f32.s32", "{I}], {DX}") \
  F(line, Line, "tex.1d.v4.f32.s32", "{I}]") \
  F(plane, Plane, "tex.2d.v4.f32.s32", "{I, J}]") \
  F(moved, Plane, "tex.2d.v4.f32.s32", "{I, J}], {DX, DY}") \
  F(volume, Volume, "tex.3d.v4.f32.s32", "{I, J, K, K}], {DX, DY, DZ, DZ}") \
  F(lines, Lines, "tex.a1d.v4.f32.s32", "{LAYER, I}]") \
  F(planes, Planes, "tex.a2d.v4.f32.s32", "{K, I, J, J}]") \
  F(finest, Levels, "tex.2d.v4.f32.s32", "{I, J}]") \
  F(levels, Levels, "tex.level.2d.v4.f32.s32", "{I, J}], WHOLE_LEVEL") \
  F(any_level, Levels, "tex.level.2d.v4.f32.s32", "{I, J}], K")

SURVEY(FORMS)
