-- The panel's lines, from what its sections have loaded.

local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@class postil.SectionState
---@field section postil.Section
---@field limit integer
---@field folded? boolean
---@field rows? postil.Row[] Nil until they have come.
---@field total? integer
---@field problem? string
---@field asked? table Stands for the latest request.

---What a line stands for: a row, a section's heading, or its "more" line.
---@class postil.Target
---@field key string The same across redraws.
---@field state? postil.SectionState
---@field is_heading? boolean
---@field is_more? boolean
---@field card? postil.Card
---@field item? postil.ReviewItem

---@alias postil.PanelLine { text: string, group?: string, target: postil.Target }

local namespace = vim.api.nvim_create_namespace("postil.panel")

---@param state postil.SectionState
---@param width integer
---@return postil.PanelLine[]
local function section_lines(state, width)
  local title, lines = state.section.title, {}

  local function add(indent, text, group, target)
    local line = indent .. ui.fit(text, width - vim.api.nvim_strwidth(indent) - 1)
    table.insert(lines, { text = line, group = group, target = target or { key = title .. " note" } })
  end

  local count = (state.total or 0) > 0 and (" (%d)"):format(state.total) or ""
  add(
    state.folded and " ▸ " or " ▾ ",
    title .. count,
    "PostilHeading",
    { key = title, state = state, is_heading = true }
  )
  if state.folded then
    return lines
  elseif state.problem or not state.rows or #state.rows == 0 then
    add(
      "   ",
      state.problem or (state.rows and state.section.empty or "…"),
      state.problem and "PostilWarning" or "PostilDim"
    )
    return lines
  end
  for _, row in ipairs(state.rows) do
    local target =
      { key = title .. (row.card or row.item).id, state = state, card = row.card, item = row.item }
    add("   • ", row.text, nil, target)
    if row.detail then
      add("     ", row.detail, row.is_warning and "PostilWarning" or "PostilDim", target)
    end
  end
  if state.total > #state.rows then
    local more = { key = title .. " more", state = state, is_more = true }
    add("   ", ("… %d more"):format(state.total - #state.rows), "PostilDim", more)
  end
  return lines
end

---@param buf integer
---@param states postil.SectionState[]
---@param width integer
---@return postil.Target[] by_line
function M.draw(buf, states, width)
  local lines = {}
  for index, state in ipairs(states) do
    lines[#lines + 1] = index > 1 and { text = "", target = { key = "gap " .. index } } or nil
    vim.list_extend(lines, section_lines(state, width))
  end
  local texts, targets = {}, {}
  for number, line in ipairs(lines) do
    texts[number], targets[number] = line.text, line.target
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  windows.fill(buf, texts)
  for number, line in ipairs(lines) do
    if line.group then
      vim.api.nvim_buf_set_extmark(
        buf,
        namespace,
        number - 1,
        0,
        { end_col = #line.text, hl_group = line.group }
      )
    else
      for first, after in line.text:gmatch("()`[^`]+`?()") do
        vim.api.nvim_buf_set_extmark(
          buf,
          namespace,
          number - 1,
          first - 1,
          { end_col = after - 1, hl_group = "PostilCode" }
        )
      end
    end
  end
  return targets
end

return M
