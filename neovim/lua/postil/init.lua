-- The plugin's public Lua interface. The other modules are internal.

local M = {}

---Optional: the plugin works without it.
---@param options? postil.Options
function M.setup(options)
  require("postil.config").set(options)
  require("postil.process").reconfigure()
end

return M
