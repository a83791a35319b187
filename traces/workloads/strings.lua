-- Sorts a file's lines, and counts the macros that they define by prefix.
local lines = {}
for line in io.lines(arg[1]) do
  lines[#lines + 1] = line
end
table.sort(lines)

local prefixes = {}
for _, line in ipairs(lines) do
  local prefix = line:match("^#%s*define%s+(%u+)_")
  if prefix then
    prefixes[prefix] = (prefixes[prefix] or 0) + 1
  end
end
for prefix, count in pairs(prefixes) do
  print(prefix, count)
end
