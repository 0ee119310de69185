-- Which project a buffer belongs to.

local M = {}

---@param buf integer
---@return string? path
function M.file_of(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  local is_file = vim.bo[buf].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://")
  return is_file and name or nil
end

---The repository around the buffer's file; else the current folder's. Our own buffers remember theirs.
---@param buf? integer
---@return string
function M.root(buf)
  buf = buf or 0
  local file, cwd = M.file_of(buf), vim.fn.getcwd()
  return vim.b[buf].postil_root or (file and vim.fs.root(file, ".git")) or vim.fs.root(cwd, ".git") or cwd
end

return M
