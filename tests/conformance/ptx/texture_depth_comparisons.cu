// Fetches with a reference to compare with, although no texture object has a comparison.
#include "parts/textures.h"

#define FORMS(F) \
  F(line, Line, "tex.1d.v4.f32.f32", "{X}], REFERENCE") \
  F(plane, Plane, "tex.2d.v4.f32.f32", "{X, Y}], REFERENCE") \
  F(moved, Plane, "tex.2d.v4.f32.f32", "{X, Y}], {DX, DY}, REFERENCE") \
  F(levels, Levels, "tex.level.2d.v4.f32.f32", "{X, Y}], LEVEL, REFERENCE") \
  F(red, Plane, "tld4.r.2d.v4.f32.f32", "{X, Y}], REFERENCE") \
  F(green, Plane, "tld4.g.2d.v4.f32.f32", "{X, Y}], REFERENCE")

SURVEY(FORMS)
