// The commands that join objects.
#pragma once

#include "driver/Request.h"

namespace waste {

/// Objects, then every static library that the command line names, in whatever way.
Words deviceLinkInputs(const Request &Asked, const Words &Objects);

llvm::Expected<Words> linkCommand(const Request &Asked, const Words &Objects,
                                  const std::string &Output);

Words archiveCommand(const Request &Asked, const Words &Objects, const std::string &Output);

} // namespace waste
