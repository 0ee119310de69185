-- Adding a memory: from the command line, or in a floating buffer that takes several lines.

local place = require("postil.place")
local project = require("postil.project")
local saving = require("postil.saving")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@class postil.Destination
---@field label string
---@field scope? "global"
---@field at? fun(): postil.At

---@class postil.Draft
---@field root string
---@field text string
---@field destinations postil.Destination[]
---@field chosen integer

local WIDTH, HEIGHT = 76, 6
local ON_SYMBOL = "on this symbol"

---@type postil.Draft? What was typed on the command line and not saved.
local unsaved

---@param span postil.Span
---@return postil.Destination?
local function code_at(span)
  local at = place.hold(span)
  return at and { label = place.is_cursor(span) and ON_SYMBOL or "on the selection", at = at }
end

---@param text string
---@param span postil.Span
---@return postil.Draft
local function new_draft(text, span)
  local destinations = { code_at(span) }
  vim.list_extend(destinations, { { label = "in this project" }, { label = "everywhere", scope = "global" } })
  return { root = project.root(), text = text, destinations = destinations, chosen = 1 }
end

---Say what the cursor is on, so that the user sees where the memory goes.
---@param code postil.Destination
---@param found? { symbol?: string } What `at` knows of that place.
local function name_symbol(code, found)
  if found and code.label == ON_SYMBOL then
    code.label = found.symbol and "on " .. ui.fit(found.symbol, 34) or "on this line"
  end
end

---@param draft postil.Draft
---@param outcomes postil.Outcomes
local function save(draft, outcomes)
  local destination = draft.destinations[draft.chosen]
  local params = { text = draft.text, scope = destination.scope, at = destination.at and destination.at() }
  saving.try(draft.root, { operation = "add", params = params }, {
    edit = outcomes.edit,
    not_saved = outcomes.not_saved,
    saved = function(result)
      if outcomes.saved then
        outcomes.saved(result)
      end
      local news = { updated = "Updated the memory.", unchanged = "It is remembered already." }
      saving.report(news[result.status] or ("Remembered %s."):format(destination.label), result)
    end,
  })
end

---@param draft postil.Draft
---@return postil.Line
local function title_of(draft)
  local title = {}
  for index, destination in ipairs(draft.destinations) do
    local is_chosen = index == draft.chosen
    local text = (" %s %s "):format(is_chosen and "●" or "○", destination.label)
    table.insert(title, { text, is_chosen and "FloatTitle" or "PostilDim" })
  end
  return title
end

---@param draft postil.Draft
local function compose(draft)
  local buf = windows.draft("new", draft.text)
  vim.bo[buf].modified = draft.text ~= ""
  local fits_below = vim.fn.winheight(0) - vim.fn.winline() >= HEIGHT + 2 or vim.fn.winline() <= HEIGHT + 2
  local win = vim.api.nvim_open_win(buf, true, {
    relative = "win",
    anchor = fits_below and "NW" or "SW",
    row = vim.fn.winline() - (fits_below and 0 or 1),
    col = 2,
    width = math.min(WIDTH, vim.o.columns - 4),
    height = HEIGHT,
    style = "minimal",
    border = "rounded",
    title = title_of(draft),
    footer = { { " in Normal mode: <CR> remember · <Tab> change where · :q! discard ", "PostilDim" } },
    footer_pos = "right",
  })
  windows.prepare(buf, draft.root, "markdown")
  windows.suit_prose(win)

  local function retitle()
    pcall(vim.api.nvim_win_set_config, win, { title = title_of(draft) })
  end

  local code = draft.destinations[1]
  if code.at then
    server.request(draft.root, "at", { at = code.at() }, function(found)
      name_symbol(code, found)
      retitle()
    end, server.ignore)
  end
  windows.map(buf, "<Tab>", "Change where", function()
    draft.chosen = draft.chosen % #draft.destinations + 1
    retitle()
  end)
  windows.map(buf, "<CR>", "Save", vim.cmd.write)
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    buffer = buf,
    callback = function()
      local text = windows.text_of(buf)
      draft.text = text
      save(draft, {
        saved = function()
          -- A picker may have let the user type on, or close the window, before they chose.
          if not vim.api.nvim_buf_is_loaded(buf) or windows.text_of(buf) ~= text then
            return
          end
          windows.close_saved_draft(buf)
        end,
      })
    end,
  })
  if draft.text == "" then
    vim.cmd.startinsert()
  end
end

---@param given postil.Arguments
function M.add(given)
  local is_here = given.flags.here or given.range ~= nil
  local draft = new_draft(given.text, place.span(given.range))
  local code = draft.destinations[1]
  if is_here and given.flags.global then
    return ui.warn("A global memory cannot be on one project's code.")
  elseif is_here and not code.at then
    return ui.warn(place.NOT_A_FILE)
  elseif given.flags.global then
    draft.chosen = #draft.destinations
  elseif not is_here and draft.text ~= "" then
    draft.chosen = #draft.destinations - 1
  end
  if draft.text == "" then
    if unsaved and (is_here or given.flags.global) then
      draft.text = unsaved.text
    elseif unsaved then
      draft = unsaved
    end
    unsaved = nil
    return compose(draft)
  elseif is_here then
    name_symbol(code, (server.wait_for(draft.root, "at", { at = code.at() })))
  end
  save(draft, {
    edit = function()
      compose(draft)
    end,
    not_saved = function(err)
      unsaved = draft
      ui.warn((err and err.message or "Not saved.") .. " :MemoryAdd brings the text back.")
    end,
  })
end

---For the code action, which names its own place.
---@param at postil.At
function M.compose_at(at)
  compose(new_draft("", place.span_of(at.range)))
end

return M
