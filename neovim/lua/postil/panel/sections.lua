-- What each section of the panel asks the server for. A section holds one page, however large the store.

local cards = require("postil.cards")
local server = require("postil.server")

---@class postil.Row
---@field text string
---@field detail? string
---@field is_warning? boolean
---@field card? postil.Card
---@field item? postil.ReviewItem

---@class postil.View
---@field root string
---@field file? string

---@alias postil.Loaded fun(rows: postil.Row[], total: integer)
---@alias postil.Load fun(view: postil.View, limit: integer, done: postil.Loaded, fail: fun(err: postil.Error))

---@class postil.Section
---@field title string
---@field empty string
---@field follows_file? boolean
---@field load postil.Load

---@param card postil.Card
---@return postil.Row
local function card_row(card)
  local places = table.concat(vim.tbl_map(cards.place, card.anchors), ", ")
  return {
    text = card.excerpt,
    detail = places ~= "" and places or nil,
    is_warning = vim.iter(card.anchors):any(cards.is_stale),
    card = card,
  }
end

---@param item postil.ReviewItem
---@return postil.Row
local function item_row(item)
  local text = item.proposed or item.current or item.reason
  return { text = text, detail = require("postil.review").wording(item).what, is_warning = true, item = item }
end

---@type postil.Load
local function in_file(view, limit, done, fail)
  if not view.file then
    return done({}, 0)
  end
  server.request(view.root, "at", { place = view.file }, function(found)
    done(vim.tbl_map(card_row, vim.list_slice(found.results, 1, limit)), #found.results)
  end, function(err)
    -- A new file, or one outside the project, has no memories.
    if vim.startswith(tostring(err.code), "place_") then
      done({}, 0)
    else
      fail(err)
    end
  end)
end

---@type postil.Load
local function to_review(view, limit, done, fail)
  server.request(view.root, "review/list", {}, function(review)
    require("postil.code").stale(view.root, function(stale)
      local rows = vim.tbl_map(item_row, vim.list_slice(review.items, 1, limit))
      vim.list_extend(rows, vim.tbl_map(card_row, vim.list_slice(stale, 1, limit - #rows)))
      done(rows, #review.items + #stale)
    end, fail)
  end, fail)
end

---@param filter table<string, string>
---@return postil.Load
local function listing(filter)
  return function(view, limit, done, fail)
    server.request(view.root, "list", vim.tbl_extend("force", filter, { limit = limit }), function(page)
      done(vim.tbl_map(card_row, page.results), page.total)
    end, fail)
  end
end

---@type postil.Section[]
return {
  { title = "This file", empty = "None here.", load = in_file, follows_file = true },
  { title = "To review", empty = "Nothing waits for you.", load = to_review },
  { title = "Project", empty = "None yet. `a` adds one.", load = listing({ scope = "project" }) },
  { title = "Global", empty = "None yet.", load = listing({ scope = "global" }) },
  { title = "Workflows", empty = "None yet.", load = listing({ type = "workflow" }) },
}
