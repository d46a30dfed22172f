// Answers the __nv_is_extended_*_lambda_* traits, which C++ alone cannot.
#pragma once

namespace clang {
class TagDecl;
} // namespace clang

namespace waste {

/// If Tag is a new instance of the traits' template in host_defines.h, sets its enumerators.
void answerLambdaTraits(clang::TagDecl &Tag);

} // namespace waste
