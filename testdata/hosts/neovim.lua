-- Drives `testvet lsp` from Neovim, in an empty folder: nvim --clean --headless -l neovim.lua CONFIG
-- CONFIG is the Lua that the manual tells users to write.
dofile(arg[1])

local function write(path, lines)
  assert(vim.fn.writefile(lines, path) == 0)
end

vim.fn.mkdir('.git')
write('package.json', { '{ "devDependencies": { "vitest": "4", "@testing-library/dom": "10" } }' })
write('helpers.ts', { 'export async function settle() {}' })
write('tea pot.test.ts', {
  "import { expect, test } from 'vitest'",
  "import { settle } from './helpers'",
  "import { screen } from '@testing-library/dom'",
  "test('pours', async () => {",
  '  await settle()',
  '  expect(pour()).toBe(1)',
  '})',
})
vim.cmd('filetype on')
vim.cmd.edit(vim.fn.fnameescape('tea pot.test.ts'))
local buffer = vim.api.nvim_get_current_buf()

local function shown()
  local all = vim.tbl_map(function(diagnostic)
    return ('%d %s'):format(diagnostic.lnum + 1, diagnostic.code)
  end, vim.diagnostic.get(buffer))
  table.sort(all)
  return table.concat(all, ', ')
end

local function expect(step, want)
  assert(vim.wait(30000, function() return shown() == want end, 10), ('%s: want "%s", got "%s"'):format(step, want, shown()))
  print('ok: ' .. step)
end

local function set_line(number, text)
  vim.api.nvim_buf_set_lines(buffer, number - 1, number, true, { text })
end

local function choose_action(line, column, wanted)
  vim.api.nvim_win_set_cursor(0, { line, column })
  vim.lsp.buf.code_action({ filter = wanted, apply = true })
end

local wait = 'await new Promise((done) => setTimeout(done, 50))'
set_line(5, "  brew('🫖é'); " .. wait)
expect('an unsaved buffer', '5 flaky/fixed-wait')

local found = vim.diagnostic.get(buffer)[1]
local underlined = vim.api.nvim_buf_get_text(buffer, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
assert(underlined:match('^new Promise%(.*%)$') or underlined:match('^setTimeout'), 'wide characters moved the range to: ' .. underlined)

local client = assert(vim.lsp.get_clients({ name = 'testvet' })[1])
vim.api.nvim_win_set_cursor(0, { 5, found.col + 1 })
local hover = client:request_sync('textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 60000, buffer)
assert(hover.result.contents.value:find('flaky/fixed-wait', 1, true), vim.inspect(hover))

choose_action(5, 0, function(action) return action.title == 'Ignore flaky/fixed-wait here' end)
expect('the ignore action', '')
assert(vim.fn.getline(5):find('  // testvet:ignore flaky/fixed-wait ', 1, true) == 1, vim.fn.getline(5))

vim.api.nvim_buf_set_lines(buffer, 4, 6, true, { '  await settle()' })
set_line(6, "  /* 🫖 */ expect(screen.queryByRole('img')).toBeInTheDocument()")
expect('a finding with a fix', '6 testing-library/prefer-presence-queries')
choose_action(6, 0, function(action) return not action.title:match('^Ignore') end)
expect('the quick fix', '')
assert(vim.fn.getline(6) == "  /* 🫖 */ expect(screen.getByRole('img')).toBeInTheDocument()", vim.fn.getline(6))

write('helpers.ts', { 'export async function settle() { ' .. wait .. ' }' })
expect('a helper that changes on disk', '5 flaky/fixed-wait')

write('.testvet.yml', { 'rules:', '  flaky/fixed-wait: off' })
expect('a new config', '')
os.remove('.testvet.yml')
expect('a removed config', '5 flaky/fixed-wait')

vim.cmd('split helpers.ts')
vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'export async function settle() {}' })
expect('an unsaved helper', '')
vim.cmd('bdelete!')
expect('a discarded helper', '5 flaky/fixed-wait')
