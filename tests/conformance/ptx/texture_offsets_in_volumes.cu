// Offsets in three dimensions.
#include "parts/textures.h"

#define FORMS(F) \
  F(volume, Volume, "tex.3d.v4.f32.f32", "{X, Y, Z, Z}], {DX, DY, DZ, DZ}")

SURVEY(FORMS)
