-- Edits the project of main.rs with Neovim's own commands. A failed assertion fails the process.

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 10), "waited in vain for " .. what)
end

local function move_to(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function ask(method)
  local client = assert(vim.lsp.get_clients({ bufnr = 0, name = "inslang" })[1])
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(assert(client:request_sync(method, params, 120000, 0)).result)
end

vim.cmd.edit("lib.rs")
wait_for("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
move_to("powr")
assert(vim.diagnostic.get(0)[1].col == vim.api.nvim_win_get_cursor(0)[2])

local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion").items)
table.sort(labels)
assert(vim.deep_equal(labels, { "colour", "power" }), vim.inspect(labels))

vim.lsp.buf.code_action({ apply = true })
wait_for("the quick fix", function() return #vim.diagnostic.get(0) == 0 end)

move_to([[light\.\zscolour]])
wait_for("semantic tokens", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
  return token ~= nil and token.type == "property"
end)
vim.lsp.buf.definition()
wait_for("the definition", function() return vim.fn.line(".") == 3 end)
assert(vim.fn.expand("<cword>") == "colour")

vim.lsp.buf.rename("tint")
wait_for("the rename", function() return vim.fn.search("colour", "nw") == 0 end)
vim.cmd.write()

vim.cmd.edit("blur.slang")
wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
move_to("weights")
local hover = ask("textDocument/hover").contents.value
assert(hover:find("[5]", 1, true), hover)
