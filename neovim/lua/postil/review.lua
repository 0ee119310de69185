-- Settling a suggestion, a proposal or a sync ambiguity.

local saving = require("postil.saving")
local server = require("postil.server")
local ui = require("postil.ui")
local windows = require("postil.windows")

local M = {}

---@alias postil.Wording { what: string, accept: string, reject: string, current: string, proposed: string }

local USUAL = { accept = "accept", reject = "reject", current = "Now", proposed = "If accepted" }
local BY_KIND = {
  new = { what = "suggested" },
  update = { what = "proposed change" },
  supersede = { what = "proposed replacement" },
  retire = { what = "proposed to retire", accept = "retire it", reject = "keep it" },
  ambiguity = {
    what = "changed on two machines",
    accept = "take theirs",
    reject = "keep ours",
    current = "Ours",
    proposed = "Theirs",
  },
  look_alike = {
    what = "a look-alike came by sync",
    accept = "keep only theirs",
    reject = "keep both",
    current = "Ours",
    proposed = "Theirs",
  },
  suspected_secret = { what = "may hold a secret", accept = "use it", reject = "retire it" },
}

---@param item postil.ReviewItem
---@return postil.Wording
function M.wording(item)
  return vim.tbl_extend("force", USUAL, BY_KIND[item.kind] or { what = item.kind })
end

---@param root string
---@param item postil.ReviewItem
---@param decision "accept"|"reject"
function M.settle(root, item, decision)
  server.request(root, "review/" .. decision, { id = item.id }, function(result)
    saving.report(("Settled: %s."):format(M.wording(item)[decision]), result)
  end)
end

---@param root string
---@param item postil.ReviewItem
function M.keep_both(root, item)
  if item.kind == "look_alike" then
    return M.settle(root, item, "reject")
  elseif item.kind ~= "ambiguity" then
    return ui.say("Only what came by sync has two sides to keep.")
  end
  server.request(root, "ambiguity/resolve", { id = item.id, keep = "both" }, function(result)
    saving.report("Settled: keep both.", result)
  end)
end

---@param item postil.ReviewItem
---@return string markdown
function M.preview(item)
  local words, parts = M.wording(item), { item.reason }
  for _, side in ipairs({ "current", "proposed" }) do
    parts[#parts + 1] = item[side] and ("# %s\n%s"):format(words[side], vim.trim(item[side]))
  end
  local both = item.kind == "ambiguity" and " · b keep both" or ""
  table.insert(parts, ("c %s · x %s%s · e edit · d compare"):format(words.accept, words.reject, both))
  return table.concat(parts, "\n\n")
end

---@param root string
---@param item postil.ReviewItem
function M.compare(root, item)
  local words = M.wording(item)
  local current = { title = words.current, text = item.current or "" }
  local proposed = { title = words.proposed, text = item.proposed or "" }
  windows.diff(root, current, proposed, "markdown", {
    label = words.accept,
    act = function()
      M.settle(root, item, "accept")
    end,
  })
end

return M
