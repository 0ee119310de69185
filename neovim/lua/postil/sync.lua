-- Exchanging memories with other machines.

local jobs = require("postil.jobs")
local server = require("postil.server")
local ui = require("postil.ui")

local M = {}

---@param given postil.Arguments
function M.sync(given)
  jobs.run("Syncing", given.root, "sync", { push = given.flags.push }, function(result)
    if result.status == "local_only" then
      return ui.say("No remote yet. In a terminal: postil sync init URL")
    end
    server.announce_change()
    local news = ui.tally(result.status == "up_to_date" and "Nothing new" or "Synced", {
      { result.incoming.memories, "received" },
      { result.outgoing.memories, result.status == "pushed" and "sent" or "to send with --push" },
      { result.ambiguities, "to settle in :Memory panel" },
    })
    if #result.warnings > 0 then
      ui.warn(table.concat({ news, unpack(result.warnings) }, "\n"))
    else
      ui.say(news)
    end
  end)
end

return M
