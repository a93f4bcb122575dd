#pragma once

#include <stdexcept>

namespace froxel {

/// Bad input or a failed device call. The message is one line, meant for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// After this, nothing more can be done with the device.
class DeviceLost : public Error {
public:
    using Error::Error;
};

}  // namespace froxel
