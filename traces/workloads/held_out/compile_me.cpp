// Something for the C++ compiler to do: a few templates to instantiate and optimise.
#include <algorithm>
#include <map>
#include <vector>

std::vector<int> commonest(const std::vector<int> &values)
{
    std::map<int, int> counts;
    for (int value : values)
        counts[value]++;
    std::vector<int> distinct;
    for (const auto &[value, count] : counts)
        distinct.push_back(value);
    std::sort(distinct.begin(), distinct.end(),
              [&](int a, int b) { return counts[a] > counts[b]; });
    return distinct;
}
