-- Settling a proposal or a sync ambiguity in one's own words.

local saving = require("postil.saving")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@type table<string, integer> The buffers, by the id of what they settle.
local drafts = {}

---@param buf integer
---@param root string
---@param item postil.ReviewItem
local function write(buf, root, item)
  local result, err = server.wait_for(root, "review/edit", { id = item.id, content = windows.text_of(buf) })
  if err then
    return ui.fail(err)
  end
  windows.close_saved_draft(buf)
  vim.schedule(function()
    saving.report("Settled in your words.", result)
  end)
end

---@param root string
---@param item postil.ReviewItem
---@return integer buf
local function create(root, item)
  local buf = windows.draft("review", item.proposed or item.current or "")
  local name = vim.api.nvim_buf_get_name(buf)
  windows.prepare(buf, root, "markdown")
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    buffer = buf,
    callback = function(event)
      if event.match == name then
        write(buf, root, item)
      else
        ui.warn("This text is saved with a plain :w, and not to a file.")
      end
    end,
  })
  return buf
end

---@param root string
---@param item postil.ReviewItem
function M.open(root, item)
  if not vim.api.nvim_buf_is_loaded(drafts[item.id] or -1) then
    drafts[item.id] = create(root, item)
  end
  windows.show(drafts[item.id], item.name or "Suggestion", ":w settle with this text · :q! leave it")
end

return M
