// Since CUDA 12, `texture` and `surface` are a program's to use.
// RUN: %wastecc -c %s -o %t.o
cudaTextureObject_t texture;
bool isEarly(cudaTextureObject_t other) { return texture < other; }

template <class Point> struct surface {
  Point corner;
};
surface<float2> floorOfRoom;
