-- The options: the defaults, then `vim.g.postil`, then `setup()`.

---@class postil.Options
---@field cmd? string[] The `postil` program and any flags, without `lsp`.
---@field attach? fun(buf: integer): boolean Whether a file gets hover, marks and hints.
---@field signs? boolean
---@field lenses? boolean
---@field hints? boolean
---@field sign_text? string
---@field panel_side? "left"|"right"
---@field panel_width? integer

local M = {}

---@param value any
---@return boolean
local function is_boolean(value)
  return type(value) == "boolean"
end

---@type table<string, { default: any, expected: string, fits: fun(value: any): boolean }>
local OPTIONS = {
  cmd = {
    expected = "a list of strings",
    fits = function(value)
      return vim.islist(value)
        and #value > 0
        and vim.iter(value):all(function(word)
          return type(word) == "string"
        end)
    end,
  },
  attach = { expected = "a function", fits = vim.is_callable },
  signs = { default = true, expected = "true or false", fits = is_boolean },
  lenses = { default = true, expected = "true or false", fits = is_boolean },
  hints = { default = true, expected = "true or false", fits = is_boolean },
  sign_text = {
    default = "◆",
    expected = "one or two cells of text",
    fits = function(value)
      return type(value) == "string" and vim.list_contains({ 1, 2 }, vim.fn.strdisplaywidth(value))
    end,
  },
  panel_side = {
    default = "right",
    expected = '"left" or "right"',
    fits = function(value)
      return value == "left" or value == "right"
    end,
  },
  panel_width = {
    default = 48,
    expected = "a whole number from 20",
    fits = function(value)
      return type(value) == "number" and value >= 20 and value % 1 == 0
    end,
  },
}

---@type postil.Options
M.options = {}

---@type string[] What was wrong with the options that were given, for :checkhealth.
M.problems = {}

---@param message string
local function complain(message)
  table.insert(M.problems, message)
  require("postil.ui").warn(message)
end

---A wrong option is reported, and keeps the value that it had.
---@param given? postil.Options
function M.set(given)
  if given ~= nil and type(given) ~= "table" then
    return complain("The options must be a table.")
  end
  for name, value in pairs(given or {}) do
    local option = OPTIONS[name]
    if not option then
      complain(("There is no option `%s`. See :help postil-options."):format(name))
    elseif not option.fits(value) then
      complain(("The option `%s` must be %s."):format(name, option.expected))
    else
      M.options[name] = value
    end
  end
end

for name, option in pairs(OPTIONS) do
  M.options[name] = option.default
end
M.set(vim.g.postil)

return M
