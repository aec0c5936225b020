-- Cuts off a request whose body grows past a limit. HAProxy's own rules see only a declared length.
local BodyLimit = {id = "body limit", flags = filter.FLT_CFG_FL_HTX}
BodyLimit.__index = BodyLimit

function BodyLimit:new()
  return setmetatable({left = self.limit}, BodyLimit)
end

function BodyLimit:http_headers(txn, message)
  if not message:is_resp() and not message:get_headers()["content-length"] then
    filter.register_data_filter(self, message.channel)
  end
end

function BodyLimit:http_payload(txn, message)
  self.left = self.left - #(message:body() or "")
  if self.left < 0 then
    txn:done()
  end
end

core.register_filter("body-limit", BodyLimit, function(settings, arguments)
  settings.limit = tonumber(arguments[1])
  return settings
end)
