#include "launch_openmp.h"

int main() { time_launches("launch"); }
