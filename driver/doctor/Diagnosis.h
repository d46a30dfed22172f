// What `waste --doctor` prints, a line for each thing that it has looked at.
#pragma once

#include <iostream>
#include <string>

namespace waste::doctor {

class Diagnosis {
public:
  void approve(const std::string &Text) { print("ok", Text, ""); }
  /// Part of the program may not work.
  void warn(const std::string &Text, const std::string &Remedy) {
    HasWarning = true;
    print("warning", Text, Remedy);
  }
  void reject(const std::string &Text, const std::string &Remedy) {
    HasProblem = true;
    print("problem", Text, Remedy);
  }

  bool HasWarning = false, HasProblem = false;

private:
  static void print(const char *Level, const std::string &Text, const std::string &Remedy) {
    std::cout << Level << ": " << Text << '\n';
    if (!Remedy.empty())
      std::cout << "  fix: " << Remedy << '\n';
    std::cout.flush();
  }
};

} // namespace waste::doctor
