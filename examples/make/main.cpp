#include "histogram.h"

#include <iostream>

int main() {
  Histogram counts = countBytes("abracadabra");
  for (char letter = 'a'; letter <= 'z'; ++letter)
    if (counts[letter] != 0)
      std::cout << letter << ": " << counts[letter] << '\n';
}
