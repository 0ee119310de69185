-- :checkhealth postil

local config = require("postil.config")
local program = require("postil.program")
local server = require("postil.server")

local M = {}

-- The version of the server's protocol that this plugin speaks.
local CONTRACT_VERSION = 1

local health = vim.health

---@param root string
---@return boolean answers
local function check_server(root)
  local command, origin = program.find()
  if not command then
    health.error(("No `postil` program was found through %s."):format(origin), {
      "Install Postil, then run `postil setup neovim`.",
      "Or name the program in the `cmd` option: :help postil-options",
    })
    return false
  end
  health.ok(("Program, from %s: %s"):format(origin, table.concat(command, " ")))
  local contract, err = server.wait_for(root, "contract", {})
  if err then
    health.error(err.message, "What it printed is in " .. vim.lsp.log.get_filename())
    return false
  end
  local installer = program.installer()
  if
    contract.contractVersion ~= CONTRACT_VERSION or (installer and installer.version ~= contract.version)
  then
    health.warn(("The plugin is not from Postil %s."):format(contract.version), "Run `postil setup neovim`.")
  else
    health.ok(("Postil %s answers."):format(contract.version))
  end
  return true
end

---@param root string
local function check_store(root)
  health.start("postil doctor")
  local doctor, err = server.wait_for(root, "doctor", {})
  if err then
    return health.error(err.message)
  end
  local report = { ok = health.ok, warning = health.warn, error = health.error }
  for _, finding in ipairs(doctor.findings) do
    -- Whether an editor can find the program has just been seen at first hand.
    if finding.check ~= "editors" then
      report[finding.status](("%s: %s"):format(finding.check, finding.message), finding.remedy)
    end
  end
end

function M.check()
  health.start("postil")
  for _, problem in ipairs(config.problems) do
    health.warn(problem)
  end
  local root = require("postil.project").root()
  if check_server(root) then
    check_store(root)
  end
end

return M
