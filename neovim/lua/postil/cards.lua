-- A memory in words: its place, its facts and its preview.

local M = {}

---@param anchor postil.Location
---@return boolean
function M.is_stale(anchor)
  return anchor.state == "changed" or anchor.state == "detached"
end

---@param anchor postil.Location
---@return string
function M.place(anchor)
  local place = anchor.symbol or (anchor.line and ("%s:%d"):format(anchor.path, anchor.line)) or anchor.path
  return place .. (({ changed = " (code changed)", detached = " (code not found)" })[anchor.state] or "")
end

---Where its code can be opened.
---@param root string
---@param card postil.Card
---@return { file: string, line?: integer, label: string }[]
function M.spots(root, card)
  local spots = {}
  for _, anchor in ipairs(card.anchors) do
    local file = vim.fs.joinpath(root, anchor.path)
    if anchor.state ~= "detached" and vim.fn.filereadable(file) == 1 then
      table.insert(spots, { file = file, line = anchor.line, label = M.place(anchor) })
    end
  end
  return spots
end

---@param card postil.Card
---@return string
function M.facts(card)
  local facts = vim.tbl_map(M.place, card.anchors)
  for _, fact in ipairs({
    card.retired and "retired" or false,
    card.scope == "global" and "global" or false,
    card.pinned and "pinned" or false,
    card.type or false,
    card.source and card.source:gsub("_", " ") or false,
    card.updated and card.updated:sub(1, 10) or false,
  }) do
    facts[#facts + 1] = fact or nil
  end
  return table.concat(facts, " · ")
end

---@param card postil.Card
---@return string markdown
function M.preview(card)
  return ("%s\n\n%s"):format(vim.trim(card.content or card.excerpt), M.facts(card))
end

return M
