-- A place in the code: the cursor or a selection, as the server takes it.

local process = require("postil.process")
local project = require("postil.project")

local M = {}

---@class postil.At
---@field uri string
---@field range lsp.Range

---Rows and byte columns, from 0. The end is not included.
---@alias postil.Span [integer, integer, integer, integer]

M.NOT_A_FILE = "This buffer is not a file, so there is no code to put a memory on."

local namespace = vim.api.nvim_create_namespace("postil.place")

---@param first integer
---@param last integer
---@return postil.Span
local function selected(first, last)
  local from, to = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if vim.fn.visualmode() == "v" and from[2] == first and to[2] == last then
    local region = vim.fn.getregionpos(from, to)
    return { first - 1, from[3] - 1, last - 1, region[#region][2][3] }
  end
  return { first - 1, 0, last - 1, #vim.fn.getline(last) }
end

---@param lines? [integer, integer] A command's range.
---@return postil.Span
function M.span(lines)
  if lines then
    return selected(lines[1], lines[2])
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return { row - 1, column, row - 1, column }
end

---@param span postil.Span
---@return boolean
function M.is_cursor(span)
  return span[1] == span[3] and span[2] == span[4]
end

---@return "utf-8"|"utf-16"|"utf-32"
local function encoding()
  return (process.client() or { offset_encoding = "utf-8" }).offset_encoding
end

---@param buf integer
---@param row integer
---@return string
local function line_at(buf, row)
  return vim.api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""
end

---@param range lsp.Range In the current buffer.
---@return postil.Span
function M.span_of(range)
  local from, to = range.start, range["end"]
  return {
    from.line,
    vim.str_byteindex(line_at(0, from.line), encoding(), from.character, false),
    to.line,
    vim.str_byteindex(line_at(0, to.line), encoding(), to.character, false),
  }
end

---Hold on to a span of the current buffer, which may be edited before the memory is saved.
---@param span postil.Span
---@return (fun(): postil.At)? at
function M.hold(span)
  local buf = vim.api.nvim_get_current_buf()
  if not project.file_of(buf) then
    return nil
  end
  local uri = vim.uri_from_bufnr(buf)
  local options = { end_row = span[3], end_col = span[4], strict = false }
  local mark = vim.api.nvim_buf_set_extmark(buf, namespace, span[1], span[2], options)

  local function position(row, column)
    local is_loaded = vim.api.nvim_buf_is_loaded(buf)
    return {
      line = row,
      character = is_loaded and vim.str_utfindex(line_at(buf, row), encoding(), column, false) or column,
    }
  end

  return function()
    local now = vim.api.nvim_buf_is_loaded(buf)
      and vim.api.nvim_buf_get_extmark_by_id(buf, namespace, mark, { details = true })
    if now and now[3] then
      span = M.is_cursor(span) and { now[1], now[2], now[1], now[2] }
        or { now[1], now[2], now[3].end_row, now[3].end_col }
    end
    return { uri = uri, range = { start = position(span[1], span[2]), ["end"] = position(span[3], span[4]) } }
  end
end

return M
