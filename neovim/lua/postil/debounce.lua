-- Doing something once, after a burst of calls has ended.

---@param pause_ms integer
---@param act fun()
---@return fun()
return function(pause_ms, act)
  local calls = 0
  return function()
    calls = calls + 1
    local mine = calls
    vim.defer_fn(function()
      if calls == mine then
        act()
      end
    end, pause_ms)
  end
end
