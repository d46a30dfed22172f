// Levenshtein's distance, with one row of the table in a local array.
#pragma once

#include "portable.h"
#include "problems.h"

PORTABLE int edit_distance(const char *a, const char *b, int length) {
  short row[bench::Words::length + 1];
  for (int j = 0; j <= length; ++j)
    row[j] = j;
  for (int i = 0; i < length; ++i) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; ++j) {
      int changed = diagonal + (a[i] != b[j - 1]);
      int moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = changed < moved ? changed : moved;
    }
  }
  return row[length];
}
