// Runs a program to read what it says.
#pragma once

#include <string>
#include <vector>

namespace waste::doctor {

struct Answer {
  std::vector<std::string> Lines; ///< Of both its streams.
  bool HasSucceeded;
};

/// Command[0] is a path. Settings, as "NAME=value", are added to the environment.
Answer ask(const std::vector<std::string> &Command, const std::vector<std::string> &Settings = {});

} // namespace waste::doctor
