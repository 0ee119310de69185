-- The one `postil lsp` process of this Neovim, and requests to it.

local config = require("postil.config")
local program = require("postil.program")
local ui = require("postil.ui")

local M = {}

local RESTARTS, RESTART_WINDOW_S = 3, 180
local WAIT_MS = 60 * 1000

---@class postil.Session
---@field client vim.lsp.Client
---@field waiting fun()[] What to do once it is initialized.
---@field unanswered table<fun(err?: postil.Error, result?: any), true>

---@type postil.Session?
local session
---@type integer[]
local crash_times = {}
---@type table<integer, fun()> By buffer.
local listeners = {}

---Neovim 0.11 reads JSON's null as nil, and 0.12 as `vim.NIL`, which counts as true.
---@param value any
---@return any
local function without_nulls(value)
  if type(value) == "table" then
    for key, inner in pairs(value) do
      value[key] = without_nulls(inner)
    end
  end
  if value ~= vim.NIL then
    return value
  end
  return nil
end

---Ask for `memory/<operation>` in the project at `root`. A failure is shown, unless `on_error` takes it.
---@param root string
---@param operation string
---@param params table<string, any>
---@param on_result fun(result: any)
---@param on_error? fun(err: postil.Error)
---@return fun() cancel
function M.request(root, operation, params, on_result, on_error)
  local current, id = M.start(root), nil
  local unanswered = current and current.unanswered or {}

  local function answer(err, result)
    if not unanswered[answer] then
      return
    end
    unanswered[answer] = nil
    if err then
      (on_error or ui.fail)(type(err.data) == "table" and err.data or err)
    else
      on_result(without_nulls(result))
    end
  end
  unanswered[answer] = true

  local function send()
    if current and unanswered[answer] then
      local addressed = vim.tbl_extend("keep", params, { uri = vim.uri_from_fname(root) })
      -- Naming the buffer sends its latest edits first.
      local buf = params.at and vim.uri_to_bufnr(params.at.uri) or nil
      id = select(2, current.client:request("memory/" .. operation, addressed, answer, buf))
    end
  end

  if not current then
    answer({ code = "no_server", message = program.MISSING })
  elseif current.client.initialized then
    send()
  else
    table.insert(current.waiting, send)
  end
  return function()
    if current and id and unanswered[answer] then
      current.client:cancel_request(id)
    end
    unanswered[answer] = nil
  end
end

---The `on_error` of a request that the user did not ask for.
function M.ignore() end

---For :edit and :write, which must be done when they return. CTRL-C stops the wait.
---@param root string
---@param operation string
---@param params table<string, any>
---@return any result
---@return postil.Error? err
function M.wait_for(root, operation, params)
  local result, failure
  local cancel = M.request(root, operation, params, function(given)
    result = given
  end, function(err)
    failure = err
  end)
  if not vim.wait(WAIT_MS, function()
    return (result or failure) ~= nil
  end, 5) then
    cancel()
    return nil, { code = "no_answer", message = "The server did not answer. Try again." }
  end
  return result, failure
end

---Call `listener` whenever a memory or an option may have changed, while `buf` is loaded.
---@param buf integer
---@param listener fun() It replaces the buffer's earlier one.
function M.on_change(buf, listener)
  listeners[buf] = listener
end

function M.announce_change()
  for buf, listener in pairs(listeners) do
    if not vim.api.nvim_buf_is_valid(buf) then
      listeners[buf] = nil
    elseif vim.api.nvim_buf_is_loaded(buf) then
      listener()
    end
  end
end

---@return vim.lsp.Client?
function M.client()
  return session and session.client.initialized and session.client or nil
end

---@return table<string, boolean>
local function settings()
  return { hints = config.options.hints, clientCommands = true, plainCards = true }
end

---@param ended postil.Session
local function on_exit(ended)
  for answer in pairs(ended.unanswered) do
    answer({ code = "server_stopped", message = "The server stopped. See :checkhealth postil." })
  end
  if session ~= ended or vim.v.exiting ~= vim.NIL then
    return
  end
  session = nil
  table.insert(crash_times, os.time())
  if not M.has_given_up() then
    require("postil.buffers").attach_visible()
  end
end

---After a few crashes in a row, only a command starts the server again.
---@return boolean
function M.has_given_up()
  return #crash_times >= RESTARTS
    and crash_times[#crash_times] - crash_times[#crash_times - RESTARTS + 1] < RESTART_WINDOW_S
end

---@param root string
---@return postil.Session?
local function spawn(root)
  local command = program.find()
  if not command then
    return nil
  end
  local started = { waiting = {}, unanswered = {} }
  local id = vim.lsp.start({
    name = "postil",
    cmd = vim.list_extend(vim.deepcopy(command), { "lsp" }),
    root_dir = root,
    init_options = settings(),
    commands = require("postil.server_commands"),
    handlers = { ["memory/didChange"] = M.announce_change },
    on_init = function(client)
      -- marks.lua draws the lenses; Neovim would draw them a second time.
      client.server_capabilities.codeLensProvider = nil
      for _, act in ipairs(started.waiting) do
        act()
      end
    end,
    on_attach = function(_, buf)
      require("postil.buffers").on_attach(buf)
    end,
    on_exit = vim.schedule_wrap(function()
      on_exit(started)
    end),
  }, { attach = false })
  started.client = id and vim.lsp.get_client_by_id(id)
  return started.client and started or nil
end

---The server reports changes only for the projects that it has as workspace folders.
---@param client vim.lsp.Client
---@param root string
local function add_folder(client, root)
  local folder = { uri = vim.uri_from_fname(root), name = root }
  if not vim.iter(client.workspace_folders):any(function(known)
    return known.uri == folder.uri
  end) then
    table.insert(client.workspace_folders, folder)
    client:notify("workspace/didChangeWorkspaceFolders", { event = { added = { folder }, removed = {} } })
  end
end

---The running server, started if need be. It may not be initialized yet.
---@param root string
---@return postil.Session?
function M.start(root)
  if not session or session.client:is_stopped() then
    session = spawn(root)
  elseif session.client.initialized then
    add_folder(session.client, root)
  else
    local client = session.client
    table.insert(session.waiting, function()
      add_folder(client, root)
    end)
  end
  return session
end

function M.restart()
  local old = session
  session, crash_times = nil, {}
  if old then
    old.client:stop()
  end
  require("postil.buffers").attach_visible()
  M.announce_change()
end

---Bring a running server, and what is drawn, in line with the options.
function M.reconfigure()
  if not session then
    return require("postil.buffers").attach_visible()
  end
  local client = session.client
  local running = client.config.cmd --[[@as string[] ]]
  if
    not client.initialized or not vim.deep_equal(program.find(), vim.list_slice(running, 1, #running - 1))
  then
    return M.restart()
  end
  client:notify("workspace/didChangeConfiguration", { settings = { postil = settings() } })
  M.announce_change()
end

return M
