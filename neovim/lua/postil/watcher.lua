-- The watcher's mode.

local server = require("postil.server")
local ui = require("postil.ui")

local M = {}

local MODES = {
  { "off", "remembers nothing by itself" },
  { "suggest", "puts finished work under To review" },
  { "auto", "saves finished work without asking" },
}

---@param given postil.Arguments
function M.choose_mode(given)
  local function set(mode)
    server.request(given.root, "watch/mode", { mode = mode }, function(result)
      ui.say(("The watcher's mode is %s."):format(result.mode))
    end)
  end

  if given.text ~= "" then
    return set(given.text)
  end
  server.request(given.root, "watch/mode", {}, function(now)
    local choices = vim.tbl_map(function(mode)
      return {
        label = ("%s: %s"):format(unpack(mode)),
        act = function()
          set(mode[1])
        end,
      }
    end, MODES)
    ui.choose(("The watcher's mode (now %s)"):format(now.mode), choices)
  end)
end

return M
