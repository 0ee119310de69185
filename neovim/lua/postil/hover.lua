-- `K`. Neovim maps it for any server that attaches, which would hide 'keywordprg' in every file.

local process = require("postil.process")

local M = {}

---Every server's card; or, where Postil is the only server and has nothing, what `K` does without one.
function M.hover()
  local buf, count = vim.api.nvim_get_current_buf(), vim.v.count
  local clients = vim.lsp.get_clients({ bufnr = buf, method = "textDocument/hover" })
  local ours = process.client()

  local function look_up_keyword()
    vim.api.nvim_feedkeys((count > 0 and count or "") .. "K", "in", false)
  end

  if #clients == 0 then
    return look_up_keyword()
  elseif #clients > 1 or clients[1] ~= ours then
    return vim.lsp.buf.hover()
  end
  local cursor = vim.api.nvim_win_get_cursor(0)
  local position = vim.lsp.util.make_position_params(0, clients[1].offset_encoding)
  clients[1]:request("textDocument/hover", position, function(_, card)
    local has_moved = vim.api.nvim_get_current_buf() ~= buf
      or vim.fn.mode() ~= "n"
      or not vim.deep_equal(vim.api.nvim_win_get_cursor(0), cursor)
    if not has_moved then
      (card and vim.lsp.buf.hover or look_up_keyword)()
    end
  end, buf)
end

---Replaces Neovim's own map, and never the user's.
---@param buf integer
function M.keep_usual_k(buf)
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buf, "n")) do
    if map.lhs == "K" and map.desc == "vim.lsp.buf.hover()" then
      vim.keymap.set("n", "K", M.hover, { buffer = buf, desc = "Hover, or 'keywordprg'" })
    end
  end
end

return M
