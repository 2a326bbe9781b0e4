// Enough templates for the optimiser to have plenty to remark on.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

std::vector<std::string> most_frequent(const std::vector<std::string> &words, size_t count)
{
	std::map<std::string, int> seen;
	for (const auto &word : words)
		seen[word]++;
	std::vector<std::string> result;
	for (const auto &entry : seen)
		result.push_back(entry.first);
	std::stable_sort(result.begin(), result.end(),
			 [&](const auto &a, const auto &b) { return seen[a] > seen[b]; });
	result.resize(std::min(count, result.size()));
	return result;
}
