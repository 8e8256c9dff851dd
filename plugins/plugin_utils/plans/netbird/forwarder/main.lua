-- Follows the rules file, and tells haproxy.cfg where each listening port leads.
local names = require("names")
local report = require("report")
local sockets = require("sockets")

local rules, version = {}, nil

local function read_rules()
  local file = assert(io.open("/run/forwarder/config/rules"))
  local found = file:read("l")
  local text = found ~= version and file:read("a")
  file:close()
  if text then
    local fresh = {}
    for id, listen, host, port in text:gmatch("(%x+) (%d+) (%S+) (%d+)\n") do
      fresh[tonumber(listen)] = { id = id, host = host, port = tonumber(port) }
    end
    names.attach(fresh)
    rules, version = fresh, found
    report.changed()
  end
  return 20
end

core.register_converters("address", function(listen)
  local rule = rules[tonumber(listen)]
  return rule and rule.target.address or ""
end)

core.register_converters("port", function(listen)
  local rule = rules[tonumber(listen)]
  return rule and rule.port or 0
end)

-- Once before the first connection is accepted.
read_rules()
sockets.keep_running(read_rules)
report.start(function() return rules end)
