-- A memory and its code: how the code has changed, and putting the memory on other code.

local cards = require("postil.cards")
local place = require("postil.place")
local saving = require("postil.saving")
local server = require("postil.server")
local subject = require("postil.subject")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@type postil.Action
function M.diff(root, card)
  server.request(root, "diff", { name = card.id }, function(result)
    local choices = {}
    for _, anchor in ipairs(vim.tbl_filter(cards.is_stale, result.anchors)) do
      local before = { title = "When last confirmed: " .. card.excerpt, text = anchor["then"] or "" }
      local after = { title = "Now: " .. cards.place(anchor), text = anchor.now or "" }
      local confirm = {
        label = "confirm",
        act = function()
          require("postil.actions").confirm(root, card)
        end,
      }
      table.insert(choices, {
        label = cards.place(anchor),
        act = function()
          local filetype = vim.filetype.match({ filename = anchor.path }) or ""
          windows.diff(root, before, after, filetype, anchor.state == "changed" and confirm or nil)
        end,
      })
    end
    if #choices > 0 then
      ui.choose_if_several("Which code?", choices)
    else
      ui.say("Its code has not changed.")
    end
  end)
end

---The memories whose code has changed or gone, one card for each such anchor. A card has only its id, its
---excerpt and that anchor.
---@param root string
---@param on_found fun(stale: postil.Card[])
---@param on_error? fun(err: postil.Error)
function M.stale(root, on_found, on_error)
  server.request(root, "check", { stale = true }, function(result)
    on_found(vim.tbl_map(function(anchor)
      return { id = anchor.id, name = anchor.name, excerpt = anchor.excerpt, anchors = { anchor } }
    end, result.anchors))
  end, on_error)
end

---Put the memory that is named, or one that has lost its code, on the symbol or the selection.
---@param given postil.Arguments
function M.attach(given)
  local at = place.hold(place.span(given.range))
  if not at then
    return ui.warn(place.NOT_A_FILE)
  end

  ---@type postil.Action
  local function attach(root, card)
    server.request(root, "attach", { name = card.id, at = at() }, function(result)
      saving.report(('Attached "%s" here.'):format(ui.fit(card.excerpt, 36)), result)
    end)
  end

  if given.text ~= "" then
    return subject.fetch(given.root, given.text, attach)
  end
  M.stale(given.root, function(stale)
    if #stale == 0 then
      ui.say("No memory has lost its code. Name the one to move: :Memory attach NAME")
    else
      subject.pick(given.root, "Which memory belongs here?", stale, attach)
    end
  end)
end

return M
