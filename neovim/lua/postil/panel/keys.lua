-- The panel's keys.

local actions = require("postil.actions")
local project = require("postil.project")
local review = require("postil.review")
local rewording = require("postil.rewording")
local windows = require("postil.windows")

local M = {}

---@class postil.PanelKey
---@field key string
---@field help string
---@field card? postil.Action On a memory's row.
---@field item? fun(root: string, item: postil.ReviewItem) On a row that waits for a decision.
---@field command? string Anywhere: a subcommand of :Memory, run beside the panel.

---@param decision "accept"|"reject"
---@return fun(root: string, item: postil.ReviewItem)
local function settle(decision)
  return function(root, item)
    review.settle(root, item, decision)
  end
end

---@type postil.Action
local function toggle_pin(root, card)
  (card.pinned and actions.unpin or actions.pin)(root, card)
end

---@type postil.Action
local function attach(_, card)
  windows.enter_main()
  vim.cmd.Memory("attach " .. card.id)
end

---@type postil.PanelKey[]
local KEYS = {
  { key = "<CR>", help = "Open; fold a section; show more", card = actions.open, item = review.compare },
  { key = "o", help = "Jump to its code", card = actions.jump },
  { key = "c", help = "Confirm it; accept a proposal", card = actions.confirm, item = settle("accept") },
  { key = "x", help = "Retire it; reject a proposal", card = actions.retire, item = settle("reject") },
  { key = "e", help = "Edit it, or a proposal's text", card = actions.open, item = rewording.open },
  { key = "b", help = "Keep both sides of a sync ambiguity", item = review.keep_both },
  { key = "d", help = "See what changed", card = actions.diff, item = review.compare },
  { key = "A", help = "Attach it to the code at your cursor", card = attach },
  { key = "p", help = "Pin or unpin in MEMORY.md", card = toggle_pin },
  { key = "H", help = "History", card = actions.history },
  { key = "u", help = "Undo the last retiring", command = "undo" },
  { key = "a", help = "Add a memory", command = "add" },
  { key = "s", help = "Query", command = "query" },
}

---@param binding postil.PanelKey
local function press(binding)
  local panel = require("postil.panel")
  local row, root = panel.row(), project.root()
  if binding.command then
    if binding.command == "add" then
      windows.enter_main()
    end
    vim.cmd.Memory(binding.command)
  elseif row.card and binding.card then
    require("postil.subject").fetch_if_partial(root, row.card, binding.card)
  elseif row.item and binding.item then
    binding.item(root, row.item)
  elseif binding.key == "<CR>" and row.state then
    panel.expand(row)
  end
end

local function show_help()
  local lines = vim.tbl_map(function(binding)
    return (" %-5s %s "):format(binding.key, binding.help)
  end, vim.list_extend(vim.list_slice(KEYS), { { key = "q", help = "Close" } }))
  require("postil.preview").close()
  vim.lsp.util.open_floating_preview(lines, "", { border = "rounded", focusable = false })
end

---@param buf integer
function M.bind(buf)
  for _, binding in ipairs(KEYS) do
    windows.map(buf, binding.key, binding.help, function()
      press(binding)
    end)
  end
  windows.map(buf, "g?", "Keys", show_help)
end

return M
