-- Tells the operator which rules this pod has, in a ConfigMap under the pod's UID.
local sockets = require("sockets")

local PATCH = ("PATCH /api/v1/namespaces/%s/configmaps/%s"):format(os.getenv("POD_NAMESPACE"), os.getenv("REPORT_CONFIGMAP"))
-- Refills a ConfigMap that was lost. The API server stores nothing for a patch that changes nothing.
local REPEAT_SECONDS = 60

local report = {}
local due = 0

function report.changed() due = 0 end

local function send(rules)
  local lines = {}
  for _, rule in pairs(rules) do
    if rule.target.state then lines[#lines + 1] = ("%s %s\\n"):format(rule.id, rule.target.state) end
  end
  table.sort(lines)
  local file = assert(io.open("/run/forwarder/account/token"))
  local token = file:read("l")
  file:close()
  local headers = {
    "Host: kubernetes.default.svc",
    "Authorization: Bearer " .. token,
    "Content-Type: application/merge-patch+json",
    -- Or the reply would hold every pod's report.
    "Accept: application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1",
  }
  local body = ('{"data":{"%s":"%s"}}'):format(os.getenv("POD_UID"), table.concat(lines))
  local status = sockets.http("kubernetes", PATCH, headers, body)
  if status ~= "200" then error(("%s: %s"):format(PATCH, status or "no reply"), 0) end
end

function report.start(current_rules)
  sockets.keep_running(function()
    if os.time() >= due then
      due = os.time() + REPEAT_SECONDS
      local sent, failure = pcall(send, current_rules())
      if not sent then
        report.changed()
        error(failure, 0)
      end
    end
    return 50
  end)
end

return report
