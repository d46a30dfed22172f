// Gathers from cube maps.
#include "parts/textures.h"

#define FORMS(F) \
  F(cube, Cube, "tld4.r.cube.v4.f32.f32", "{X, Y, Z, Z}]") \
  F(cubes, Cubes, "tld4.g.acube.v4.f32.f32", "{LAYER, X, Y, Z}]")

SURVEY(FORMS)
