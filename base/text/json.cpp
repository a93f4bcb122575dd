#include "base/text/json.hpp"

#include <algorithm>

#include "base/text/text.hpp"

namespace froxel {
namespace {

constexpr int most_depth = 200;  // Copying and printing a tree recurse, so a deep one would overflow the stack.

// Returns where the string or comment that starts at `at` has its last letter. For anything else it returns `at`.
std::size_t end_of_token(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) return std::min(text.find('\n', at), text.size());
    if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size()) + 1;
    if (!rest.starts_with('"')) return at;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    return at;
}

// Counting brackets is many times faster than building the tree, and takes no memory. Returns the places of the commas
// that stand before a closing bracket, which people type and the parser refuses.
std::vector<std::size_t> check_shape(std::string_view text, const JsonLimit& limit) {
    std::vector<std::size_t> trailing_commas;
    std::size_t last_mark = 0;  // The last letter that is neither a blank nor in a comment stands here.
    int depth = 0;
    std::size_t elements = 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"' || letter == '/') at = end_of_token(text, at);
        if (letter == ']' || letter == '}') {
            if (text[last_mark] == ',') {
                trailing_commas.push_back(last_mark);
                elements -= depth == 1 ? 1 : 0;
            }
            --depth;
        }
        if (letter > ' ' && letter != '/' && at < text.size()) last_mark = at;
        if (letter == ',' && depth == 1) ++elements;
        if ((letter == '[' || letter == '{') && ++depth > most_depth)
            throw Error(std::format("its brackets are nested past the limit of {}", most_depth));
    }
    if (elements > limit.most_elements)
        throw Error(std::format("its {} {} are past the limit of {}", elements, limit.noun, limit.most_elements));
    return trailing_commas;
}

}  // namespace

nlohmann::json parse_json(std::string_view text, const JsonLimit& limit) {
    check_utf8(text);
    std::string mended;
    for (const std::size_t comma : check_shape(text, limit)) {
        if (mended.empty()) text = mended = text;
        mended[comma] = ' ';
    }
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace froxel
