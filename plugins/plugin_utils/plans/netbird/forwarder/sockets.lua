-- Talks to HAProxy's own Unix sockets, and runs the tasks that do.
local sockets = {}

-- Returns the whole reply, or "" if there was none.
function sockets.exchange(name, message)
  local socket = core.tcp()
  socket:settimeout(20)
  local reply = socket:connect("unix@/run/forwarder/sockets/" .. name) and socket:send(message) and socket:receive("*a")
  socket:close()
  return reply or ""
end

-- Returns the reply's status and body, or nothing.
function sockets.http(name, request, headers, body)
  local head = ("%s HTTP/1.0\r\n%s\r\nContent-Length: %d\r\n\r\n"):format(request, table.concat(headers, "\r\n"), #body)
  return sockets.exchange(name, head .. body):match("^HTTP/%S+ (%d+).-\r\n\r\n(.*)")
end

local reloading = false

local function retired() return reloading and core.get_info().Stopping == 1 end

-- Calls `step` again after as many milliseconds as it returns, until it returns nothing or this worker is retired.
function sockets.keep_running(step)
  core.register_task(function()
    while not retired() do
      local ok, pause = pcall(step)
      if not ok then
        core.Warning(tostring(pause))
        pause = 1000
      end
      if not pause then return end
      core.msleep(pause)
    end
  end)
end

-- Asks the master for a new worker, after which this one only serves the connections that it has. Repeat it until
-- then: a master that is starting drops requests. One that is reloading answers only once it has retired this worker.
function sockets.reload(reason)
  reloading = true
  if sockets.exchange("master", "prompt\nshow proc\nquit\n") ~= "" and not retired() then
    core.Warning("Reloading, since " .. reason)
    sockets.exchange("master", "reload\n")
  end
end

return sockets
