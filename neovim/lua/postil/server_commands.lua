-- The commands that the server's code actions name, as `vim.lsp` calls them.

local project = require("postil.project")

---@type table<string, fun(command: lsp.Command)>
local M = {
  ["postil.add"] = function(command)
    require("postil.add").compose_at(command.arguments[1].at)
  end,
}

for _, name in ipairs({ "open", "confirm", "diff", "retire" }) do
  M["postil." .. name] = function(command)
    require("postil.subject").fetch(project.root(), command.arguments[1].id, require("postil.actions")[name])
  end
end

return M
