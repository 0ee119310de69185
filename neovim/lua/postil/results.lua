-- Lists of memories: a query's results, and the memories whose code has changed.

local cards = require("postil.cards")
local memory_buffer = require("postil.memory_buffer")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

local LIMIT = 50

---An entry leads to the memory's code, or failing that to the memory.
---@param root string
---@param card postil.Card
---@return vim.quickfix.entry
local function entry(root, card)
  local code = cards.spots(root, card)[1] or card
  return {
    filename = code.file and vim.fn.fnamemodify(code.file, ":.") or memory_buffer.name_of(card),
    lnum = code.line or 1,
    module = card.anchors[1] and cards.place(card.anchors[1]) or card.scope,
    text = card.excerpt,
    user_data = { postil = card },
  }
end

---Two columns, without the line numbers that mean nothing here.
---@param asked { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
local function lay_out(asked)
  local items, width = vim.fn.getqflist({ id = asked.id, items = 0 }).items, 0
  for _, item in ipairs(items) do
    width = math.max(width, vim.api.nvim_strwidth(item.module))
  end
  return vim.tbl_map(function(item)
    local padding = (" "):rep(width - vim.api.nvim_strwidth(item.module))
    return ("%s%s || %s"):format(item.module, padding, item.text)
  end, vim.list_slice(items, asked.start_idx, asked.end_idx))
end

---The memory on a line of the quickfix list, if the list is ours.
---@param line integer
---@return postil.Card?
function M.card_at(line)
  local data = (vim.fn.getqflist({ idx = line, items = 0 }).items[1] or {}).user_data
  return type(data) == "table" and data.postil or nil
end

---@param root string
---@param title string
---@param found postil.Card[]
local function to_quickfix(root, title, found)
  local items = vim.tbl_map(function(card)
    return entry(root, card)
  end, found)
  vim.fn.setqflist({}, " ", { title = title, items = items, quickfixtextfunc = lay_out })
  windows.enter_main()
  vim.cmd("botright copen " .. math.min(math.max(#found, 3), 10))
  vim.b.postil_root = root
  vim.wo[0][0].wrap = false
  require("postil.preview").follow(vim.api.nvim_get_current_buf(), function(line)
    local card = M.card_at(line)
    return card and cards.preview(card)
  end)
end

---@param given postil.Arguments
function M.query(given)
  if given.text == "" then
    return vim.ui.input({ prompt = "Query memories: " }, function(text)
      if text and vim.trim(text) ~= "" then
        M.query(vim.tbl_extend("force", given, { text = text }))
      end
    end)
  end
  server.request(given.root, "query", { text = given.text, limit = LIMIT }, function(found)
    local title = ("Memories: %s"):format(ui.fit(given.text, 60))
    if found.total > #found.results then
      title = ("%s (the best %d of %d)"):format(title, #found.results, found.total)
    end
    if #found.results == 0 then
      ui.say(('No memory matches "%s".'):format(given.text))
    elseif given.flags.select then
      require("postil.subject").pick(given.root, title, found.results, require("postil.actions").open)
    else
      to_quickfix(given.root, title, found.results)
    end
  end)
end

---@param given postil.Arguments
function M.check(given)
  require("postil.code").stale(given.root, function(stale)
    if #stale == 0 then
      ui.say("No memory's code has changed.")
    else
      to_quickfix(given.root, "Memories whose code has changed", stale)
    end
  end)
end

return M
