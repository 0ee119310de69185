-- Settling a suggestion, a proposal or a sync ambiguity.

local saving = require("postil.saving")
local server = require("postil.server")
local windows = require("postil.windows")

local M = {}

---@param root string
---@param item postil.ReviewItem
---@param decision "accept"|"reject"
function M.settle(root, item, decision)
  server.request(root, "review/" .. decision, { id = item.id }, function(result)
    saving.report(decision == "accept" and "Accepted." or "Rejected.", result)
  end)
end

---@param item postil.ReviewItem
---@return string markdown
function M.preview(item)
  local parts = { ("*%s*"):format(item.reason) }
  parts[#parts + 1] = item.current and "**Now**\n" .. vim.trim(item.current)
  parts[#parts + 1] = "**If accepted**\n" .. vim.trim(item.proposed or "It is retired.")
  return table.concat(parts, "\n\n")
end

---@param root string
---@param item postil.ReviewItem
function M.compare(root, item)
  windows.diff(
    root,
    { title = "Now", text = item.current or "" },
    { title = "If accepted", text = item.proposed or "" },
    "markdown",
    {
      key = "<CR>",
      label = "accept",
      act = function()
        M.settle(root, item, "accept")
      end,
    }
  )
end

return M
