-- Keeps an address for each target. Names are resolved ahead of time, because HAProxy gives up a look-up for a
-- connection as soon as its client has half-closed it or filled its buffer.
local report = require("report")
local sockets = require("sockets")

local REFRESH_MS, RETRY_MS = 5000, 1000
-- An address outlives this many failed look-ups in a row.
local PATIENCE = 2

local names = {}
local targets = {}

local function follow(host, target)
  local failures = 0
  sockets.keep_running(function()
    if target.forgotten then return end
    local status, address = sockets.http("lookup", "GET /", { "Name: " .. host }, "")
    local state = ({ ["200"] = "forwarding", ["403"] = "forbidden" })[status] or "unresolved"
    failures = state == "unresolved" and failures + 1 or 0
    if target.address and failures > 0 and failures <= PATIENCE then return RETRY_MS end

    target.address = state == "forwarding" and address or nil
    if state ~= target.state then
      if state ~= "forwarding" then core.Warning(("%s is %s"):format(host, state)) end
      target.state = state
      report.changed()
    end
    return failures > 0 and RETRY_MS or REFRESH_MS
  end)
end

local function new_target(host)
  if host:find(":") or host:find("^[%d.]+$") then return { address = host, state = "forwarding" } end
  local target = {}
  follow(host, target)
  return target
end

-- Gives each rule its `target`, whose `address` and `state` stay current, and forgets the hosts that no rule has.
function names.attach(rules)
  local wanted = {}
  for _, rule in pairs(rules) do
    wanted[rule.host] = wanted[rule.host] or targets[rule.host] or new_target(rule.host)
    rule.target = wanted[rule.host]
  end
  for host, target in pairs(targets) do target.forgotten = not wanted[host] end
  targets = wanted
end

local function nameservers()
  local found = {}
  for line in io.lines("/etc/resolv.conf") do found[#found + 1] = line:match("^%s*nameserver%s+(%S+)") end
  return table.concat(found, " ")
end

-- HAProxy reads resolv.conf once, just after loading this file, and the NetBird client rewrites it when it connects.
local loaded = nameservers()
sockets.keep_running(function()
  local current = nameservers()
  if current ~= "" and current ~= loaded then sockets.reload("the name servers are now " .. current) end
  return 200
end)

return names
