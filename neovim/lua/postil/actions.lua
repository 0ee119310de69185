-- What can be done with one memory.

local cards = require("postil.cards")
local saving = require("postil.saving")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@type { root: string, card: postil.Card }[]
local retired = {}

---@param operation string
---@param news string With `%s` for the memory's text.
---@param after? postil.Action
---@return postil.Action
local function change(operation, news, after)
  return function(root, card)
    server.request(root, operation, { name = card.id }, function(result)
      if after then
        after(root, card)
      end
      saving.report(news:format(ui.fit(card.excerpt, 36)), result)
    end)
  end
end

M.pin = change("pin", 'Pinned "%s" in MEMORY.md.')
M.unpin = change("unpin", 'Took "%s" out of MEMORY.md.')
M.confirm = change("confirm", 'Confirmed "%s" for the code as it is now.')
M.restore = change("restore", 'Restored "%s"')
M.retire = change("retire", 'Retired "%s" (:Memory undo restores it)', function(root, card)
  table.insert(retired, { root = root, card = card })
end)

function M.undo()
  local last = table.remove(retired)
  if last then
    M.restore(last.root, last.card)
  else
    ui.say("Nothing has been retired in this session.")
  end
end

---@type postil.Action
function M.open(root, card)
  if card.file then
    windows.edit(card.file, card.line)
  elseif card.type == "workflow" and not card.retired then
    require("postil.workflows").checklist(root, card.id)
  else
    require("postil.memory_buffer").open(root, card)
  end
end

---@type postil.Action
function M.jump(root, card)
  local choices = vim.tbl_map(function(spot)
    return {
      label = spot.label,
      act = function()
        windows.edit(spot.file, spot.line)
      end,
    }
  end, cards.spots(root, card))
  if #choices > 0 then
    ui.choose_if_several("Jump to", choices)
  elseif #card.anchors > 0 then
    ui.say("Its code was not found. :Memory attach puts it on other code.")
  else
    ui.say("It is on no code.")
  end
end

---@type postil.Action
function M.history(root, card)
  require("postil.history").show(root, card)
end

---@type postil.Action
function M.diff(root, card)
  require("postil.code").diff(root, card)
end

---The actions that apply to this memory.
---@type postil.Action
function M.menu(root, card)
  local is_changed = vim.iter(card.anchors):any(function(anchor)
    return anchor.state == "changed"
  end)
  local choices = {}
  for _, offer in ipairs({
    { "Open", M.open, (vim.b.postil_card or {}).id ~= card.id },
    { "Jump to its code", M.jump, #cards.spots(root, card) > 0 },
    { "See how the code changed", M.diff, is_changed },
    { "Confirm that it still holds", M.confirm, is_changed },
    { "Pin in MEMORY.md", M.pin, not card.pinned and not card.retired },
    { "Unpin from MEMORY.md", M.unpin, card.pinned and not card.retired },
    { "History", M.history, true },
    { "Retire", M.retire, not card.retired },
    { "Restore", M.restore, card.retired ~= nil },
  }) do
    local label, action, applies = unpack(offer)
    choices[#choices + 1] = applies
        and {
          label = label,
          act = function()
            action(root, card)
          end,
        }
      or nil
  end
  ui.choose(ui.fit(card.excerpt, vim.o.columns - 8), choices)
end

return M
