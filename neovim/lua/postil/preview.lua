-- A floating preview that follows the cursor in a list.

local windows = require("postil.windows")

local M = {}

local WIDEST, TALLEST = 76, 16

local namespace = vim.api.nvim_create_namespace("postil.preview")

---@type integer?
local float

function M.close()
  if float and vim.api.nvim_win_is_valid(float) then
    vim.api.nvim_win_close(float, true)
  end
  float = nil
end

---Beside the current window if there is room, else above it.
---@return vim.api.keyset.win_config
local function placement()
  local top, left = unpack(vim.api.nvim_win_get_position(0))
  local right = left + vim.api.nvim_win_get_width(0)
  local row, beside = top + vim.fn.winline() - 1, math.max(left, vim.o.columns - right) - 3
  if beside < 24 then
    return { anchor = "SW", row = top - 1, col = left + 2, width = math.min(WIDEST, vim.o.columns - 6) }
  end
  local is_left = left > vim.o.columns - right
  return {
    anchor = is_left and "NE" or "NW",
    row = row,
    col = is_left and left - 1 or right + 1,
    width = math.min(WIDEST, beside),
  }
end

---@param markdown? string Its last line is a footer.
local function show(markdown)
  M.close()
  if not markdown then
    return
  end
  local buf, lines, where = vim.api.nvim_create_buf(false, true), windows.lines_of(markdown), placement()
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.bo[buf].bufhidden = "wipe"
  pcall(vim.treesitter.start, buf, "markdown")
  vim.api.nvim_buf_set_extmark(
    buf,
    namespace,
    #lines - 1,
    0,
    { end_col = #lines[#lines], hl_group = "PostilDim" }
  )
  float = vim.api.nvim_open_win(
    buf,
    false,
    vim.tbl_extend("force", where, {
      relative = "editor",
      height = 1,
      style = "minimal",
      border = "rounded",
      focusable = false,
      noautocmd = true,
    })
  )
  windows.suit_prose(float)
  -- Concealing would turn `list[0]` into `list0`.
  vim.wo[float][0].conceallevel = 0
  vim.api.nvim_win_set_height(float, math.min(TALLEST, vim.api.nvim_win_text_height(float, {}).all))
end

---@param buf integer
---@param markdown_at fun(line: integer): string? Nil for no preview.
---@return fun() update For when the list has changed under the cursor.
function M.follow(buf, markdown_at)
  local function update()
    if vim.api.nvim_get_current_buf() == buf then
      show(markdown_at(vim.fn.line(".")))
    end
  end
  local group = vim.api.nvim_create_augroup("postil.preview." .. buf, {})
  vim.api.nvim_create_autocmd(
    { "CursorMoved", "WinEnter" },
    { group = group, buffer = buf, callback = update }
  )
  vim.api.nvim_create_autocmd({ "WinLeave", "BufLeave", "BufWinLeave" }, {
    group = group,
    buffer = buf,
    callback = M.close,
  })
  update()
  return update
end

return M
