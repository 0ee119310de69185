-- Which memory a command is about.

local cards = require("postil.cards")
local project = require("postil.project")
local server = require("postil.server")
local ui = require("postil.ui")

local M = {}

---@alias postil.Action fun(root: string, card: postil.Card)

---The one that is named; else that of this buffer, panel row, quickfix line or line of code.
---@param given postil.Arguments
---@param act postil.Action
function M.find(given, act)
  local root, line = given.root, vim.fn.line(".")
  local shown = vim.b.postil_card
    or (vim.bo.filetype == "postil" and require("postil.panel").row().card)
    or (vim.fn.win_gettype() == "quickfix" and require("postil.results").card_at(line))
  local file = project.file_of(0)
  if given.text ~= "" then
    M.fetch(root, given.text, act)
  elseif shown then
    M.fetch_if_partial(root, shown, act)
  elseif file then
    M.in_file(root, file, line, act)
  else
    ui.warn("There is no memory here. Name one, or use :Memory query.")
  end
end

---@param root string
---@param name string A name or an id.
---@param act postil.Action
function M.fetch(root, name, act)
  server.request(root, "get", { name = name }, function(card)
    act(root, card)
  end)
end

---@param root string
---@param card postil.Card
---@param act postil.Action
function M.fetch_if_partial(root, card, act)
  if card.rev then
    act(root, card)
  else
    M.fetch(root, card.id, act)
  end
end

---The memories that start on this line; else those around it; else a choice among the file's.
---@param root string
---@param file string
---@param line integer
---@param act postil.Action
function M.in_file(root, file, line, act)
  server.request(root, "at", { place = file }, function(found)
    local starting, around = {}, {}
    for _, card in ipairs(found.results) do
      for _, anchor in ipairs(card.anchors) do
        local is_here = anchor.line
          and anchor.state ~= "detached"
          and vim.fs.joinpath(found.root, anchor.path) == file
        if is_here and anchor.line <= line and line <= (anchor.lastLine or anchor.line) then
          table.insert(anchor.line == line and starting or around, card)
          break
        end
      end
    end
    local here = #starting > 0 and starting or around
    if #here == 1 then
      act(root, here[1])
    elseif #found.results == 0 then
      ui.say("This file has no memories.")
    else
      M.pick(root, "Which memory?", #here > 0 and here or found.results, act)
    end
  end)
end

---@param root string
---@param prompt string
---@param among postil.Card[]
---@param act postil.Action
function M.pick(root, prompt, among, act)
  ui.choose(
    prompt,
    vim.tbl_map(function(card)
      return {
        label = (card.anchors[1] and cards.place(card.anchors[1]) .. ": " or "") .. card.excerpt,
        act = function()
          act(root, card)
        end,
      }
    end, among)
  )
end

return M
