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
---@param action postil.Action
local function write(buf, root, action)
  local params = vim.tbl_extend("force", action.params, { content = windows.text_of(buf) })
  params.digest = vim.b[buf].postil_digest
  local result, err = server.wait_for(root, action.operation, params)
  if err then
    -- The newer state is about to be shown, so the next :w is for that.
    vim.b[buf].postil_digest = (err.details or {}).digest or params.digest
    return require("postil.actions").fail(root, err)
  end
  windows.close_saved_draft(buf)
  vim.schedule(function()
    saving.report(action.done, result)
  end)
end

---@param root string
---@param action postil.Action
---@return integer buf
local function create(root, action)
  local buf = windows.draft("review", action.params.content)
  local name = vim.api.nvim_buf_get_name(buf)
  windows.prepare(buf, root, "markdown")
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    buffer = buf,
    callback = function(event)
      if event.match == name then
        write(buf, root, action)
      else
        ui.warn("This text is saved with a plain :w, and not to a file.")
      end
    end,
  })
  return buf
end

---@param root string
---@param id string
---@param action postil.Action
function M.show(root, id, action)
  if not vim.api.nvim_buf_is_loaded(drafts[id] or -1) then
    drafts[id] = create(root, action)
  end
  vim.b[drafts[id]].postil_digest = action.params.digest
  windows.show(drafts[id], "In your own words", ":w settle with this text · :q! leave it")
end

return M
