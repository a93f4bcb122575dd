#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace froxel {

/// Gathers what a reader passes over, so that a file with thousands of one kind still gets one short warning for it.
class Omissions {
public:
    /// `kind` starts the warning, and the names follow it. A name that is added twice counts once.
    void add(const std::string& kind, const std::string& name) { names_[kind].insert(name); }
    /// Appends a warning for each kind, such as "leaving out these attributes: 'A', 'B' and 3 more".
    void report(std::vector<std::string>& warnings) const;

private:
    std::map<std::string, std::set<std::string>> names_;
};

}  // namespace froxel
