-- The side panel: its window, and keeping it in step with the store and the active buffer.

local config = require("postil.config")
local project = require("postil.project")
local server = require("postil.server")
local windows = require("postil.windows")

local M = {}

local FIRST_PAGE, NEXT_PAGE = 8, 50
local PAUSE_MS = 80
local LARGEST_SHARE = 0.45

---@class postil.Panel
---@field buf integer
---@field view postil.View
---@field states postil.SectionState[]
---@field targets postil.Target[]
---@field update_preview fun()

---@type postil.Panel?
local panel

---What the line under the cursor stands for.
---@return postil.Target
function M.row()
  return panel and panel.targets[vim.fn.line(".")] or { key = "" }
end

---The cursor stays on its memory when rows come and go above it.
local function redraw()
  local win = panel and vim.fn.win_findbuf(panel.buf)[1]
  if not panel or not win then
    return
  end
  local line = vim.api.nvim_win_get_cursor(win)[1]
  local key = (panel.targets[line] or {}).key
  panel.targets = require("postil.panel.draw").draw(panel.buf, panel.states, vim.api.nvim_win_get_width(win))
  if (panel.targets[line] or {}).key ~= key then
    line = vim.iter(ipairs(panel.targets)):find(function(_, target)
      return target.key == key
    end) or line
  end
  vim.api.nvim_win_set_cursor(win, { math.min(line, #panel.targets), 0 })
  windows.label(win, "Memory · " .. vim.fs.basename(panel.view.root), "g? keys")
  panel.update_preview()
end

---@param state postil.SectionState
local function load(state)
  local asked = {}
  state.asked = asked

  local function arrived(rows, total, problem)
    -- An older answer can come after a newer one.
    if state.asked == asked then
      state.rows, state.total, state.problem = rows, total, problem
      redraw()
    end
  end

  state.section.load(assert(panel).view, state.limit, arrived, function(err)
    arrived(nil, nil, err.message)
  end)
end

function M.refresh()
  for _, state in ipairs(panel and panel.states or {}) do
    load(state)
  end
end

---Fold or unfold a heading, or load the next page.
---@param target postil.Target
function M.expand(target)
  local state = target.state --[[@as postil.SectionState]]
  if target.is_more then
    state.limit = state.limit + NEXT_PAGE
    -- So that the cursor stays on this line, which becomes the first new row.
    target.key = ""
    load(state)
  else
    state.folded = not state.folded
    redraw()
  end
end

local function follow_buffer()
  local file = project.file_of(0)
  if not panel or not file or file == panel.view.file then
    return
  end
  local before = panel.view
  panel.view = { root = project.root(), file = file }
  vim.b[panel.buf].postil_root = panel.view.root
  for _, state in ipairs(panel.states) do
    if state.section.follows_file or before.root ~= panel.view.root then
      load(state)
    end
  end
end

---@param line integer
---@return string?
local function preview_at(line)
  local target = panel and panel.targets[line] or {}
  return (target.card and require("postil.cards").preview(target.card))
    or (target.item and require("postil.review").preview(target.item))
end

local function create()
  local view = { root = project.root(), file = project.file_of(0) }
  local buf = windows.scratch(view.root, "panel", "", "postil")
  local states = vim.tbl_map(function(section)
    return { section = section, limit = FIRST_PAGE }
  end, require("postil.panel.sections"))
  local update_preview = require("postil.preview").follow(buf, preview_at)
  panel = { buf = buf, view = view, states = states, targets = {}, update_preview = update_preview }
  require("postil.panel.keys").bind(buf)

  local debounce = require("postil.debounce")
  local group = vim.api.nvim_create_augroup("postil.panel", {})
  server.on_change(buf, debounce(PAUSE_MS, M.refresh))
  vim.api.nvim_create_autocmd("BufEnter", { group = group, callback = follow_buffer })
  vim.api.nvim_create_autocmd("WinResized", { group = group, callback = redraw })
  vim.api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = buf,
    callback = function()
      panel = nil
      vim.api.nvim_clear_autocmds({ group = group })
    end,
  })
  return buf
end

---Open it; go to it if it is open; close it if the cursor is in it.
function M.toggle()
  local shown = panel and vim.fn.bufwinid(panel.buf) or -1
  if shown == vim.api.nvim_get_current_win() then
    return vim.api.nvim_buf_delete(assert(panel).buf, { force = true })
  elseif shown ~= -1 then
    return vim.api.nvim_set_current_win(shown)
  end
  local width = math.min(config.options.panel_width, math.floor(vim.o.columns * LARGEST_SHARE))
  local win =
    vim.api.nvim_open_win(create(), true, { split = config.options.panel_side, win = -1, width = width })
  windows.suit_prose(win)
  local options = vim.wo[win][0]
  options.wrap, options.list, options.spell, options.foldenable = false, false, false, false
  options.cursorline, options.winfixwidth, options.winfixbuf = true, true, true
  options.foldcolumn, options.colorcolumn, options.statuscolumn = "0", "", ""
  vim.opt_local.fillchars:append({ eob = " " })
  redraw()
  M.refresh()
end

return M
