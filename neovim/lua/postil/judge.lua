-- Judging what waits, in a tab page of its own: the note, two sides below it, one key, and then the next.

local actions = require("postil.actions")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

-- Code changes under an open view with no word from anybody, such as when an agent edits it.
local LOOK_AGAIN_MS = 1000

---@param root string
---@param view postil.Comparison
---@return integer[] bufs The note, and the two sides.
local function lay_out(root, view)
  local filetype = vim.filetype.match({ filename = view.fileName }) or ""
  local bufs = { windows.scratch(root, "diff/note", "") }
  vim.cmd("tab sbuffer " .. bufs[1])
  windows.suit_prose(0)
  for index, name in ipairs({ "diff/before", "diff/after" }) do
    table.insert(bufs, windows.scratch(root, name, "", filetype))
    vim.api.nvim_open_win(bufs[#bufs], true, { split = index == 1 and "below" or "right" })
    vim.cmd.diffthis()
    vim.wo[0][0].wrap = filetype == "markdown"
  end
  return bufs
end

---It leaves the focus where it is, which may be in another tab page.
---@param bufs integer[]
---@param view postil.Comparison
local function draw(bufs, view)
  local sides = { { title = view.title, text = view.note, line = 1 }, view.before, view.after }
  local hints = {
    (actions.hints(view.actions):gsub("^c ", "<CR> ")),
    "",
    (view.next and "<Tab> Skip · " or "") .. "q Close",
  }
  for index, buf in ipairs(bufs) do
    windows.fill(buf, windows.lines_of(sides[index].text))
  end
  for index, buf in ipairs(bufs) do
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      windows.label(win, sides[index].title, hints[index])
      if index == 1 then
        local height = vim.api.nvim_win_text_height(win, {}).all + 1
        vim.api.nvim_win_set_height(win, math.min(height, math.floor(vim.o.lines / 2)))
      elseif sides[index].text ~= "" then
        vim.api.nvim_win_call(win, function()
          vim.cmd(("diffupdate | normal! %dGzvzz"):format(sides[index].line))
        end)
      end
    end
  end
end

---@type fun()? Closes the view that is open.
local close

---@param root string
---@param bufs integer[]
---@param view postil.Comparison
local function bind_keys(root, bufs, view)
  local function go_on()
    return (view.next and M.show or close)(root, view.next)
  end

  local function map(key, description, act)
    for _, buf in ipairs(bufs) do
      windows.map(buf, key, description, act)
    end
  end

  for _, key in ipairs({ "<CR>", unpack(vim.tbl_values(actions.KEYS)) }) do
    for _, buf in ipairs(bufs) do
      pcall(vim.keymap.del, "n", key, { buffer = buf })
    end
  end
  map("q", "Close", close)
  map("<Tab>", "Skip", go_on)
  -- Backwards, so that the first of several with one key has it.
  for action in vim.iter(view.actions):rev() do
    local key = actions.KEYS[action.name]
    for _, each in ipairs({ key, key == "c" and "<CR>" or nil }) do
      map(each, action.label, function()
        if action.verb ~= "request" then
          close()
        end
        actions.perform(root, action, go_on)
      end)
    end
  end
end

---Redraw the view whenever what it shows has changed, for as long as it is open.
---@param root string
---@param bufs integer[]
---@param view postil.Comparison
local function follow(root, bufs, view)
  local function is_open()
    return vim.iter(bufs):all(vim.api.nvim_buf_is_loaded)
  end

  local function again()
    follow(root, bufs, view)
  end

  local function redraw()
    server.request(root, "panel/compare", { name = view.id, memoryId = view.memoryId }, function(newer)
      if is_open() then
        draw(bufs, newer)
        bind_keys(root, bufs, newer)
        ui.say("The diff was redrawn, since what it shows has changed.")
        follow(root, bufs, newer)
      end
    end, function(err)
      if is_open() and (err.code == "memory_not_found" or err.code == "invalid_params") then
        close()
      else
        again()
      end
    end)
  end

  vim.defer_fn(function()
    if is_open() then
      server.request(root, "panel/rows", { names = { view.id } }, function(found)
        return (found.rows[1].digest == view.digest and again or redraw)()
      end, redraw)
    end
  end, LOOK_AGAIN_MS)
end

---@param root string
---@param id string
function M.show(root, id)
  server.request(root, "panel/compare", { name = id }, function(view)
    -- Only now, or a key that is pressed meanwhile would fall on the window behind.
    if close then
      close()
    end
    local came_from, bufs = vim.api.nvim_get_current_win(), lay_out(root, view)

    close = function()
      local is_at_hand = vim.list_contains(bufs, vim.api.nvim_get_current_buf())
      for _, buf in ipairs(bufs) do
        pcall(vim.api.nvim_buf_delete, buf, { force = true })
      end
      return is_at_hand and pcall(vim.api.nvim_set_current_win, came_from)
    end

    draw(bufs, view)
    bind_keys(root, bufs, view)
    follow(root, bufs, view)
  end)
end

return M
