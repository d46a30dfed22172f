// Fetches whose texels are moved by an offset, in every address mode.
#include "parts/textures.h"

#define FORMS(F) \
  F(line, Line, "tex.1d.v4.f32.f32", "{X}], {DX}") \
  F(plane, Plane, "tex.2d.v4.f32.f32", "{X, Y}], {DX, DY}") \
  F(constant_offset, Plane, "tex.2d.v4.f32.f32", "{X, Y}], {-1, 2}") \
  F(lines, Lines, "tex.a1d.v4.f32.f32", "{LAYER, X}], {DX}") \
  F(planes, Planes, "tex.a2d.v4.f32.f32", "{LAYER, X, Y, Y}], {DX, DY}") \
  F(levels, Levels, "tex.level.2d.v4.f32.f32", "{X, Y}], LEVEL, {DX, DY}") \
  F(gather, Plane, "tld4.r.2d.v4.f32.f32", "{X, Y}], {DX, DY}") \
  F(gather_planes, Planes, "tld4.g.a2d.v4.f32.f32", "{LAYER, X, Y, Y}], {DX, DY}")

SURVEY(FORMS)
