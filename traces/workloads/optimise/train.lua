-- Lists the names in a file that occur most often, with the first line of each.
local counts, first, names = {}, {}, {}
local number = 0
for line in io.lines(arg[1]) do
  number = number + 1
  for name in line:gmatch("[%a_][%w_]*") do
    if not counts[name] then
      names[#names + 1] = name
      first[name] = number
    end
    counts[name] = (counts[name] or 0) + 1
  end
end

table.sort(names)
for _, name in ipairs(names) do
  if counts[name] > 50 and not name:match("^%u+$") then
    print(("%s %d %d"):format(name, counts[name], first[name]))
  end
end
